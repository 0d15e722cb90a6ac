"""The lists behind the figures of play: rounds, single bets and payout errors. Newest first."""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.audit.export import odds_cell
from dealer_assist.audit.listing import WHEN, Facts, row_of
from dealer_assist.audit.payout_errors import LET_STAND, slips
from dealer_assist.audit.report_model import Contents, Row, Scope, columns
from dealer_assist.audit.totals import ERROR_COLUMNS, Sums, bet_totals, round_totals
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import entry_numbered
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.filters import RoundFilter, matching
from dealer_assist.journal.search.tables import CAP
from dealer_assist.wording.language import N_, say

_ROUND = WHEN + columns(round=(N_("Round"), "count"))
_MONEY = columns(
    currency=(N_("Currency"), "text"), wagered=(N_("Wagered"), "amount"), win=(N_("Win"), "amount")
)
_ROUND_COLUMNS = (
    *_ROUND,
    *columns(game=(N_("Game"), "text"), dealer=(N_("Dealer id"), "text"), status=(N_("Status"), "text")),
    *columns(seconds=(N_("Seconds"), "rate")),
    *_MONEY,
)
_WAGER_COLUMNS = (
    *_ROUND,
    *columns(seat=(N_("Seat"), "count"), game=(N_("Game"), "text"), bet=(N_("Bet"), "text")),
    *columns(action=(N_("Settled"), "text"), odds=(N_("Odds"), "text")),
    *_MONEY,
    *columns(extra=(N_("Extra paid"), "amount"), from_meter=(N_("From the meter"), "amount")),
)
_SLIP_COLUMNS = (
    *_ROUND,
    *columns(
        seat=(N_("Seat"), "count"),
        dealer=(N_("Dealer id"), "text"),
        slip=(N_("The readers saw"), "text"),
        amount=(N_("Difference"), "amount"),
        currency=(N_("Currency"), "text"),
        outcome=(N_("Outcome"), "text"),
        detail=(N_("Reason"), "text"),
    ),
    *ERROR_COLUMNS,
)
_OF_ONE_BET = "coalesce((SELECT {0} FROM round_bets WHERE round_id = r.id AND bet = :only), 0) AS {0}"


def rounds(db: Database, scope: Scope) -> Contents:
    """With a bet, its share of every round: one in which nobody made it still counts towards its theory."""
    money = ", ".join(map((_OF_ONE_BET if scope.bet else "r.{}").format, ("wagered", "win")))
    found = _rounds(db, scope.rounds(bet=None), f"r.dealer, r.status, r.took_ms, {money}", only=scope.bet)
    rows = (row_of(each | {"seconds": (each["took_ms"] + 5) // 10}, _ROUND_COLUMNS) for each in found)
    return Contents(_ROUND_COLUMNS, rows, (bet_totals if scope.bet else round_totals)(db, scope).totals)


def wagers(db: Database, scope: Scope) -> Contents:
    return Contents(_WAGER_COLUMNS, _wagers(db, scope), bet_totals(db, scope).totals)


def payout_errors(db: Database, scope: Scope) -> Contents:
    sums = Sums(db, scope)
    sums.add(slips(db, scope), [column.key for column in ERROR_COLUMNS])
    note = say(
        "An alert is overruled where the seat's result was then corrected, or a supervisor "
        "overrode the readers. It stays an error if the reason was “{reason}”.",
        reason=say(LET_STAND),
    )
    rows = (row_of(slip, _SLIP_COLUMNS) for slip in slips(db, scope))
    return Contents(_SLIP_COLUMNS, rows, sums.contents(ERROR_COLUMNS).totals, note=note)


def _rounds(db: Database, wanted: RoundFilter, more: str, **parameters: object) -> Iterator[Facts]:
    source, condition, of_filter = matching(db, wanted)
    query = f"""SELECT r.ended_ms AS at_ms, r.day, r.table_id AS "table", r.epoch, r.number AS round, r.game,
        r.currency, {more} FROM {source} WHERE {condition} ORDER BY t.ended_ms DESC, t.round_id DESC"""
    yield from db.query(query, of_filter | parameters)


def _wagers(db: Database, scope: Scope) -> Iterator[Row]:
    for round_ in _rounds(db, scope.rounds(), "r.record_id"):
        if (entry := entry_numbered(db, round_["record_id"])) is None:
            raise StorageError(f"the record of round {round_['round']} of table {round_['table']} is gone")
        result = record_in(entry).result
        for seat in result.seats if result else ():
            bets: list[Facts] = [
                {"bet": bet.bet, "action": bet.action, "wagered": bet.stake, "win": -bet.net}
                | {"odds": odds_cell(bet), "extra": bet.extra or None, "from_meter": bet.from_meter or None}
                for bet in seat.bets
            ]
            if seat.cap_deduction:
                bets.append({"bet": CAP, "action": "deduct", "wagered": 0, "win": seat.cap_deduction})
            for bet in bets:
                if scope.bet in (None, bet["bet"]):
                    yield row_of(round_ | bet | {"seat": seat.seat}, _WAGER_COLUMNS)
