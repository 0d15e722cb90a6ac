"""Reading the journal: records, replay, search, reports and verification."""
