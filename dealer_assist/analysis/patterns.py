"""Looks for the two patterns in a table's latest rounds. Those that led to an alert never count again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.analysis.cache import has_extra
from dealer_assist.analysis.deal_pattern import DEAL_TEST, deal_evidence
from dealer_assist.analysis.play_pattern import PLAY_TEST, Played, play_evidence, played_by
from dealer_assist.games import Rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.contexts import configurations
from dealer_assist.odds.coverage import is_like_holdem
from dealer_assist.table.format.records import Alert, EndedRound
from dealer_assist.table.settings import CardSourceKind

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
    if evidence := deal_evidence(dealt, source):
        alerts.append(Alert(kind="deal_pattern", round=latest, cause=evidence))
    if has_extra():
        covered = {name: each for name, each in rules.items() if each and is_like_holdem(each.definition)}
        alerts += _play_alerts([(r, covered[r.rules]) for r in records if r.rules in covered], alerted)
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
        if evidence := play_evidence(played):
            yield Alert(kind="play_pattern", round=latest, seat=number, cause=evidence)


def _latest_rounds(db: Database, table_id: str) -> dict[int, EndedRound]:
    """The settled ones in order, by the id of the entry that ended each."""
    query = """SELECT id, record_id FROM rounds WHERE table_id = ? AND status = 'settled'
        ORDER BY number DESC LIMIT ?"""
    rows = db.execute(query, (table_id, DEAL_TEST.window)).fetchall()
    entries = ((ended, entry_numbered(db, record_id)) for ended, record_id in reversed(rows))
    return {ended: record_in(entry) for ended, entry in entries if entry}


def _card_source(db: Database, table_id: str) -> tuple[CardSourceKind, int]:
    """The one in use, and the id of the entry since which it has been."""
    runs = groupby(configurations(db, table_id), lambda configured: configured[1].settings.card_source)
    for source, run in runs:
        return source, min(entry_id for entry_id, _ in run)
    return "hand", 0
