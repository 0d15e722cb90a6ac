-- How far this file has come with the broker. Losing a row costs only a resend.
CREATE TABLE floor_marks (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Entries that reached a floor journal but do not fit its chains. Kept, so that nothing is lost or overwritten.
CREATE TABLE set_aside (
    hash TEXT PRIMARY KEY,
    table_id TEXT NOT NULL,
    previous TEXT NOT NULL,
    why TEXT NOT NULL,
    entry TEXT NOT NULL  -- The journal's columns as a JSON array.
) STRICT;
