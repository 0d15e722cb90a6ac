"""The test of a seat's play, made on a player's own rounds at any seat and table. Needs the odds extra."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.analysis.play_pattern import PLAY_TEST, Played, play_evidence, played_by
from dealer_assist.games import Rules
from dealer_assist.journal.entries import entry_numbered, select_entries
from dealer_assist.journal.players import holder_of
from dealer_assist.journal.reading import event_in, record_in
from dealer_assist.journal.search.ratings import numbers_of
from dealer_assist.odds.coverage import is_like_holdem
from dealer_assist.table.format.causes import PlayEvidence
from dealer_assist.table.format.events import AlertRaised
from dealer_assist.table.format.records import Alert, EndedRound

# None for a game that the test does not cover.
Weigher = Callable[[str], Callable[[EndedRound, int, int], Played] | None]


class _Round(NamedTuple):
    table: str
    number: int
    day: str
    record_id: int
    seat: int


def weigher(rules_named: Callable[[str], Rules | None]) -> Weigher:
    """By the rules' fingerprint: what a seat of a record played, under a round's number."""

    @cache
    def under(fingerprint: str) -> Callable[[EndedRound, int, int], Played] | None:
        rules = rules_named(fingerprint)
        if rules is None or not is_like_holdem(rules.definition):
            return None
        from dealer_assist.odds.positions import Positions

        positions = Positions(rules)
        weighed: dict[tuple[object, ...], Played] = {}  # A seat's test and its player's ask for the same.

        def played(record: EndedRound, seat: int, number: int) -> Played:
            dealt = next(each for each in record.deal.seats if each.seat == seat)
            if (key := (record.deal.model_dump_json(), seat)) not in weighed:
                weighed[key] = played_by(dealt, number, record.deal, rules, positions)
            return weighed[key]._replace(number=number)

        return played

    return under


def player_alerts(db: Database, players: Iterable[str], under: Weigher, at_floor: bool) -> Iterator[Alert]:
    """The floor raises only what rests on several tables: each table looks at its own rounds."""
    for player in sorted({holder_of(db, number).number for number in players}):
        rounds = _latest_rounds(db, player)
        first = PLAY_TEST.first_round(max(rounds, default=0), _used_up(db, player, rounds))
        rounds = {place: each for place, each in rounds.items() if place >= first}
        if at_floor and len({each.table for each in rounds.values()}) < 2:
            continue
        played = []
        for place, each in rounds.items():
            record = (entry := entry_numbered(db, each.record_id)) and record_in(entry)
            if record and (weigh := under(record.rules)):
                played.append(weigh(record, each.seat, place))
        if evidence := play_evidence(played):
            run = [rounds[place] for place in range(evidence.first_round, evidence.last_round + 1)]
            cause = evidence.model_copy(update={"player": player, "places": _places(run)})
            if not at_floor:
                last = rounds[max(rounds)]
                yield Alert(kind="play_pattern", round=last.number, seat=last.seat, cause=cause)
            elif len(cause.places) > 1:
                yield Alert(kind="play_pattern", cause=cause)


def _latest_rounds(db: Database, player: str) -> dict[int, _Round]:
    """By their place among the player's. Of two seats only one, since they share the house's cards."""
    numbers = numbers_of(db, player)
    theirs = f"player IN ({', '.join('?' * len(numbers))})"
    [count] = db.execute(
        f"SELECT count(DISTINCT round_id) FROM rated_seats WHERE {theirs}", numbers
    ).fetchone()
    query = f"""SELECT table_id, number, r.day, record_id, min(seat) FROM rated_seats
        CROSS JOIN rounds r ON r.id = round_id WHERE {theirs} GROUP BY round_id
        ORDER BY ended_ms DESC, round_id DESC LIMIT {PLAY_TEST.window}"""
    rows = db.execute(query, numbers).fetchall()[::-1]
    return dict(enumerate(map(_Round._make, rows), count - len(rows) + 1))


def _used_up(db: Database, player: str, rounds: dict[int, _Round]) -> int:
    """The place of the last round that has led to an alert about that player, at any table or the floor."""
    clauses = "WHERE id IN (SELECT id FROM incidents WHERE day >= ? AND kind = 'play_pattern')"
    since = min((each.day for each in rounds.values()), default="")
    events = map(event_in, select_entries(db, clauses, (since,)))
    causes = (event.alert.cause for event in events if isinstance(event, AlertRaised))
    places = [
        place
        for cause in causes
        if isinstance(cause, PlayEvidence) and cause.player == player
        for place in cause.places
    ]
    return max(
        (
            place
            for place, each in rounds.items()
            for table, first, last in places
            if each.table == table and first <= each.number <= last
        ),
        default=0,
    )


def _places(run: list[_Round]) -> tuple[tuple[str, int, int], ...]:
    numbers: dict[str, list[int]] = {}
    for each in run:
        numbers.setdefault(each.table, []).append(each.number)
    return tuple((table, min(own), max(own)) for table, own in numbers.items())
