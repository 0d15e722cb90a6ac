"""The table between two events, and what follows from it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import Literal

from dealer_assist.core.copies import cached_property, keeping_the_last
from dealer_assist.games import Deal, Result, Rules
from dealer_assist.games.catalogue import released_games
from dealer_assist.games.deal_plan import Slot, deal_plan
from dealer_assist.games.game import Game, Street
from dealer_assist.games.layout import SEATS, CardLayout, seat_at
from dealer_assist.games.meters import Contribution
from dealer_assist.games.rules import rules_for
from dealer_assist.games.settlement import cards_matter
from dealer_assist.poker import Card
from dealer_assist.table.format.causes import TroubleKind
from dealer_assist.table.format.events import ApprovalAnswered, ApprovalAsked, DeviceChanged, MeterClaimed
from dealer_assist.table.format.meters import Meter, MeterTerms
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.records import (
    Alert,
    ChipCount,
    ClosingReport,
    Debt,
    EndedRound,
    Flag,
    Paper,
    Tray,
)
from dealer_assist.table.format.sittings import Rated, Sitting
from dealer_assist.table.format.stacks import BetSpot, ChipAnswer, PayoutCheck, Problem, Stack
from dealer_assist.table.format.terms import Payout
from dealer_assist.table.meter.terms import meter_terms
from dealer_assist.table.phases import PHASES, Phase
from dealer_assist.table.settings import Settings

WAITING = "waiting:"


@dataclass(frozen=True, slots=True)
class Judged:
    """What the readers saw of a payout. It holds again if the seat's money comes out the same."""

    money: tuple[int, ...]
    check: PayoutCheck
    overridden: bool


@dataclass(frozen=True)
class Round:
    number: int = 1
    stage: int = 0  # See `deal_plan`.
    trouble: TroubleKind | None = None
    may_be_a_slip: bool = False  # One tap of the dealer's stopped it, and nothing has happened since.
    flags: frozenset[Flag] = frozenset()

    # The open step.
    closing: bool = False
    closed_by_card: bool = False
    cutoff: tuple[Stack, ...] | None = None
    folds_shown: tuple[int, ...] = ()
    held_for: tuple[Problem, ...] = ()
    answers: tuple[ChipAnswer, ...] = ()
    entered: tuple[Stack, ...] = ()
    accepted: tuple[Stack, ...] = ()

    relieved: tuple[str, ...] = ()  # Dealers who handed this round over.
    locked: tuple[Stack, ...] = ()
    dealer_bets: tuple[Stack, ...] = ()  # Until they are settled.
    bets_by_hand: bool = False

    drawn: tuple[str, ...] = ()  # Commitments, in the order of drawing.
    packets: tuple[int, ...] = ()
    doubts: tuple[str, ...] = ()
    discarded: tuple[str, ...] = ()  # Failed reads that were no card.
    drawn_at_reopening: int | None = None  # These cards close no step by themselves.
    deck_in_doubt: bool = False
    unloaded: bool = False
    revealed: frozenset[str] = frozenset()
    cards: dict[str, Card] = field(default_factory=dict)  # Turned cards, by place.
    typed: tuple[str, ...] = ()  # Places entered by hand, in order, that no supervisor has gone over.
    just_entered: tuple[str, ...] = ()  # Those of this stage.
    cards_by_hand: bool = False
    stub_counted: bool = False

    result: Result | None = None
    early: Result | None = None  # Until then: the house, and the seats whose cards are in.
    shown_before: dict[int, int] = field(default_factory=dict)  # Nets, ahead of a change or correction.
    signed: dict[int, Payout] = field(default_factory=dict)
    set_aside: tuple[Judged, ...] = ()  # While their results are withdrawn.
    checks: dict[int, PayoutCheck] = field(default_factory=dict)
    overridden: frozenset[int] = frozenset()
    confirmed: dict[int, int] = field(default_factory=dict)  # The net that each seat was settled for.

    contributed: Contribution = field(default_factory=Contribution)
    claim: MeterClaimed | None = None
    meter: int | None = None  # That its claim is paid on, once the keeper has answered.
    prizes: dict[int, int | None] = field(default_factory=dict)  # From the meter, as they were confirmed.
    players: dict[int, Rated] = field(default_factory=dict)  # Who bet, even if they have left since.

    @property
    def begun(self) -> bool:
        return bool(self.stage or self.closing or self.drawn or self.trouble)

    @property
    def shown(self) -> Result | None:
        return self.result or self.early

    @cached_property
    def seats(self) -> tuple[int, ...]:
        return tuple(sorted({stack.seat for stack in self.locked}))

    def bets(self, seat: int) -> dict[str, int]:
        return self._bets.get(seat, {}).copy()

    @cached_property
    def _bets(self) -> dict[int, dict[str, int]]:
        return _bets_in(self.locked)


@dataclass(frozen=True, slots=True)
class Ending:
    """Of a request to the pit."""

    ask: ApprovalAsked
    answer: ApprovalAnswered
    round: int


