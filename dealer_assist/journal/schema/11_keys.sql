-- Face-down cards of the round in play, for recovery, encrypted under the table's key. Never served, never replicated.
-- It takes the place of `sealed`, which is emptied when a table that an earlier release left in mid-round starts.
CREATE TABLE vault (
    commitment TEXT PRIMARY KEY,
    table_id TEXT NOT NULL,
    box BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_signatures ON journal (table_id, epoch, sequence) WHERE kind = 'head_signed';
