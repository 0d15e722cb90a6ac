CREATE TABLE journal (
    id INTEGER PRIMARY KEY,  -- Order of arrival in this file. Not part of the chain.
    table_id TEXT NOT NULL,
    epoch INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    day TEXT NOT NULL,
    round INTEGER,
    kind TEXT NOT NULL,
    version INTEGER NOT NULL,
    author TEXT,
    approver TEXT,
    request TEXT,
    body TEXT NOT NULL,
    previous TEXT NOT NULL,
    hash TEXT NOT NULL,
    UNIQUE (table_id, epoch, sequence)
) STRICT;

CREATE INDEX journal_by_round ON journal (table_id, round);
CREATE INDEX journal_rules ON journal (json_extract(body, '$.fingerprint')) WHERE kind = 'table_configured';

CREATE TRIGGER journal_no_update BEFORE UPDATE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

CREATE TRIGGER journal_no_delete BEFORE DELETE ON journal
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- INSERT OR REPLACE would pass the two triggers above.
CREATE TRIGGER journal_no_replace BEFORE INSERT ON journal
WHEN EXISTS (SELECT 1 FROM journal WHERE id = NEW.id)
  OR EXISTS (SELECT 1 FROM journal WHERE (table_id, epoch, sequence) = (NEW.table_id, NEW.epoch, NEW.sequence))
BEGIN SELECT RAISE(ABORT, 'the journal is append-only'); END;

-- Face-down cards of the round in play, for recovery. Never served, never replicated.
CREATE TABLE sealed (
    commitment TEXT PRIMARY KEY,
    table_id TEXT NOT NULL,
    card TEXT,
    salt TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The state after one entry, so that a restart replays only what came later. Derived.
CREATE TABLE checkpoints (
    table_id TEXT PRIMARY KEY,
    epoch INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    state TEXT NOT NULL,
    checksum TEXT NOT NULL
) STRICT;
