-- Wrong PINs, counted apart for each place that they came from. They replace two columns of the table `staff`.
CREATE TABLE wrong_pins (
    staff_id TEXT NOT NULL,
    door TEXT NOT NULL,
    user TEXT NOT NULL,  -- Who is or last was signed in there. Empty if nobody is known to.
    count INTEGER NOT NULL,
    since_ms INTEGER NOT NULL,  -- From when the next one is forgiven.
    locked_until_ms INTEGER NOT NULL,
    PRIMARY KEY (staff_id, door, user)
) STRICT, WITHOUT ROWID;

INSERT INTO wrong_pins
SELECT id, column1, '', 5, locked_until_ms, locked_until_ms
FROM staff, (VALUES ('api'), ('console')) WHERE locked_until_ms > 0;
