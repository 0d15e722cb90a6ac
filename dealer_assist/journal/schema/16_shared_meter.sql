-- For a floor's desk: what the tables report to a shared meter, and where it has booked their stakes.
-- journal/meter_reports.py spells the same conditions, or SQLite would not use them.

CREATE INDEX journal_meter_reports ON journal (table_id, epoch, sequence) WHERE CASE kind
    WHEN 'meter_staked' THEN instr(body, '"shared":true')
    WHEN 'meter_claimed' THEN instr(body, '"shared":true')
    WHEN 'meter_answered' THEN instr(body, '"keeper":') END;

CREATE INDEX journal_bookings ON journal (iif(json_valid(body), json_extract(body, '$.source.hash'), NULL))
WHERE kind = 'meter_moved' AND instr(body, '"source":');
