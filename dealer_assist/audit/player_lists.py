"""The lists about players: their sittings, and the log of large cash. Newest first, and never with a name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from operator import itemgetter

from sqlite_utils import Database

from dealer_assist.audit.listing import WHEN, Facts, incidents, row_of
from dealer_assist.audit.plain_rows import status_of
from dealer_assist.audit.ratings import Rating, Ratings, await_ratings
from dealer_assist.audit.report_model import Column, Contents, Row, Scope, columns, hundredths
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, entry_numbered
from dealer_assist.journal.players import holder_of
from dealer_assist.journal.search.contexts import configuration_at, context_at
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.incidents import BUY_IN
from dealer_assist.journal.search.papers import legible, reversals
from dealer_assist.journal.search.ratings import Whose, numbers_of, sittings_in
from dealer_assist.table.format.events import BoughtIn
from dealer_assist.table.settings import Settings
from dealer_assist.wording.language import N_, say

RATINGS_NOTE = N_(
    "Result is the player's, with any prize from a meter. Theoretical win is the house's "
    "under best play, less what the stakes add to a meter. Time leaves out pauses."
)
_SITTING_COLUMNS = columns(
    at_ms=(N_("Sat down"), "time"),
    day=(N_("Gaming day"), "text"),
    table=(N_("Table"), "text"),
    player=(N_("Player"), "text"),
    state=(N_("State"), "text"),
    played=(N_("Hours"), "rate"),
    rounds=(N_("Rounds"), "count"),
    average_ante=(N_("Average Ante"), "amount"),
    wagered=(N_("Wagered"), "amount"),
    buy_ins=(N_("Buy-ins"), "amount"),
    net=(N_("Result"), "amount"),
    theoretical=(N_("Theoretical win"), "amount"),
    currency=(N_("Currency"), "text"),
)
_COST = columns(cost=(N_("Cost of decisions"), "amount"))
_CASH_COLUMNS = WHEN + columns(
    seat=(N_("Seat"), "count"),
    player=(N_("Player"), "text"),
    cash=(N_("Buy-in"), "amount"),
    so_far=(N_("That day so far"), "amount"),
    threshold=(N_("Threshold"), "amount"),
    currency=(N_("Currency"), "text"),
    status=(N_("Status"), "text"),
    author=(N_("By"), "text"),
    approver=(N_("Approved by"), "text"),
)
_CASH_NOTE = N_(
    "Every buy-in of a player whose buy-ins reached the threshold on that gaming day, over "
    "the tables of this journal, and each that reached it alone. A reversed one is listed, "
    "and not added. Cash for an unrated seat cannot be added up."
)


def whose_in(db: Database, scope: Scope) -> Whose:
    players = None if scope.player is None else numbers_of(db, scope.player)
    return Whose(players, scope.first_day, scope.last_day, scope.table)


def sittings(db: Database, scope: Scope) -> Contents:
    """Decisions are weighed for one player, not for a whole floor at once."""
    whose, ratings = whose_in(db, scope), Ratings(db, weighs=scope.player is not None)
    heads = _SITTING_COLUMNS + _COST * (scope.player is not None)
    totals = [_row(_figures(each), heads) for each in ratings.by(whose).values()]

    def rows() -> Iterator[Row]:
        for sitting in sittings_in(db, whose, newest_first=True):
            days = scope.model_dump(include={"first_day", "last_day"})
            facts = sitting._asdict() | {
                "at_ms": sitting.opened_ms,
                "table": sitting.table_id,
                "state": status_of(sitting),
            }
            rounds = RoundFilter(
                table=sitting.table_id, player=sitting.player, sitting=sitting.sitting, **days
            )
            for rating in ratings.of(sitting, whose):
                yield _row(facts | _figures(rating), heads, rounds)

    return Contents(
        heads, rows(), totals, note=" ".join((say(RATINGS_NOTE), *ratings.notes)), pending=ratings.pending
    )


def _row(facts: Facts, heads: Sequence[Column], rounds: RoundFilter | None = None) -> Row:
    return Row(cells={column.key: facts.get(column.key) for column in heads}, rounds=rounds)


def wait_for_ratings(db: Database, scope: Scope, wait_s: float) -> None:
    await_ratings(db, whose_in(db, scope), wait_s, weighs=scope.player is not None)


def _figures(rating: Rating) -> Facts:
    return rating.sums._asdict() | {
        "played": hundredths(rating.sums.played_ms, 3_600_000),
        "average_ante": rating.average_ante,
        "theoretical": rating.theoretical,
        "cost": rating.cost.amount if rating.cost else None,
        "currency": rating.currency,
    }


def large_cash(db: Database, scope: Scope) -> Contents:
    """A table only picks the rows that are shown: the sums are those of all tables."""
    undone = reversals(db, scope.stretch().first_day)
    holder = cache(lambda number: holder_of(db, number).number)
    thresholds: dict[int | None, int] = {}  # By the entry that set each.

    def threshold_at(entry: Entry) -> int:
        place = entry.table_id, entry.epoch, entry.sequence
        if (configured := context_at(db, *place).configured_id) not in thresholds:
            thresholds[configured] = Settings().controls.large_cash
            with suppress(StorageError):
                if its := configuration_at(db, *place):
                    thresholds[configured] = its.settings.live().controls.large_cash
        return thresholds[configured]

    def of_day(found: list[Facts]) -> Iterator[Facts]:
        sums, large = Counter[object](), set[object]()
        for each in reversed(found):
            if entry := entry_numbered(db, each["id"]):
                event, is_reversed = legible(entry), each["id"] in undone
                player = holder(event.rated.player) if isinstance(event, BoughtIn) and event.rated else None
                key, cash, threshold = (
                    (player or each["id"], each["currency"]),
                    each["amount"],
                    threshold_at(entry),
                )
                if sums[key] + cash >= threshold:
                    large.add(key)
                sums[key] += cash * (not is_reversed)
                each |= {"key": key, "player": player, "cash": cash, "threshold": threshold, "round": None}
                each |= {"so_far": sums[key], "status": "reversed" if is_reversed else None}
        return (each for each in found if each.get("key") in large and scope.table in (None, each["table"]))

    days = groupby(incidents(db, scope.model_copy(update={"table": None}), [BUY_IN]), itemgetter("day"))
    rows = (row_of(each, _CASH_COLUMNS) for _, found in days for each in of_day(list(found)))
    return Contents(_CASH_COLUMNS, rows, note=say(_CASH_NOTE))
