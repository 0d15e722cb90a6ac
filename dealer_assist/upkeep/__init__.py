"""Looking after a table or a floor: backups, upgrades, and a new computer."""
