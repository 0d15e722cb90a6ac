"""One player's sitting at an emulated table. It moves chips and cards, and sends the dealer's commands."""

import threading
from contextlib import suppress
from random import Random

from dealer_assist.api import TableView
from dealer_assist.api import practice as p
from dealer_assist.practice import choices, jackpot, picture
from dealer_assist.practice.dealer import PracticeDealer
from dealer_assist.practice.demo import DemoTable
from dealer_assist.practice.others import Others
from dealer_assist.practice.patrons import CARDS, card_labels, rate_own_seat
from dealer_assist.practice.player import Player, bets_as_they_lie
from dealer_assist.practice.staff import ACCOUNTS, DealersScreen
from dealer_assist.practice.switchboard import Switchboard
from dealer_assist.practice.ways_on import WayOn, way_on
from dealer_assist.simulation.croupier import Croupier
from dealer_assist.simulation.faults import Moment
from dealer_assist.simulation.luck import hand_at
from dealer_assist.table.commands import Command, Confirm
from dealer_assist.table.refusals import Refusal, require
from dealer_assist.table.state import Table
from dealer_assist.view.cards import card_views
from dealer_assist.wording.language import speaking
from dealer_assist.wording.refusals import refusal_text

_MOMENTS: dict[str, Moment] = {"betting": "betting", "deciding": "deciding", "paying": "showdown"}
_REFUSAL_SHOWN_S = 3.0


