-- Five more search tables, kept by search/rating_tables.py. Entries of earlier formats give them no row.

CREATE TABLE sittings (
    table_id TEXT NOT NULL,
    sitting TEXT NOT NULL,
    player TEXT NOT NULL,
    seat INTEGER NOT NULL,  -- The last.
    day TEXT NOT NULL,  -- The gaming day of its opening.
    opened_ms INTEGER NOT NULL,
    opened_by TEXT,
    signed_by TEXT,  -- Who last signed for rounds that it was given.
    paused INTEGER NOT NULL,
    counted_ms INTEGER NOT NULL,  -- Its time is in the sums up to here.
    why TEXT,  -- It closed. Null while it is open.
    epoch INTEGER NOT NULL,  -- In which it was last heard of.
    changed_id INTEGER NOT NULL,  -- The last entry that changed it or its sums.
    PRIMARY KEY (table_id, sitting)
) STRICT, WITHOUT ROWID;

CREATE INDEX sittings_by_player ON sittings (player, opened_ms);
CREATE INDEX sittings_by_change ON sittings (changed_id);
CREATE INDEX sittings_open ON sittings (table_id) WHERE why IS NULL;

-- A sitting's sums for one gaming day and set of rules. Its own time and its buy-ins stand under no rules.
CREATE TABLE rating_sums (
    player TEXT NOT NULL,
    day TEXT NOT NULL,
    table_id TEXT NOT NULL,
    sitting TEXT NOT NULL,
    currency TEXT NOT NULL,
    rules TEXT NOT NULL,
    played_ms INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    wagered INTEGER NOT NULL,
    net INTEGER NOT NULL,
    prizes_to_come INTEGER NOT NULL,
    buy_ins INTEGER NOT NULL,
    stamp INTEGER NOT NULL,  -- Its seats' stamps, added without carry.
    PRIMARY KEY (player, day, table_id, sitting, currency, rules)
) STRICT, WITHOUT ROWID;

CREATE INDEX rating_sums_by_day ON rating_sums (day);
CREATE INDEX rating_sums_by_sitting ON rating_sums (table_id, sitting);

CREATE TABLE rating_stakes (
    player TEXT NOT NULL,
    day TEXT NOT NULL,
    table_id TEXT NOT NULL,
    sitting TEXT NOT NULL,
    currency TEXT NOT NULL,
    rules TEXT NOT NULL,
    bet TEXT NOT NULL,
    staked INTEGER NOT NULL,
    beside INTEGER NOT NULL,  -- Each stake times the other seats with that bet, whose hands can bring envy.
    PRIMARY KEY (player, day, table_id, sitting, currency, rules, bet)
) STRICT, WITHOUT ROWID;

CREATE INDEX rating_stakes_by_day ON rating_stakes (day);

-- The rated seats of settled rounds, as their latest revision has them.
CREATE TABLE rated_seats (
    player TEXT NOT NULL,
    day TEXT NOT NULL,
    round_id INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    sitting TEXT NOT NULL,
    stamp INTEGER NOT NULL,  -- A digest of the rules, the deal and the seat: what is weighed once is kept by it.
    PRIMARY KEY (player, day, round_id, seat)
) STRICT, WITHOUT ROWID;

-- The rated buy-ins that were taken out of the sums again.
CREATE TABLE rating_reversals (
    id INTEGER PRIMARY KEY  -- Of the buy-in's entry.
) STRICT;

CREATE INDEX journal_papers ON journal (id)
WHERE kind IN ('bought_in', 'tray_filled', 'tray_credited', 'paper_reversed');
