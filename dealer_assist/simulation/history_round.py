"""One round of a `History`: the readings and commands that devices and a dealer would have given."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from random import Random

from dealer_assist.journal.recorder import Recorder
from dealer_assist.poker import DECK, Card
from dealer_assist.simulation.bank import Bank
from dealer_assist.simulation.players import Players, Wagers
from dealer_assist.simulation.strategies import Sight
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.deal_plan import BOARD, HOUSE, packet_sizes, seat_places
from dealer_assist.table.decision import NeedsApproval, Request
from dealer_assist.table.people import Person
from dealer_assist.table.records import Alert
from dealer_assist.table.sealing import SALT_BYTES, Sealed
from dealer_assist.table.stacks import BetSpot, Chip, PayoutCheck, Stack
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


class HistoryRound:
    def __init__(self, scribe: Scribe, players: Players) -> None:
        self._scribe, self._players, self._random = scribe, players, scribe.random
        self._bank = Bank(self._table.settings.denominations, scribe.recorder.table_id)
        chips = [Chip(uid=uid, value=value) for uid, value in self._bank.values.items()]
        self._chips = {
            v: cycle([chip for chip in chips if chip.value == v]) for v in self._bank.denominations
        }
        self._cards: dict[str, Card] = {}  # By place.

    @property
    def _table(self) -> Table:
        return self._scribe.recorder.table

    def play(self, wagers: Wagers) -> None:
        scribe, game = self._scribe, self._table.game
        if not self._table.bets_by_hand and scribe.happens(0.004):
            scribe.command(c.BetsByHand())
        self._close(
            {BetSpot(seat, game.bet_on[spot].name): n for seat in wagers for spot, n in wagers[seat].items()}
        )
        deck = self._random.sample(DECK, len(self._table.plan))
        self._cards = {slot.place: card for slot, card in zip(self._table.plan, deck, strict=True)}
        self._deal(deck)
        if scribe.happens(0.006):
            scribe.command(c.ExposeCard(holder="house", reason="Card flipped while dealing"))
            scribe.command(c.VoidRound(reason="House card exposed"), after_s=25)
            return
        if scribe.happens(0.008):
            self._tamper()
        while self._table.street:
            self._close(self._decisions())
            self._deal(deck)
        if self._table.phase == "counting":
            scribe.command(c.CountStub(cards=len(DECK) - len(deck)))
        self._pay()
        if scribe.happens(0.004):
            self._correct()

    def _close(self, amounts: dict[BetSpot, int]) -> None:
        scribe, table = self._scribe, self._table
        spots = table.open_spots
        if table.bets_by_hand:
            for seat in sorted({spot.seat for spot in amounts}):
                bets = {spot.bet: amount for spot, amount in amounts.items() if spot.seat == seat}
                scribe.command(c.EnterBets(seat=seat, amounts=bets), after_s=2)
        folds = tuple(spot.seat for spot in spots if table.last_street and spot not in amounts)
        scribe.command(c.Tap(folds=folds), after_s=9)
        if self._table.round.closing:
            scribe.read(r.ChipsCounted(stacks=tuple(self._stack(s, amounts.get(s, 0)) for s in spots)))

    def _stack(self, spot: BetSpot, amount: int) -> Stack:
        cut = self._bank.cut(amount).items() if amount else ()
        chips = tuple(next(self._chips[value]) for value, count in cut for _ in range(count))
        return Stack(seat=spot.seat, bet=spot.bet, amount=amount, chips=chips)

    def _deal(self, deck: list[Card]) -> None:
        scribe, table = self._scribe, self._table
        drawn, due = len(table.round.drawn), table.cards_to_draw
        in_packets = due and table.settings.card_source == "shuffler"
        for size in packet_sizes(table.round.seats) if in_packets else (1,) * due:
            sealed = tuple(
                Sealed(card=None if scribe.happens(0.001) else card, salt=self._salt())
                for card in deck[drawn : drawn + size]
            )
            scribe.read(r.CardsDrawn(cards=sealed))
            drawn += size
        for place in self._table.places_to_enter:
            scribe.command(c.EnterCard(place=place, card=self._cards[place]), after_s=2)

    def _salt(self) -> str:
        return self._random.randbytes(SALT_BYTES).hex()

    def _decisions(self) -> dict[BetSpot, int]:
        table, card, amounts = self._table, self._cards.__getitem__, {}
        game, street = table.game, table.game.streets[table.round.stage - 1]
        board, house = tuple(map(card, BOARD[: street.board_cards])), tuple(map(card, HOUSE))
        for spot in table.open_spots:
            sight = Sight(game, street, tuple(map(card, seat_places(spot.seat))), board, house)
            if times := self._players.decide(spot.seat, sight):
                amounts[spot] = times * table.round.bets(spot.seat)[game.ante]
        return amounts

    def _tamper(self) -> None:
        round_ = self._table.round
        stack = self._random.choice(round_.locked)
        if stack.chips:
            alert = Alert(
                kind=self._random.choice(("chips_added", "chips_removed")),
                round=round_.number,
                seat=stack.seat,
                bet=stack.bet,
                amount=stack.chips[-1].value,
            )
            self._scribe.read(r.RaiseAlert(alert=alert))

    def _pay(self) -> None:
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
        scribe.command(c.Confirm(), after_s=3)

    def _correct(self) -> None:
        """The first seat's side bet was one chip more than was read."""
        table = self._table
        if table.last_record is None:
            return
        record, side = table.last_record, table.game.bet_on["side"].name
        for seat in record.deal.seats:
            if side in seat.bets:
                amounts = {side: seat.bets[side] + table.settings.limits.side.min}
                reason = "Dead chip tag, checked on camera"
                correction = c.CorrectRound(
                    round=record.number, seat=seat.seat, amounts=amounts, reason=reason
                )
                self._scribe.command(correction, after_s=25)
                return
