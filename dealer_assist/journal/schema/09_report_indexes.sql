-- Indexes alone: a file that is only ever read lacks them, and gives the same reports more slowly.
-- search/sparse_entries.py spells these conditions alike, or SQLite would not use them.

CREATE INDEX journal_notes ON journal (day, at_ms) WHERE kind IN ('note_added', 'round_reviewed');

CREATE INDEX journal_misreads ON journal (day, at_ms) WHERE CASE kind
    WHEN 'cards_dealt' THEN instr(body, '"doubtful":true')
    WHEN 'cards_turned' THEN instr(body, '"card":null')
    WHEN 'round_stopped' THEN instr(body, '"missed_card"') END;

CREATE INDEX contexts_by_shift ON contexts (table_id, shift);

-- For search/around_a_round.py.

CREATE INDEX incidents_faults ON incidents (table_id, closed_ms) WHERE kind = 'device_fault';

CREATE INDEX journal_asks ON journal (
    table_id, CASE WHEN json_valid(body) THEN json_extract(body, '$.command.round') END
) WHERE kind = 'approval_asked';
