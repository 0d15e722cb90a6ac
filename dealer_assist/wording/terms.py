"""What a signer reads, and how a request ended."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from dealer_assist.games import Rules
from dealer_assist.games.results import BetResult, SeatResult
from dealer_assist.table.format.events import ApprovalAnswered, ApprovalAsked, Lapse
from dealer_assist.table.format.records import TIP_BOX
from dealer_assist.table.format.terms import Change, Changed, Payout, Showdown, Terms
from dealer_assist.wording.alerts import alert_text, bet_label
from dealer_assist.wording.books import (
    chips_text,
    debt_order,
    debt_text,
    earlier_count_text,
    paper_details,
    paper_title,
    variance_text,
)
from dealer_assist.wording.cards import card_name, card_sign, holder_name, place_name
from dealer_assist.wording.formats import day_name, listing, money, seats_name, signed_money
from dealer_assist.wording.games import game_text, label_of, prize_text
from dealer_assist.wording.hands import bet_reason, hand_name, house_text, seat_reason
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import at_seat, check_text, owed_texts, problem_text, trouble_text
from dealer_assist.wording.reasons import reason_text
from dealer_assist.wording.requests import request_text

_CHANGES: dict[Changed, str] = {
    "buy_in": N_("Drop this shift"),
    "fill": N_("Fills this shift"),
    "credit": N_("Credits this shift"),
    "card": N_("{name}"),
    "bet": N_("Seat {seat}, {name}"),
    "net": N_("Seat {seat}'s result"),
    "prize": N_("Seat {seat}'s prize from the meter"),
    "meter": N_("The meter"),
    "reserve": N_("The meter's reserve"),
    "rated": N_("Round {name}, seat {seat}, counts for"),
    "owed": N_("Owed to seat {seat} so far"),
    "float": N_("The tray, since the last closing"),
    "stub": N_("Cards in the stub"),
    "dealer": N_("Dealer"),
    "game": N_("Game"),
    "day": N_("Gaming day"),
    "ante_min": N_("Ante minimum"),
    "ante_max": N_("Ante maximum"),
    "side_min": N_("Side bet minimum"),
    "side_max": N_("Side bet maximum"),
}
_SHOWN: dict[Changed, Callable[[str], str]] = {"card": card_name, "game": game_text, "day": day_name}
_LAPSES: dict[Lapse, str] = {
    "disabled": N_("{name}'s account was disabled"),
    "role": N_("{name}'s role was changed"),
    "relief": N_("{name} no longer deals here"),
    "shift": N_("the table was opened or closed meanwhile"),
    "moved_on": N_("the round moved on"),
    "tray_moved": N_("the tray has changed since the count"),
    "expired": N_("the count is too old"),
    "revised": N_("that round was corrected meanwhile"),
    "restored": N_("the journal was restored"),
    "moot": N_("it no longer applies"),
}


class Line(NamedTuple):
    text: str
    urgent: bool = False
    cards: tuple[str, ...] = ()

    @property
    def in_full(self) -> str:
        """Where cards cannot be drawn."""
        cards = " ".join(map(card_sign, self.cards))
        return say("{text} ({cards})", text=self.text.removesuffix("."), cards=cards) if cards else self.text


def terms_lines(terms: Terms, rules: Rules) -> list[Line]:
    """The warnings and the money come first."""
    urgent = (Line(text=text, urgent=True) for text in (*_warnings(terms, rules), *_money(terms)))
    cards = _showdown(terms.showdown, rules) if terms.showdown else ()
    return [*urgent, *cards, *(Line(text=text) for text in _particulars(terms, rules))]


def ask_title(ask: ApprovalAsked) -> str:
    if ask.terms and ask.command["type"] in ("confirm", "sign_payout"):  # It has nothing else to be known by.
        payouts = " ".join(map(payout_text, ask.terms.payouts))
        return say("{request}: {terms}", request=request_text({"type": "confirm"}), terms=payouts)
    return request_text(ask.command, with_terms=ask.terms is not None)


def ask_lines(ask: ApprovalAsked, rules: Rules) -> list[Line]:
    """What its title does not say."""
    if ask.terms is None:
        return []
    terms = ask.terms.model_copy(update={"paper": None}) if "count" in ask.command else ask.terms
    return [line for line in terms_lines(terms, rules) if line.text not in ask_title(ask)]


def ask_text(ask: ApprovalAsked, rules: Rules) -> str:
    *first, last = ask_title(ask), *(line.in_full for line in ask_lines(ask, rules))
    return ". ".join((*(text.removesuffix(".") for text in first), last))


def answer_text(answer: ApprovalAnswered, asker: str) -> str:
    """With who and why."""
    if answer.lapse:
        return say("Lapsed: {why}", why=say(_LAPSES[answer.lapse], name=asker))
    name = answer.by.name if answer.by else say("the pit")
    if answer.withdrawn:
        return say("Withdrawn by {name}", name=name)
    if answer.approved:
        return say("Approved by {name}", name=name)
    message = N_("Refused by {name}: {reason}") if answer.reason else N_("Refused by {name}")
    return say(message, name=name, reason=reason_text(answer.reason))


def payout_text(payout: Payout) -> str:
    fields = {"seat": payout.seat, "amount": money(payout.paid), "tip": money(payout.for_dealer)}
    texts = []
    if payout.from_meter is None:
        texts.append(say("Seat {seat} wins from the meter: the floor has yet to give the amount.", **fields))
    elif payout.from_meter:
        prize = money(payout.from_meter)
        texts.append(say("Seat {seat} wins {prize} from the meter, paid by the cage.", prize=prize, **fields))
    if payout.difference:
        late = N_("Seat {seat} was settled before its {extra} changed.")
        late = N_("Seat {seat} was settled before its {extra} came.") if payout.difference > 0 else late
        message = late if payout.late_extra else N_("Seat {seat} was settled before the correction.")
        texts += (
            say(message, extra=game_text(payout.late_extra), **fields),
            *owed_texts({payout.seat: payout.difference}),
        )
    elif payout.difference == 0:
        texts.append(say("No more chips move at seat {seat}.", **fields))
    elif payout.for_dealer:
        texts.append(say("Seat {seat} is paid {amount}, and the dealer {tip}.", **fields))
    elif not texts:
        texts.append(say("Seat {seat} is paid {amount}.", **fields))
    elif payout.paid:
        texts.append(say("The tray pays it {amount}.", **fields))
    return " ".join(texts)


def _warnings(terms: Terms, rules: Rules) -> Iterator[str]:
    for chip in terms.blocked:
        fields = {"bet": bet_label(chip.bet, rules), "amount": money(chip.value), "uid": chip.uid}
        text = say(
            "{bet} has a blocked chip of {amount}, {uid}: {reason}", reason=reason_text(chip.reason), **fields
        )
        yield at_seat(chip.seat, text)
    if terms.closing and terms.closing.variance:
        yield variance_text(terms.closing.variance)
    elif terms.unlikely:
        yield say("An unusual amount.")
    if terms.exceeds_tray:
        yield say("The tray holds less than that: it may need a fill.")
    if terms.repeats:
        yield say("The last slip, entry {number}, was for the same chips.", number=terms.repeats)
    for variance in terms.closing.earlier_variances if terms.closing else ():
        yield earlier_count_text(variance)
    for seat in terms.seen_paid:
        yield say("The readers saw chips move at seat {seat}: put any payout back first.", seat=seat)
    for payout in terms.signed_before:
        message = N_("Seat {seat} was signed for {amount} before: if that was paid, take it back first.")
        yield say(message, seat=payout.seat, amount=money(payout.paid))
    if terms.unpaid:
        yield say("Not settled on the felt: {seats}.", seats=seats_name(terms.unpaid))
    if terms.currency:
        yield say("These amounts are in {currency}, and the cage settles them.", currency=terms.currency)
    if terms.on_felt:
        yield say("Chips worth {amount} lie on the felt.", amount=money(terms.on_felt))
    if terms.favours_player:
        bets = listing(bet_label(bet, rules) for bet in terms.favours_player)
        yield say("The player may have the edge on {bets}.", bets=bets)
    if terms.overridden:
        yield at_seat(terms.overridden.seat, check_text(terms.overridden, rules))


def _money(terms: Terms) -> Iterator[str]:
    if paper := terms.paper:
        message = N_("{paper} is reversed ({details})") if paper.reversed else N_("{paper} ({details})")
        details = paper_details(paper) if paper.reversed else chips_text(paper.count)
        yield say(message, paper=paper_title(paper), details=details) if details else paper_title(paper)
    yield from map(payout_text, terms.payouts)
    yield from map(debt_order, terms.debts)
    yield from (say("{debt}: it is paid now.", debt=debt_text(debt)) for debt in terms.paid)
    yield from (say("{debt}: it is written off.", debt=debt_text(debt)) for debt in terms.written_off)


def _showdown(showdown: Showdown, rules: Rules) -> Iterator[Line]:
    layout, result = rules.definition.layout, showdown.result

    def line(text: str, places: Iterable[str]) -> Line:
        return Line(text, cards=tuple(showdown.cards[place] for place in places if place in showdown.cards))

    for seat in result.seats:  # First, so that other seats cannot push it off the page.
        if won := seat.jackpot:
            fields = {
                "bet": label_of(rules, won.bet),
                "hand": bet_reason(won, seat),
                "share": prize_text(won.prize),
            }
            text = at_seat(seat.seat, say("{bet} with {hand}, {share} of the meter", **fields))
            yield Line(text, cards=hand.cards if (hand := won.hand or seat.hand) else ())
    for seat in result.seats:
        text = at_seat(seat.seat, hand_name(seat.hand) if seat.hand else seat_reason(seat, result.house))
        yield line(text, layout.seat_places(seat.seat))
    if layout.board:
        yield line(holder_name(layout.board_places[0], heading=True), layout.board_places)
    yield line(house_text(result), layout.house_places)
    for seat in result.seats:
        if wins := [text for bet in seat.bets for text in _wins(bet, seat, rules)]:
            yield Line(at_seat(seat.seat, listing(wins)))


def _wins(bet: BetResult, seat: SeatResult, rules: Rules) -> Iterator[str]:
    """Those that the tray pays."""
    if (odds := bet.odds or bet.prize) and bet is not seat.jackpot:
        yield say(
            "{bet} {stake} at {odds}",
            bet=label_of(rules, bet.bet),
            stake=money(bet.stake),
            odds=prize_text(odds),
        )
    if bet.extra and (extra := rules.definition.bet_named[bet.bet].extra):
        yield say("{extra} {amount}", extra=game_text(extra.label), amount=money(bet.extra))


def _particulars(terms: Terms, rules: Rules) -> Iterator[str]:
    if terms.trouble:
        yield trouble_text(terms.trouble)
    yield from (at_seat(p.seat, problem_text(p, rules)) for p in terms.problems if p.kind != "blocked_chip")
    results_first = sorted(terms.changes, key=lambda change: (change.what != "prize", change.what != "net"))
    yield from (change_text(change, rules) for change in results_first)
    yield from (
        say("Written off before, and set against this. {debt}", debt=debt_text(d)) for d in terms.offset
    )
    if terms.returned:
        yield say("Bets of {amount} are returned.", amount=money(terms.returned))
    if closing := terms.closing:
        fields = {"counted": money(closing.counted), "expected": money(closing.tray.expected)}
        yield say("Counted {counted}, expected {expected}.", **fields)
        if closing.tips:
            yield say("Tips: {amount}.", amount=money(closing.tips))
        yield from (say("Unpaid. {debt}", debt=debt_text(debt)) for debt in closing.debts)
    message = N_("Open alert. {alert}") if terms.closing else N_("Closes the alert. {alert}")
    yield from (say(message, alert=alert_text(alert, rules)) for alert in terms.alerts)


def change_text(change: Change, rules: Rules) -> str:
    def shown(value: int | str) -> str:
        if isinstance(value, int):
            return signed_money(value) if change.what == "net" else money(value)
        if change.what == "prize":
            return say("amount to come")
        return _SHOWN.get(change.what, str)(value)

    name = bet_label(change.name, rules)
    if change.what == "card":
        name = place_name(change.name, rules.definition.layout)
    what = say(_CHANGES[change.what], seat=change.seat, name=name)
    if change.what == "owed" and change.seat == TIP_BOX:
        what = say("Owed to the tip box so far")
    if change.before is None:
        what = say("The tray") if change.what == "float" else what
        return say("{what}: {after}", what=what, after=shown(change.after))
    return say(
        "{what}: {before} → {after}", what=what, before=shown(change.before), after=shown(change.after)
    )