@cache
def _no_rules_yet() -> Rules:
    """Frozen, since the checkpoints of a floor's desk hold them for good."""
    return rules_for(released_games()["ultimate"], {})


@dataclass(frozen=True)
class Table:
    version: int = 0  # Changes whenever the dealer's step may have.
    rules: Rules = field(default_factory=_no_rules_yet)
    settings: Settings = field(default_factory=Settings)
    config_digest: str | None = None
    favours_player: tuple[str, ...] = ()
    approved_rules: frozenset[str] = frozenset()
    day: date = date.min
    shift: int = 0
    dealer: Person | None = None
    tray: Tray | None = None
    stock: ChipCount = field(default_factory=dict)  # The most that the tray can hold of each chip.
    last_closing: ClosingReport | None = None
    round: Round = field(default_factory=Round)
    last_bets: tuple[Stack, ...] = ()
    last_record: EndedRound | None = None  # Just ended or corrected, until the next bets are locked.
    owed: dict[int, int] = field(default_factory=dict)  # By `last_record`, and not yet booked as debts.
    debts: tuple[Debt, ...] = ()
    written_off: tuple[Debt, ...] = ()  # A later correction must not refund what was never collected.
    shift_dealers: tuple[str, ...] = ()
    variances: tuple[int, ...] = ()  # Of this shift's unsigned closing counts.
    papers: tuple[Paper, ...] = ()
    last_paper: Paper | None = None  # Just booked or reversed.
    last_serial: int = 0
    last_token: str | None = None
    rounds_since_stub_count: int = 0
    deck_is_bad: bool = False
    faults: dict[str, DeviceChanged] = field(default_factory=dict)
    alerts: dict[int, Alert] = field(default_factory=dict)  # The open ones.
    asks: dict[int, ApprovalAsked] = field(default_factory=dict)
    endings: tuple[Ending, ...] = ()  # The last few.
    last_id: int = 0  # Of alerts and asks.
    meters: dict[str, Meter] = field(default_factory=dict)  # Those that it keeps, by id.
    booked: dict[str, int] = field(default_factory=dict)  # At a desk: the last sequence, by `chain_key`.
    open_claims: dict[str, MeterClaimed] = field(default_factory=dict)  # The floor has not answered them.
    sittings: dict[int, Sitting] = field(default_factory=dict)  # By seat.
    sittings_opened: int = 0

    @property
    def game(self) -> Game:
        return self.rules.definition

    @property
    def meter_terms(self) -> MeterTerms | None:
        return meter_terms(self.rules, self.settings.currency, self.settings.shared_meter)

    @property
    def own_meter(self) -> Meter | None:
        """The one that it plays for, unless the floor keeps that."""
        return self.meters.get(terms.id) if self.meters and (terms := self.meter_terms) else None

    @property
    def jackpot_seats(self) -> tuple[int, ...]:
        """Those that win a share of the meter, and are not confirmed yet."""
        prizes = self.round.shown.prizes if self.round.shown and self.game.meter_bet else {}
        return tuple(seat for seat in self.unconfirmed if seat in prizes) if prizes else ()

    @property
    def deck_count_is_due(self) -> bool:
        return bool(self.jackpot_seats) and self.phase == "paying" and not self.round.stub_counted

    @property
    def unbooked_debts(self) -> tuple[Debt, ...]:
        if (record := self.last_record) is None:
            return ()
        cause: Literal["void", "correction"] = "void" if record.status == "void" else "correction"
        return tuple(
            Debt(round=record.number, seat=seat, amount=amount, currency=record.currency, cause=cause)
            for seat, amount in self.owed.items()
        )

    @property
    def in_tray(self) -> int:
        """By the record. The tray itself is told of a round only when that ends."""
        return self.tray.expected - sum(self.round.confirmed.values()) if self.tray else 0

    @property
    def currency_waits(self) -> bool:
        """The config file has another, which takes effect once the tray is closed."""
        return (self.config_digest or "").startswith(WAITING)

    def is_dealt_by(self, person: Person) -> bool:
        return self.dealer is not None and self.dealer.id == person.id

    @property
    def cards_by_hand(self) -> bool:
        return self.round.cards_by_hand or self.settings.card_source == "hand"

    @property
    def bets_by_hand(self) -> bool:
        return self.round.bets_by_hand or not self.settings.chip_readers

    @property
    def street(self) -> Street | None:
        streets, stage = self.game.streets, self.round.stage
        return streets[stage - 1] if 1 <= stage <= len(streets) else None

    @property
    def last_street(self) -> bool:
        return self.round.stage == len(self.game.streets)

    @property
    def showdown(self) -> bool:
        return self.round.stage > len(self.game.streets)

    @cached_property
    def plan(self) -> tuple[Slot, ...]:
        if not self.round.stage:
            return ()
        return deal_plan(self.rules, self.settings.in_packets, self.round.seats)

    @property
    def cards_to_draw(self) -> int:
        """Before this stage can open. Negative when the dealer has drawn ahead."""
        if self.cards_by_hand:
            return 0
        return sum(slot.drawn_at <= self.round.stage for slot in self.plan) - len(self.round.drawn)

    @cached_property
    def places_to_enter(self) -> tuple[str, ...]:
        """Cards that lie face up, count, and are not known, as the dealer's hands come to them.

        That is the board, the house, the seat in hand, one that was begun, and the rest in paying order.
        """
        round_ = self.round
        face_up = [slot for slot in self.plan if slot.turned_at <= round_.stage]
        unknown = [slot for slot in face_up if slot.place not in round_.cards]
        if not unknown:
            return ()
        begun = {slot.seat for slot in face_up if slot.place in round_.cards}
        in_hand = seat_at(round_.typed[-1]) if round_.typed else None
        seats = filter(self._asks_for, self.paying_order)
        holders = [None, *sorted(seats, key=lambda seat: (seat != in_hand, seat not in begun))]
        asked = ((holders.index(slot.seat), slot.place) for slot in unknown if slot.seat in holders)
        return tuple(place for _, place in sorted(asked))

    @property
    def house_is_known(self) -> bool:
        """And the board."""
        layout = self.game.layout
        return self.showdown and all(p in self.round.cards for p in layout.board_places + layout.house_places)

    @property
    def is_paying(self) -> bool:
        """Also while later seats' cards are entered."""
        return self.round.shown is not None and self.phase in ("entering", "paying")

    def _asks_for(self, seat: int) -> bool:
        if self.showdown:
            return cards_matter(self.round.bets(seat), self.rules)
        # By hand, face-up seats wait for the showdown, where those that folded need no entering.
        return not self.cards_by_hand

    @cached_property
    def face_up(self) -> dict[str, Card]:
        """The known cards, less those that a reopened step has turned back."""
        due = (slot.place for slot in self.plan if slot.turned_at <= self.round.stage)
        return {place: self.round.cards[place] for place in due if place in self.round.cards}

    @property
    def stub_is_due(self) -> bool:
        every = self.settings.controls.stub_count_rounds
        if not every or self.settings.in_packets or self.round.stub_counted:
            return False
        return self.rounds_since_stub_count + 1 >= every

    @cached_property
    def phase(self) -> Phase:
        for name, row in PHASES.items():
            if row.holds(self):
                return name
        raise AssertionError("the last phase always holds")

    @cached_property
    def open_spots(self) -> tuple[BetSpot, ...]:
        """The spots that the next tap closes. Play spots are read at the start too: they must be empty."""
        if not self.round.stage:
            return tuple(BetSpot(seat, bet.name) for seat in SEATS for bet in self.game.bets)
        if self.showdown:
            return ()
        play = self.game.play
        return tuple(BetSpot(seat, play) for seat in self.round.seats if play not in self.round.bets(seat))

    @property
    def folded(self) -> tuple[int, ...]:
        if not self.showdown:
            return ()
        return tuple(seat for seat in self.round.seats if self.game.play not in self.round.bets(seat))

    @property
    def paying_order(self) -> tuple[int, ...]:
        # Seat 1 is at the dealer's far left.
        return self.round.seats[:: -1 if self.rules.dealing.settle_from == "right" else 1]

    @cached_property
    def unconfirmed(self) -> tuple[int, ...]:
        """In paying order. A correction that changes a confirmed seat's net puts it back here."""
        now = self.round
        nets = now.shown.nets if now.shown else {}
        prizes = now.shown.prizes if now.shown and self.game.meter_bet else {}
        return tuple(
            seat
            for seat in self.paying_order
            if (now.confirmed.get(seat), now.prizes.get(seat, 0)) != (nets.get(seat), prizes.get(seat, 0))
        )

    @property
    def deal(self) -> Deal:
        """The turned cards and the locked bets."""
        round_ = self.round
        own = None if round_.claim else self.own_meter
        return _deal(round_.cards, round_.locked, self.game.layout, own.amount if own else round_.meter)


def _bets_in(locked: Iterable[Stack]) -> dict[int, dict[str, int]]:
    """By seat."""
    bets: dict[int, dict[str, int]] = {}
    for stack in locked:
        if stack.amount:
            bets.setdefault(stack.seat, {})[stack.bet] = stack.amount
    return bets


@keeping_the_last  # Several steps of a round ask for the same.
def _deal(cards: dict[str, Card], locked: tuple[Stack, ...], layout: CardLayout, meter: int | None) -> Deal:
    bets, accepted = _bets_in(locked), [stack for stack in locked if stack.accepted]
    seats = [
        {
            "seat": seat,
            "cards": tuple(map(cards.get, layout.seat_places(seat))),
            "bets": bets.get(seat, {}),
            "accepted": [stack.bet for stack in accepted if stack.seat == seat],
        }
        for seat in sorted({stack.seat for stack in locked})
    ]
    return Deal(
        board=tuple(map(cards.get, layout.board_places)),
        house=tuple(map(cards.get, layout.house_places)),
        seats=seats,  # One validation is quicker than one for each seat.
        meter=meter,
    )
