-- Outside the journal, which is streamed and exported. The journal records each change.
CREATE TABLE staff (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('dealer', 'supervisor', 'manager', 'auditor')),
    secret_hash TEXT NOT NULL,
    active INTEGER NOT NULL DEFAULT 1,
    changed_ms INTEGER NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    locked_until_ms INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE sign_ins (
    token_hash TEXT PRIMARY KEY,
    staff_id TEXT NOT NULL REFERENCES staff (id),
    expires_ms INTEGER NOT NULL
) STRICT;
