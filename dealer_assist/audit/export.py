"""The records of the ended rounds, from the entries alone: no search table has a say in them."""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple, TextIO

from sqlite_utils import Database

from dealer_assist.files.csv_output import Spreadsheet, amount_cell, begin_csv, time_cell
from dealer_assist.games.results import BetResult, Cards
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.epochs import all_records, records_so_far
from dealer_assist.journal.reading import record_in
from dealer_assist.journal.search.tables import CAP
from dealer_assist.table.format.events import RoundEnded
from dealer_assist.table.format.records import EndedRound
from dealer_assist.view.records import record_document

CSV_HEADER = """table epoch round revision status ended_at day shift dealer_id game rules currency flags
    reason board dealer dealer_hand qualifies seat cards hand bet stake action odds net rounding""".split()


class Exported(NamedTuple):
    ending: Entry
    record: EndedRound  # The latest revision.


def ended_rounds(db: Database) -> Iterator[Exported]:
    """By table and number. One round is in memory at a time."""
    for _, same_number in groupby(all_records(db), lambda entry: (entry.table_id, entry.round)):
        latest: dict[Entry, Entry] = {}
        for entry in same_number:
            earlier = [] if entry.kind == RoundEnded.KIND else records_so_far(db, entry)
            latest[earlier[0] if earlier else entry] = entry
        yield from (Exported(ending, record_in(entry)) for ending, entry in latest.items())


def write_records(
    db: Database,
    out: TextIO,
    as_csv: bool,
    progress: Callable[[int], object],
    spreadsheet: Spreadsheet | None = None,
) -> None:
    """`progress` is told the rounds done."""
    write_rows = begin_csv(out, CSV_HEADER, spreadsheet) if as_csv else None
    for done, (ending, record) in enumerate(ended_rounds(db), 1):
        if write_rows:
            write_rows(_csv_rows(ending, record))
        else:
            out.write(json.dumps(record_document(record, ending.table_id, ending.epoch)) + "\n")
        progress(done)


def odds_cell(bet: BetResult) -> str | None:
    """A spreadsheet would read "3:2" as a time of day."""
    return f"{bet.odds.win} to {bet.odds.stake}" if bet.odds else str(bet.prize or "") or None


def _csv_rows(ending: Entry, record: EndedRound) -> Iterator[list[object]]:
    """One row per bet, extra, prize from the meter and cap, so that the column `net` adds up."""
    deal, result = record.deal, record.result
    round_ = [
        *(ending.table_id, ending.epoch, record.number, record.revision, record.status),
        *(time_cell(ending.at_ms), record.day, record.shift, record.dealer, record.game, record.rules),
        *(record.currency, " ".join(record.flags), record.reason, _cards(deal.board), _cards(deal.house)),
        *((result.house.kind, result.qualifies) if result else (None, None)),
    ]
    rows = list(_bet_cells(record)) or [[]]
    return ([*round_, *row, *[None] * (len(CSV_HEADER) - len(round_) - len(row))] for row in rows)


def _bet_cells(record: EndedRound) -> Iterator[list[object]]:
    if record.result is None:
        for dealt in record.deal.seats:
            for name, stake in dealt.bets.items():
                yield [dealt.seat, _cards(dealt.cards), None, name, amount_cell(stake), "return", None, 0, 0]
        return
    for dealt, seat in zip(record.deal.seats, record.result.seats, strict=False):
        own = (seat.seat, _cards(dealt.cards), seat.hand and seat.hand.kind)
        for bet in seat.bets:
            amounts = amount_cell(bet.net - bet.extra), amount_cell(bet.rounding)
            yield [*own, bet.bet, amount_cell(bet.stake), bet.action, odds_cell(bet), *amounts]
            if bet.extra:
                yield [*own, bet.bet, 0, "extra", None, amount_cell(bet.extra), 0]
            if bet is seat.jackpot:
                prize = None if bet.from_meter is None else amount_cell(bet.from_meter)
                yield [*own, bet.bet, 0, "cage", odds_cell(bet), prize, 0]
        if seat.cap_deduction:
            yield [*own, CAP, 0, "deduct", None, amount_cell(-seat.cap_deduction), 0]


def _cards(cards: Cards) -> str:
    return " ".join(card or "??" for card in cards) if any(cards) else ""
