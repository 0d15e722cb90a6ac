"""The append-only, hash-chained record in SQLite."""
