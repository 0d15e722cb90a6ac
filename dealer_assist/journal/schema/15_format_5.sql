-- Entries may tell of a meter from here on, so a release that knows only format 4 refuses the file.

-- Two more search tables, kept by search/meters.py. In both, the table is the meter's keeper.

-- A meter after each entry that moves it, and at the start of each epoch.
CREATE TABLE meter_levels (
    table_id TEXT NOT NULL,
    meter TEXT NOT NULL,
    epoch INTEGER NOT NULL,
    sequence INTEGER NOT NULL,
    amount INTEGER NOT NULL,
    reserve INTEGER NOT NULL,
    PRIMARY KEY (table_id, meter, epoch, sequence)
) STRICT, WITHOUT ROWID;

-- The sums of a gaming day's moves.
CREATE TABLE meter_days (
    table_id TEXT NOT NULL,
    meter TEXT NOT NULL,
    day TEXT NOT NULL,
    reason TEXT NOT NULL,
    amount INTEGER NOT NULL,
    reserve INTEGER NOT NULL,
    PRIMARY KEY (table_id, meter, day, reason)
) STRICT, WITHOUT ROWID;

CREATE INDEX journal_meters ON journal (day, at_ms)
WHERE kind = 'meter_opened' OR (kind = 'meter_moved' AND NOT instr(body, '"reason":"stakes"'));
