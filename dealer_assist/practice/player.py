"""The human player's seat and chips, and what the table lets them do now."""

from dataclasses import replace

from dealer_assist.api.practice import LiftChips, PlaceChip, SpotName
from dealer_assist.simulation.hands import Hands
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.refusals import require
from dealer_assist.table.round.bet_checks import OpenBets, open_bets
from dealer_assist.table.state import Table
from drivers.emulation.felt import Spot

_TALLEST_STACK = 20  # What an antenna reads.
_MIDDLE_SEAT = 4


class Player:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self.seat = _MIDDLE_SEAT
        self.last_bets: dict[SpotName, int] = {}
        self.is_due_a_royal = False  # In the next deal.

    def chips_on(self, name: SpotName) -> tuple[int, ...]:
        return values_on(Spot(self.seat, name), self._hands)

    @property
    def has_chips_down(self) -> bool:
        return any(map(self.chips_on, self._hands.felt.spot_names))

    def must_decide(self, table: Table) -> bool:
        return table.phase == "deciding" and any(spot.seat == self.seat for spot in table.open_spots)

    def may_touch(self, table: Table, name: SpotName) -> bool:
        """A wrong bet on an open spot is allowed, since a dealer must learn to deal with one."""
        if table.phase == "betting":
            return name in table.game.bet_on
        return name == "play" and self.must_decide(table)

    def place(self, table: Table, move: PlaceChip) -> None:
        require(move.value in table.settings.denominations, "no_such_chip", amount=move.value)
        self._make_room(table, move.spot)
        self._hands.bet(Spot(self.seat, move.spot), move.value)

    def lift(self, table: Table, move: LiftChips) -> None:
        require(self.may_touch(table, move.spot), "bet_closed")
        felt, spot = self._hands.felt, Spot(self.seat, move.spot)
        if move.onto:
            self._make_room(table, move.onto)
        uids = felt.chips_on(spot)[-1:]
        if move.onto:
            felt.put(Spot(self.seat, move.onto), felt.take(spot, uids))
        else:
            self._hands.pick_up(spot, uids)

    def set_bets(self, amounts: dict[SpotName, int]) -> None:
        for name, amount in amounts.items():
            if sum(self.chips_on(name)) != amount or not amount:
                self._hands.set_bet(Spot(self.seat, name), amount)

    def clear(self) -> None:
        self.set_bets(dict.fromkeys(self._hands.felt.spot_names, 0))

    def sit(self, seat: int) -> None:
        """The chips come along."""
        for name in self._hands.felt.spot_names:
            chips = self._hands.felt.take(Spot(self.seat, name))
            self._hands.pick_up(Spot(seat, name))
            self._hands.felt.put(Spot(seat, name), chips)
        self.seat = seat

    def remember_bets(self, table: Table) -> None:
        if bets := table.round.bets(self.seat):
            opening = (bet for bet in table.game.bets if bet.role != "play")
            self.last_bets = {bet.spot: bets.get(bet.name, 0) for bet in opening}

    def _make_room(self, table: Table, name: SpotName) -> None:
        require(self.may_touch(table, name), "bet_closed")
        if len(chips := self.chips_on(name)) >= _TALLEST_STACK:
            fewest = sum(self._hands.bank.cut(sum(chips)).values())
            require(fewest < _TALLEST_STACK, "stack_too_tall", count=_TALLEST_STACK)
            self._hands.set_bet(Spot(self.seat, name), sum(chips))


def values_on(spot: Spot, hands: Hands) -> tuple[int, ...]:
    return tuple(hands.bank.value_of([uid]) for uid in hands.felt.chips_on(spot))


def bets_as_they_lie(table: Table, hands: Hands) -> OpenBets:
    """What a tap would lock, without waiting for readers or entries to catch up with the felt."""
    spots = {bet.name: bet.spot for bet in table.game.bets}
    felt = [
        Stack(seat=seat, bet=bet, amount=hands.amount_on(Spot(seat, spots[bet])))
        for seat, bet in table.open_spots
    ]
    if table.bets_by_hand:
        settings = table.settings.model_copy(update={"chip_readers": True})
        table = replace(table, settings=settings, round=replace(table.round, bets_by_hand=False, entered=()))
    return open_bets(table, felt)