class Session:
    """It works from the table's present state, whoever taps, so nothing done at the kiosk can strand it."""

    def __init__(self, table: DemoTable, pit_url: str, seed: int) -> None:
        emulated, service = table.emulated, table.service
        self._service, self._hands, self._pit_url = service, emulated.hands, pit_url
        self._now, self._badge_reader = emulated.now, emulated.badge_reader
        self._croupier = Croupier(emulated.hands, emulated.feed, service.runner.table.rules)
        self._screen = DealersScreen(service)
        self._dealer = PracticeDealer(self._croupier, self._screen, emulated.now)
        self._player = Player(emulated.hands)
        rate_own_seat(service, self._player.seat)
        self._others = Others(self._croupier, Random(seed), playing=True)
        self._faults = Switchboard(emulated, self._croupier, Random(seed))
        self._laid_for: object = None
        self._nets: dict[int, int] = {}  # The player's, by round.
        self._seats: dict[int, int] = {}  # Where the player sat, by round.
        self._version, self._stirred_s = -1, 0.0
        self._refusal, self._refusal_s = "", 0.0
        self.changed = threading.Condition()  # Of `view`. Its lock also makes moves and ticks take turns.
        self._voice = service.config.voice
        with speaking(self._voice):
            self.view = self._picture(*self._look())
        service.before_command.append(self._finish_paying)

    def tick(self) -> None:
        with self.changed, speaking(self._voice):
            table, view = self._look()
            if table.phase == "deciding" and not self._croupier.owes_cards(view):
                self._others.decide(table, self._player.seat)
            own = view.felt.seats[self._player.seat - 1]
            if moment := self._moment(view):
                self._faults.strike(moment, [own])
            self._stack_deck(table)
            if self._dealer.deal(view, table):
                self._stirred_s = self._now()  # Without a card device, the view does not show it.
            self._pay(view, at_once=False)
            self._dealer.tap(view, table, self._player.must_decide(table))
            self._publish(table, view)

    def make(self, move: p.Move) -> None:
        """Raises `Refusal`, which the next view shows as well."""
        with self.changed, speaking(self._voice):
            self._refusal = ""
            try:
                self._make(move, *self._look())
            except Refusal as refusal:
                self._refusal, self._refusal_s = refusal_text(refusal), self._now()
                raise
            finally:
                self.tick()

    def _stack_deck(self, table: Table) -> None:
        player = self._player
        player.is_due_a_royal &= not self._croupier.cards
        self._croupier.stack(hand_at(table.game, player.seat) if player.is_due_a_royal else {})

    def _finish_paying(self, command: Command) -> None:
        """A dealer's hands are done before they confirm, however soon the tap comes."""
        if isinstance(command, Confirm):
            with self.changed:
                self._pay(self._service.view(), at_once=True)

    def _pay(self, view: TableView, at_once: bool) -> None:
        if view.phase == "paying":
            self._faults.mend("cheats")
        self._faults.strike("paying", self._dealer.pay(view, at_once))

    def _look(self) -> tuple[Table, TableView]:
        with self._service.runner.lock:
            table, view = self._service.runner.table, self._service.view()
        if view.version != self._version:
            self._version, self._stirred_s = view.version, self._now()
            self._screen.refusal = ""
        if (view.round, view.game, view.phase == "closed") != self._laid_for:
            self._laid_for = view.round, view.game, view.phase == "closed"
            self._lay_table(table, view)
        if view.step:
            self._player.remember_bets(table)
            self._seats[view.round] = self._player.seat
        if table.last_record and (number := table.last_record.number) in self._seats:
            record, seat = table.last_record, self._seats[number]
            self._nets[number] = record.nets.get(seat, 0) + (record.prizes.get(seat) or 0)
        return table, view

    def _moment(self, view: TableView) -> Moment | None:
        if self._croupier.owes_cards(view):
            return "dealing" if self._croupier.cards else None
        return _MOMENTS.get(view.phase)

    def _lay_table(self, table: Table, view: TableView) -> None:
        self._faults.mend("bets", "cheats", "payouts")
        if table.game != self._croupier.rules.definition:
            self._player.last_bets, self._player.is_due_a_royal = {}, False
        self._croupier.rules = table.rules
        self._dealer.new_round(view)
        self._others.new_round(table)
        if view.phase != "closed":
            self._others.place_bets(self._player.seat)

    def _make(self, move: p.Move, table: Table, view: TableView) -> None:
        match move:
            case p.PlaceChip() | p.LiftChips() if self._dealer.tapping:
                raise Refusal("no_more_bets")
            case p.PlaceChip():
                self._player.place(table, move)
            case p.LiftChips():
                self._player.lift(table, move)
            case p.Press():
                self._press(move.button, table, view)
            case p.Sit():
                require(self._between_rounds(view), "seat_in_round")
                self._player.sit(move.seat)
                rate_own_seat(self._service, move.seat)
                self._others.place_bets(move.seat)
            case p.SwitchFault():
                self._faults.switch(move.fault, move.on)
            case p.TouchCard():
                if not (self._badge_reader and move.card in CARDS):
                    raise Refusal("not_possible_now")
                self._badge_reader.touch(CARDS[move.card])
            case p.InviteOthers():
                self._others.playing = move.play
                if self._between_rounds(view):
                    self._others.place_bets(self._player.seat)

    def _press(self, button: str, table: Table, view: TableView) -> None:
        shown, player = self._picture(table, view), self._player
        buttons = (*shown.decisions, *shown.controls, *filter(None, [shown.way_on]))
        require(any(each.id == button and each.live for each in buttons), "not_possible_now")
        if button == "clear":
            player.clear()
        elif button == "repeat":
            with suppress(ValueError):  # A bet typed at the kiosk can be one that no chips make.
                player.set_bets(player.last_bets | {"play": 0})
        elif button == "royal":
            player.is_due_a_royal = True
            missing = {spot: n for spot, n in jackpot.least_bets(table).items() if not player.chips_on(spot)}
            if "blind" in missing and player.chips_on("ante"):
                missing["blind"] = sum(player.chips_on("ante"))
            with suppress(ValueError):
                player.set_bets(missing)
        elif button == "new-game":
            self._dealer.ask(view, "confirm")
        elif button == "way-on" and (way := self._way_on(table, view)):
            if way.mends:
                self._faults.mend(way.mends)
                self._stirred_s = self._now()
            elif way.command and self._screen.send(way.command, view.version):
                self._dealer.ask(view, None)
        else:
            if player.must_decide(table):
                times = int(button.partition("bet-")[2] or 0)
                with suppress(ValueError):
                    player.set_bets({"play": times * table.round.bets(player.seat)[table.game.ante]})
            self._dealer.ask(view, "tap")

    def _between_rounds(self, view: TableView) -> bool:
        return view.phase == "betting" and not self._dealer.tapping

    def _way_on(self, table: Table, view: TableView) -> WayOn | None:
        waits = view.phase in ("closing", "dealing") or self._croupier.owes_cards(view)
        if self._dealer.tapping and not waits:
            return None
        still_s = self._now() - self._stirred_s
        return way_on(view, table, self._croupier, self._faults, still_s, bool(self._screen.refusal))

    def _publish(self, table: Table, view: TableView) -> None:
        if (shown := self._picture(table, view)) != self.view:
            self.view = shown
            self.changed.notify_all()

    def _picture(self, table: Table, view: TableView) -> p.PracticeView:
        player, idle = self._player, not self._dealer.tapping
        seat, dealing = view.felt.seats[player.seat - 1], self._croupier.owes_cards(view)
        lying = picture.cards_in_sight(table, self._croupier.cards, player.seat, dealing)
        layout = table.game.layout
        board, cards = (
            card_views(layout.board_places, lying),
            card_views(layout.seat_places(player.seat), lying),
        )
        bets = bets_as_they_lie(table, self._hands)
        asked = idle and not dealing and player.must_decide(table)
        prompt = choices.prompt_for(view, table, player, bets)
        if not (view.phase == "betting" and player.has_chips_down):
            prompt = jackpot.guidance(view, table, self._hands.felt.stub_size) or prompt
        refusal = self._refusal if self._now() - self._refusal_s < _REFUSAL_SHOWN_S else ""
        way, button = self._way_on(table, view), None
        if way:
            button = p.Button(id="way-on", label=way.label, primary=True)
        elif idle and not dealing:
            button = choices.go_on(view, table, player, bets)
        return p.PracticeView(
            game=view.game,
            meter=view.meter,
            round=view.round,
            seat=player.seat,
            can_change_seat=self._between_rounds(view),
            others_play=self._others.playing,
            seats=tuple(
                picture.seat_in_sight(each, view, lying, self._hands, asked and each is seat)
                for each in view.felt.seats
            ),
            board=board,
            house=card_views(layout.house_places, lying),
            house_hand=view.felt.house.hand,
            house_qualifies=view.felt.house.qualifies,
            cards=cards,
            hand=picture.own_hand(cards, board, table.game),
            winning_cards=picture.winning_cards(seat, view.felt.house),
            stacks=tuple(
                picture.stack_on(spot, seat, table, player, bets.problems) for spot in table.game.bet_on
            ),
            net=picture.gain_of(seat),
            winnings=sum(self._nets.values()),
            headline=prompt.cue,
            detail=refusal or self._screen.refusal or " ".join(prompt.details),
            needs_attention=prompt.tone in ("attention", "stop"),
            way_on=button,
            decisions=choices.decisions(table, asked),
            controls=choices.controls(view, player, bets, idle),
            faults=self._faults.switches(),
            accounts=ACCOUNTS,
            badges=tuple(p.Button(id=card, label=label) for card, label in card_labels().items()),
            pit_url=self._pit_url,
            voice=self._voice,
        )
