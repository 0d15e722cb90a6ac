-- For a floor's desk: what the tables report to a shared meter, and where it has booked their stakes.
-- meter_reports.py spells the same conditions, or SQLite would not use them.

CREATE INDEX journal_meter_reports ON journal (table_id, epoch, sequence)
WHERE kind IN ('meter_staked', 'meter_claimed', 'meter_answered') AND iif(json_valid(body),
    json_extract(body, '$.terms.shared') OR json_extract(body, '$.keeper') != '', 0);

CREATE INDEX journal_bookings ON journal (iif(json_valid(body), json_extract(body, '$.source.hash'), NULL))
WHERE kind = 'meter_moved' AND instr(body, '"source":');
