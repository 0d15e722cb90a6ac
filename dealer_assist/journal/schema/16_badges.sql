-- Staff badges. Rows are never deleted: a badge that is lost or given back is blocked.
CREATE TABLE badges (
    id TEXT PRIMARY KEY,
    holder TEXT NOT NULL,  -- A staff id. From a floor, the account may come in a later message.
    secret_hash TEXT NOT NULL,  -- Of its number.
    blocked INTEGER NOT NULL,
    reason TEXT NOT NULL,  -- For the last block or unblock.
    changed_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
