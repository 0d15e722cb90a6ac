"""A settled round, for people at a terminal."""

from collections.abc import Iterable

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.files.rounds import SettledRound
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.wording.formats import money, printable, sentence, signed_money
from dealer_assist.wording.hands import bet_reason, extra_reason, hand_name, seat_reason

_STYLES = {"pay": "bold green", "push": "yellow", "take": "red"}


def print_result(place: str, settled: SettledRound) -> None:
    title, rules, deal, result = settled
    console = get_console()
    heading = " · ".join(filter(None, (sentence(place), rules.definition.title, printable(title))))
    console.print(Text(heading, "bold"))
    qualifies = "qualifies" if result.qualifies else "does not qualify"
    if deal.board:
        console.print(Text(f"Board  {_cards(deal.board)}"))
    console.print(Text(f"House  {_cards(deal.house)}  {hand_name(result.house)}, {qualifies}"))

    columns = (Column(name, justify="right", overflow="fold") for name in ("Stake", "Odds", "Net"))
    table = Table("Bet", "Action", *columns, "Why", box=box.SIMPLE_HEAD, show_edge=False)
    for dealt, seat in zip(deal.seats, result.seats, strict=True):
        hand = f"{hand_name(seat.hand)} ({_cards(seat.hand.cards)}), " if seat.hand else ""
        console.print(
            Text(f"Seat {seat.seat} {_cards(dealt.cards)}  {hand}{seat_reason(seat, result.house)}")
        )
        if table.rows:
            table.add_row()
        for bet in seat.bets:
            action = Text(bet.action.upper(), _STYLES[bet.action])
            numbers = money(bet.stake), str(bet.odds or bet.prize or ""), signed_money(bet.gain - bet.extra)
            table.add_row(Text(printable(rules.label(bet.bet))), action, *numbers, _why(bet, seat))
            if bet.extra and (extra := rules.definition.bet_named[bet.bet].extra):
                label, action = Text(printable(extra.label)), Text("PAY", _STYLES["pay"])
                table.add_row(label, action, "", "", signed_money(bet.extra), extra_reason(extra, seat))
        if seat.cap_deduction:
            table.add_row("Cap", "", "", "", signed_money(-seat.cap_deduction), "above the house's maximum")
        table.add_row(f"Seat {seat.seat}", "", "", "", signed_money(seat.gain), "in all", style="bold")
    console.print("", table, "")


def _cards(cards: Iterable[str | None]) -> str:
    return " ".join(card or "??" for card in cards)


def _why(bet: BetResult, seat: SeatResult) -> str:
    rounded = f", rounded by {signed_money(bet.rounding)}" if bet.rounding else ""
    cage = f", {money(bet.from_meter)} from the cage" if bet.from_meter else ""
    return bet_reason(bet, seat) + rounded + cage
