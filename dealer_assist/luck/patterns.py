"""Looks for the two patterns in a table's latest rounds. Those that led to an alert never count again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.games import Rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import select_entries
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import record_in
from dealer_assist.luck.deal_pattern import DEAL_TEST, deal_evidence
from dealer_assist.luck.kept import has_extra
from dealer_assist.luck.play_pattern import PLAY_TEST, Played, play_evidence, played_by
from dealer_assist.table.records import Alert, EndedRound

_Alerted = dict[tuple[str, int | None], int]  # By kind and seat: the round of the last alert.


def find_patterns(journal: Path, table_id: str) -> list[Alert]:
    """Without the odds extra, only the deals are tested."""
    with open_for_reading(journal) as db:
        rounds = _latest_rounds(db, table_id)
        if not rounds:
            return []
        records = list(rounds.values())
        query = """SELECT kind, seat, max(round) FROM incidents WHERE day >= ? AND table_id = ?
            AND kind IN ('play_pattern', 'deal_pattern') AND round IS NOT NULL GROUP BY kind, seat"""
        since = min(record.day for record in records).isoformat()
        alerted = {(kind, seat): round_ for kind, seat, round_ in db.execute(query, (since, table_id))}
        source, source_since = _card_source(db, table_id)
        rules = {name: rules_named(db, name) for name in {record.rules for record in records}}

    alerts, latest = [], records[-1].number
    first = DEAL_TEST.first_round(latest, alerted.get(("deal_pattern", None), 0))
    dealt = [record for entry, record in rounds.items() if entry > source_since and record.number >= first]
    if detail := deal_evidence(dealt, source):
        alerts.append(Alert(kind="deal_pattern", round=latest, detail=detail))
    if has_extra():
        alerts += _play_alerts(
            [(record, found) for record in records if (found := rules[record.rules])], alerted
        )
    return alerts


def _play_alerts(rounds: Sequence[tuple[EndedRound, Rules]], alerted: _Alerted) -> Iterator[Alert]:
    from dealer_assist.odds.positions import Positions

    by_name = {rules.fingerprint: rules for _, rules in rounds}
    positions = cache(lambda name: Positions(by_name[name]))
    latest = max((record.number for record, _ in rounds), default=0)
    seats: dict[int, list[Played]] = defaultdict(list)
    for record, rules in rounds:
        for seat in record.deal.seats:
            if record.number >= PLAY_TEST.first_round(latest, alerted.get(("play_pattern", seat.seat), 0)):
                seats[seat.seat].append(
                    played_by(seat, record.number, record.deal, rules, positions(record.rules))
                )
    for number, played in sorted(seats.items()):
        if detail := play_evidence(played):
            yield Alert(kind="play_pattern", round=latest, seat=number, detail=detail)


def _latest_rounds(db: Database, table_id: str) -> dict[int, EndedRound]:
    """The settled ones in order, by the id of the entry that ended each."""
    query = """SELECT id, record_id FROM rounds WHERE table_id = ? AND status = 'settled'
        ORDER BY number DESC LIMIT ?"""
    rows = db.execute(query, (table_id, DEAL_TEST.window)).fetchall()
    return {
        ended: record_in(entry)
        for ended, record_id in reversed(rows)
        for entry in select_entries(db, "WHERE id = ?", (record_id,))
    }


def _card_source(db: Database, table_id: str) -> tuple[str, int]:
    """The one in use, and the id of the entry since which it has been."""
    query = """SELECT json_extract(body, '$.settings.card_source'), id FROM journal
        WHERE id IN (SELECT configured_id FROM contexts WHERE table_id = ?) ORDER BY id"""
    source, since = "", 0
    for configured, entry in db.execute(query, (table_id,)):
        if configured != source:
            source, since = configured, entry
    return source, since
