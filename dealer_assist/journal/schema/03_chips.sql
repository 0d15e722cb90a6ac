-- The chip registry. Rows are never deleted: a chip that leaves play is blocked.
CREATE TABLE chips (
    uid TEXT PRIMARY KEY,
    value INTEGER NOT NULL CHECK (value > 0),
    blocked INTEGER NOT NULL DEFAULT 0,
    reason TEXT NOT NULL DEFAULT '',  -- For the last block or unblock.
    changed_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX chips_by_change ON chips (changed_ms);
