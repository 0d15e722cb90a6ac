"""Looks for the two patterns in a table's latest rounds. Those that led to an alert never count again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.analysis.cache import has_extra
from dealer_assist.analysis.deal_pattern import DEAL_TEST, deal_evidence
from dealer_assist.analysis.play_pattern import PLAY_TEST, Played, play_evidence
from dealer_assist.analysis.player_patterns import player_alerts, weigher
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.lookups import rules_named
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.contexts import configurations
from dealer_assist.table.format.records import Alert, EndedRound
from dealer_assist.table.settings import CardSourceKind

_RECENT_ROUNDS = 2 * PLAY_TEST.stride  # So that a player who has left since the last look is looked at.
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
        latest = records[-1].number
        alerts = list(_play_alerts(db, records, alerted)) if has_extra() else []

    first = DEAL_TEST.first_round(latest, alerted.get(("deal_pattern", None), 0))
    dealt = [record for entry, record in rounds.items() if entry > source_since and record.number >= first]
    if evidence := deal_evidence(dealt, source):
        alerts.insert(0, Alert(kind="deal_pattern", round=latest, cause=evidence))
    return alerts


def find_floor_patterns(journal: Path, table_id: str) -> list[Alert]:
    """For the players of that table's latest rounds, in a floor's journal."""
    with open_for_reading(journal) as db:
        players = _players_of(list(_latest_rounds(db, table_id, _RECENT_ROUNDS).values()))
        if not (players and has_extra()):
            return []
        return list(player_alerts(db, players, weigher(partial(rules_named, db)), at_floor=True))


def _play_alerts(db: Database, records: Sequence[EndedRound], alerted: _Alerted) -> Iterator[Alert]:
    """A seat is tested too, since a card can show to whoever sits there, rated or not."""
    under, latest = weigher(partial(rules_named, db)), records[-1].number
    by_player = list(player_alerts(db, _players_of(records), under, at_floor=False))
    yield from by_player
    alerted = alerted | {("play_pattern", alert.seat): alert.round or 0 for alert in by_player}
    seats: dict[int, list[Played]] = defaultdict(list)
    for record in records:
        for seat in record.deal.seats:
            first = PLAY_TEST.first_round(latest, alerted.get(("play_pattern", seat.seat), 0))
            if record.number >= first and (weigh := under(record.rules)):
                seats[seat.seat].append(weigh(record, seat.seat, record.number))
    for number, played in sorted(seats.items()):
        if evidence := play_evidence(played):
            yield Alert(kind="play_pattern", round=latest, seat=number, cause=evidence)


def _players_of(records: Sequence[EndedRound]) -> set[str]:
    return {rated.player for record in records[-_RECENT_ROUNDS:] for rated in record.players.values()}


def _latest_rounds(db: Database, table_id: str, count: int = DEAL_TEST.window) -> dict[int, EndedRound]:
    """The settled ones in order, by the id of the entry that ended each."""
    query = """SELECT id, record_id FROM rounds WHERE table_id = ? AND status = 'settled'
        ORDER BY number DESC LIMIT ?"""
    rows = db.execute(query, (table_id, count)).fetchall()
    entries = ((ended, entry_numbered(db, record_id)) for ended, record_id in reversed(rows))
    return {ended: record_in(entry) for ended, entry in entries if entry}


def _card_source(db: Database, table_id: str) -> tuple[CardSourceKind, int]:
    """The one in use, and the id of the entry since which it has been."""
    runs = groupby(configurations(db, table_id), lambda configured: configured[1].settings.card_source)
    for source, run in runs:
        return source, min(entry_id for entry_id, _ in run)
    return "hand", 0
