"""The crew of a `History`: it gives the engine what devices and a dealer would, with no felt or screen."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import cycle
from random import Random

from dealer_assist.journal.recorder import Recorder
from dealer_assist.poker import DECK, Card
from dealer_assist.simulation.bank import Bank
from dealer_assist.simulation.luck import rare_hands
from dealer_assist.simulation.players import Wagers
from dealer_assist.simulation.round_driver import Bets, RoundOver, next_draw
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.decision import Request
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.sealing import SALT_BYTES, Sealed
from dealer_assist.table.format.stacks import BetSpot, Chip, PayoutCheck, Stack
from dealer_assist.table.refusals import NeedsApproval
from dealer_assist.table.round.paying import large_payouts, unconfirmed_seats
from dealer_assist.table.state import Table


@dataclass
class Scribe:
    """Records each order a little after the one before, with the signature that it needs."""

    recorder: Recorder
    random: Random
    at_ms: int
    now_ms: Callable[[], int] | None
    supervisor: Person
    manager: Person
    mishaps: float

    def happens(self, chance: float) -> bool:
        return self.random.random() < chance * self.mishaps

    def read(self, reading: r.Reading, after_s: float = 1) -> None:
        self.recorder.record(Request(reading, self._later(after_s)))

    def command(self, command: c.Command, author: Person | None = None, after_s: float = 6) -> None:
        author, at_ms = author or self.recorder.table.dealer, self._later(after_s)
        try:
            self.recorder.record(Request(command, at_ms, author=author))
        except NeedsApproval as needed:
            approver = self.manager if needed.approver == "manager" else self.supervisor
            self.recorder.record(Request(command, at_ms, author=author, approver=approver))

    def _later(self, seconds: float) -> int:
        self.at_ms += int(seconds * (500 + 1000 * self.random.random()))
        return self.now_ms() if self.now_ms else self.at_ms


class InstantCrew:
    def __init__(self, scribe: Scribe, luck: float = 0.0) -> None:
        self._scribe, self._random, self._luck = scribe, scribe.random, luck
        self._bank = Bank(self._table.settings.denominations, scribe.recorder.table_id)
        chips = [Chip(uid=uid, value=value) for uid, value in self._bank.values.items()]
        self._chips = {
            v: cycle([chip for chip in chips if chip.value == v]) for v in self._bank.denominations
        }
        self._cards: dict[str, Card] = {}  # By place.
        self._out: set[str] = set()

    @property
    def _table(self) -> Table:
        return self._scribe.recorder.table

    def bet(self, stage: int, wagers: Wagers) -> Bets:
        scribe = self._scribe
        if not stage and not self._table.bets_by_hand and scribe.happens(0.004):
            scribe.command(c.BetsByHand())
        table = self._table
        named = {
            seat: {table.game.bet_on[spot].name: n for spot, n in wagers[seat].items()} for seat in wagers
        }
        for seat in sorted(named) if table.bets_by_hand else ():
            scribe.command(c.EnterBets(seat=seat, amounts=named[seat]), after_s=2)
        folds = tuple(seat for seat, _ in table.open_spots if table.last_street and seat not in named)
        scribe.command(c.Tap(folds=folds), after_s=9)
        if self._table.round.closing:
            stacks = (
                self._stack(spot, named.get(spot.seat, {}).get(spot.bet, 0)) for spot in table.open_spots
            )
            scribe.read(r.ChipsCounted(stacks=tuple(stacks)))
        return {seat: self._table.round.bets(seat) for seat in self._table.round.seats}

    def deal(self, stage: int) -> Mapping[str, Card]:
        scribe, table = self._scribe, self._table
        if stage == 1:
            lucky = self._luck and self._random.random() < self._luck
            rare = rare_hands(table.game, table.round.seats, self._random) if lucky else {}
            places = tuple(slot.place for slot in table.plan if slot.place not in rare)
            deck = self._random.sample([card for card in DECK if card not in rare.values()], len(places))
            self._cards, self._out = dict(zip(places, deck, strict=True)) | rare, set()
        while not table.cards_by_hand and (
            places := next_draw(table.plan, table.settings.in_packets, stage, self._out)
        ):
            scribe.read(r.CardsDrawn(cards=tuple(self._sealed(self._cards[place]) for place in places)))
            self._out.update(places)
        for place in self._table.places_to_enter:
            scribe.command(c.EnterCard(place=place, card=self._cards[place]), after_s=2)
        if stage == 1 and scribe.happens(0.006):
            scribe.command(c.ExposeCard(holder="house", reason="Card flipped while dealing"))
            scribe.command(c.VoidRound(reason="House card exposed"), after_s=25)
            raise RoundOver
        if stage == 1 and scribe.happens(0.008):
            self._tamper()
        return self._cards

    def pay(self) -> None:
        if self._table.phase == "counting" or self._table.deck_count_is_due:
            self._scribe.command(c.CountStub(cards=len(DECK) - len(self._cards)))
        while large := large_payouts(self._table, unconfirmed_seats(self._table)):
            self._scribe.command(c.SignPayout(seat=large[0].seat), after_s=25)
        self._check_payouts()
        self._scribe.command(c.Confirm(), after_s=3)
        if self._scribe.happens(0.004):
            self._correct()

    def _stack(self, spot: BetSpot, amount: int) -> Stack:
        cut = self._bank.cut(amount).items() if amount else ()
        chips = tuple(next(self._chips[value]) for value, count in cut for _ in range(count))
        return Stack(seat=spot.seat, bet=spot.bet, amount=amount, chips=chips)

    def _sealed(self, card: Card) -> Sealed:
        unread = self._scribe.happens(0.001)
        return Sealed(card=None if unread else card, salt=self._random.randbytes(SALT_BYTES).hex())

    def _tamper(self) -> None:
        round_ = self._table.round
        stack = self._random.choice(round_.locked)
        if stack.chips and not self._table.game.bet_named[stack.bet].meter:
            alert = Alert(
                kind=self._random.choice(("chips_added", "chips_removed")),
                round=round_.number,
                seat=stack.seat,
                bet=stack.bet,
                amount=stack.chips[-1].value,
            )
            self._scribe.read(r.RaiseAlert(alert=alert))

    def _check_payouts(self) -> None:
        scribe, table = self._scribe, self._table
        if not table.bets_by_hand and table.round.result:
            winners = [seat.seat for seat in table.round.result.seats if seat.paid]
            if winners and scribe.happens(0.015):
                slip = table.settings.limits.ante.min * self._random.choice((-1, 1, 2, 5))
                wrong = PayoutCheck(
                    seat=self._random.choice(winners),
                    verdict="overpaid" if slip > 0 else "underpaid",
                    difference=slip,
                )
                scribe.read(r.PayoutsSeen(checks=(wrong,)), after_s=6)
            checks = tuple(PayoutCheck(seat=seat, verdict="right") for seat in table.paying_order)
            scribe.read(r.PayoutsSeen(checks=checks), after_s=12)

    def _correct(self) -> None:
        """The first seat's side bet was one chip more than was read."""
        table = self._table
        record, side = table.last_record, next((b.name for b in table.game.side_bets if not b.limits), None)
        if record is None or side is None:
            return
        for seat in record.deal.seats:
            if side in seat.bets:
                amounts = {side: seat.bets[side] + table.settings.limits.side.min}
                reason = "Dead chip tag, checked on camera"
                correction = c.CorrectRound(
                    round=record.number, seat=seat.seat, amounts=amounts, reason=reason
                )
                self._scribe.command(correction, after_s=25)
                if self._table.debts:
                    self._scribe.recorder.record(
                        Request(c.MarkPaid(), self._scribe.at_ms, author=table.dealer)
                    )
                return
