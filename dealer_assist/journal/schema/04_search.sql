CREATE INDEX journal_records ON journal (table_id, round, epoch, sequence)
WHERE kind IN ('round_ended', 'round_corrected');

-- The search tables. All are derived from the entries alone, by search_tables.py.

-- A row for each entry that changes who deals what.
CREATE TABLE contexts (
    table_id TEXT NOT NULL,
    epoch INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    shift INTEGER NOT NULL,
    dealer TEXT,
    dealer_name TEXT,
    game TEXT NOT NULL,
    currency TEXT NOT NULL,
    configured_id INTEGER,  -- The table_configured entry in force.
    PRIMARY KEY (table_id, epoch, sequence)
) STRICT, WITHOUT ROWID;

-- Ended rounds, as their latest revision has them.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY,  -- Of the round_ended entry.
    table_id TEXT NOT NULL,
    epoch INTEGER NOT NULL,
    number INTEGER NOT NULL,
    began_ms INTEGER NOT NULL,
    ended_ms INTEGER NOT NULL,
    took_ms INTEGER NOT NULL,  -- With the betting before it, unless the table stood idle.
    dealer_name TEXT,
    flags TEXT NOT NULL,  -- Between spaces.
    record_id INTEGER NOT NULL,  -- The entry that holds the latest revision.
    revision INTEGER NOT NULL,
    status TEXT NOT NULL,
    game TEXT NOT NULL,
    rules TEXT NOT NULL,
    currency TEXT NOT NULL,
    day TEXT NOT NULL,
    shift INTEGER NOT NULL,
    dealer TEXT,
    players INTEGER NOT NULL,
    best_hand TEXT,
    wagered INTEGER NOT NULL,
    win INTEGER NOT NULL,  -- The house's.
    largest_payout INTEGER NOT NULL,
    UNIQUE (table_id, number, epoch)
) STRICT;

-- Sums over the seats of a settled round. What a cap withheld stands as the bet "cap".
CREATE TABLE round_bets (
    round_id INTEGER NOT NULL,
    bet TEXT NOT NULL,
    placed INTEGER NOT NULL,
    wagered INTEGER NOT NULL,
    win INTEGER NOT NULL,
    PRIMARY KEY (round_id, bet)
) STRICT, WITHOUT ROWID;

-- All that a round is found by, such as "hand:flush" or "round:7". Each tag's rounds lie in order of time,
-- so a page of them costs the same in a journal of any size.
CREATE TABLE round_tags (
    tag TEXT NOT NULL,
    ended_ms INTEGER NOT NULL,
    round_id INTEGER NOT NULL,
    seats INTEGER NOT NULL,  -- Bit n is set where the tag is true of seat n.
    PRIMARY KEY (tag, ended_ms, round_id)
) STRICT, WITHOUT ROWID;

-- Turns gaming days into times, whatever the tables' time zones and clocks did.
CREATE TABLE days (
    day TEXT PRIMARY KEY,
    first_ms INTEGER NOT NULL,
    last_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What reports count beside the rounds: buy-ins, closings, alerts, rulings and device faults.
CREATE TABLE incidents (
    id INTEGER PRIMARY KEY,  -- Of the entry.
    table_id TEXT NOT NULL,
    day TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    shift INTEGER NOT NULL,
    dealer TEXT,
    game TEXT NOT NULL,
    currency TEXT NOT NULL,
    epoch INTEGER NOT NULL,  -- The round's, where there is one.
    round INTEGER,
    author TEXT,
    approver TEXT,
    kind TEXT NOT NULL,
    seat INTEGER,
    amount INTEGER,
    detail TEXT NOT NULL,
    subject TEXT,  -- What a later entry closes: "alert:ID" or "device:NAME".
    closed_ms INTEGER,
    closed_by TEXT
) STRICT;

CREATE INDEX incidents_by_day ON incidents (day, table_id);
CREATE INDEX incidents_open ON incidents (table_id, subject) WHERE subject IS NOT NULL AND closed_ms IS NULL;
