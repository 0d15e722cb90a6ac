"""The files that people and their scripts write and read: TOML, rules, rounds and records."""
