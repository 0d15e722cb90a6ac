"""A settled round, for people at a terminal."""

from collections.abc import Iterable

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.files.rounds import SettledRound
from dealer_assist.games.settlement import BetResult, SeatResult
from dealer_assist.money import display_amount
from dealer_assist.wording import bet_reason, hand_name, printable, seat_reason, sentence

_STYLES = {"pay": "bold green", "push": "yellow", "take": "red"}


def print_result(place: str, settled: SettledRound) -> None:
    title, rules, deal, result = settled
    console = get_console()
    heading = " · ".join(filter(None, (sentence(place), rules.definition.title, printable(title))))
    console.print(Text(heading, "bold"))
    qualifies = "qualifies" if result.qualifies else "does not qualify"
    console.print(Text(f"Board  {_cards(deal.board)}"))
    console.print(Text(f"House  {_cards(deal.house)}  {hand_name(result.house)}, {qualifies}"))

    numbers = (Column(name, justify="right", overflow="fold") for name in ("Stake", "Odds", "Net"))
    table = Table("Bet", "Action", *numbers, "Why", box=box.SIMPLE_HEAD, show_edge=False)
    for dealt, seat in zip(deal.seats, result.seats, strict=True):
        hand = f"{hand_name(seat.hand)} ({_cards(seat.hand.cards)}), " if seat.hand else ""
        console.print(
            Text(f"Seat {seat.seat} {_cards(dealt.cards)}  {hand}{seat_reason(seat, result.house)}")
        )
        if table.rows:
            table.add_row()
        for bet in seat.bets:
            table.add_row(
                Text(printable(rules.label(bet.bet))),
                Text(bet.action.upper(), _STYLES[bet.action]),
                display_amount(bet.stake),
                str(bet.odds or ""),
                _signed(bet.net),
                _why(bet, seat),
            )
        if seat.cap_deduction:
            table.add_row("Cap", "", "", "", _signed(-seat.cap_deduction), "above the house's maximum")
        table.add_row(f"Seat {seat.seat}", "", "", "", _signed(seat.net), "in all", style="bold")
    console.print("", table, "")


def _cards(cards: Iterable[str | None]) -> str:
    return " ".join(card or "??" for card in cards)


def _signed(amount: int) -> str:
    return "+" * (amount > 0) + display_amount(amount)


def _why(bet: BetResult, seat: SeatResult) -> str:
    return bet_reason(bet, seat) + (f", rounded by {_signed(bet.rounding)}" if bet.rounding else "")
