-- Every command id that was taken, so that it acts once however late it comes again.
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    digest TEXT  -- Of its author and command. Format 1 kept none.
) STRICT, WITHOUT ROWID;

-- A floor's journal holds the entries of many tables, and takes none of their commands.
INSERT OR IGNORE INTO requests
SELECT request, NULL FROM journal
WHERE request IS NOT NULL AND (SELECT min(table_id) FROM journal) = (SELECT max(table_id) FROM journal);

CREATE INDEX incidents_closings ON incidents (table_id, shift) WHERE kind = 'closing';
