"""A table put together: journal, engine, staff and devices. It starts no thread by itself."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from typing import Self

from dealer_assist import api
from dealer_assist.analysis.player_edge import favours_player
from dealer_assist.journal.epochs import was_rewound
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.players import PlayerRegistry
from dealer_assist.registries.safeguard import carry_over, safeguard
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.badges.touches import Touches
from dealer_assist.service.cards import card_devices
from dealer_assist.service.chips import ChipWatch
from dealer_assist.service.config import TableConfig
from dealer_assist.service.devices import Device, Surroundings
from dealer_assist.service.player_cards import PlayerCards
from dealer_assist.table.commands import Command, Confirm
from dealer_assist.table.decision import Request
from dealer_assist.table.format.events import CountDiffered, DeviceChanged, Event, ServiceStarted
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.registries import BadgeUse
from dealer_assist.table.format.terms import Terms
from dealer_assist.table.readings import Configure, Observe, Offer, PayoutsSeen, Review, Rewound
from dealer_assist.table.refusals import NeedsApproval, ReadBack, Refusal, Shown
from dealer_assist.table.round.paying import seen_unpaid
from dealer_assist.view.books import paper_items
from dealer_assist.view.projection import past_round, project
from dealer_assist.wording.devices import BADGE_READER

RECALLED_ROUNDS = 10


class TableService:
    def __init__(self, config: TableConfig, surroundings: Surroundings | None = None) -> None:
        self.config = config
        surroundings = surroundings or Surroundings()
        config.key_file.require_journal()
        with ExitStack() as opened:
            self.store = opened.enter_context(Store(config.journal))
            older = safeguard(self.store)
            self.runner = Runner(Recorder(self.store, config.id, config.key_file), surroundings.now_ms)
            self.runner.recorder.offers = {
                name: Offer(rules=rules, favours_player=favours_player(rules))
                for name, rules in config.offers.items()
            }
            self._stop_if_rewound()
            self._configured = False
            self.follow_config()
            self.runner.submit(Observe(event=ServiceStarted(version=version("dealer-assist"))))
            carry_over(self.runner, older)
            self.runner.recorder.take_up_key(surroundings.now_ms())

            # For what stands around the table, such as its floor link or the demo's emulated hands.
            self.other_health: list[Callable[[], api.DeviceView]] = []
            self.floor_meters: Callable[[], dict[str, int]] = dict
            self.before_command: list[Callable[[Command], None]] = []
            self.on_card: list[Callable[[str], bool]] = []
            """Each is given the number of a card that touched the badge reader and is no staff badge.

            It is the text as the reader sent it, once for each touch, on the reader's thread and outside
            the runner's lock, so a listener may submit. It answers whether it knows the card: the first that
            does ends the search. An unknown one may be a badge that is yet to be enrolled, so its number
            must be neither stored nor shown.
            """

            self.staff = Staff(self.runner, kept_at_floor=config.floor is not None, voice=config.voice)
            self.chips = ChipRegistry(self.runner, kept_at_floor=config.floor is not None)
            self.players = PlayerRegistry(self.runner, kept_at_floor=config.floor is not None)
            self.player_cards = PlayerCards(self.runner)
            self.on_card.append(self.player_cards.touched)
            self._watch = ChipWatch(config.readers, self.runner, self.chips, surroundings, self._is_badge)
            self.runner.felt = self._watch.felt
            self.devices: list[Device] = [
                *card_devices(config.cards, self.runner, surroundings),
                *self._watch.devices,
            ]
            self.touches: Touches | None = None
            if config.badges:
                self.touches = Touches(config.badges, self.runner, self.staff, surroundings, self.on_card)
                self.staff.badges.read_at = self.touches.read_for_enrolment
                self.devices.append(self.touches.device)
            elif BADGE_READER in self.runner.table.faults:  # It was taken away, and its fault with it.
                self.runner.submit(
                    Observe(event=DeviceChanged(device=BADGE_READER, reads="chips", fault=None))
                )
            for device in self.devices:
                opened.callback(device.close)
            self._opened = opened.pop_all()

    def _is_badge(self, uid: str) -> bool:
        """One that is laid on a betting spot must not go on the record as an unknown chip."""
        return self.chips.chip(uid).status == "unknown" and self.staff.badges.identify(uid) is not None

    def _stop_if_rewound(self) -> None:
        now, epoch = self.runner.table.round, self.runner.recorder.head.epoch
        with self.store.reading() as db:
            if now.begun and was_rewound(db, self.config.id, now.number, epoch):
                self.runner.submit(Rewound())

    def follow_config(self) -> None:
        """A changed config file takes effect between rounds: a round ends under the rules it began with."""
        if not self._configured:
            offer = next(iter(self.runner.recorder.offers.values()))
            with suppress(Refusal):
                self.runner.submit(Configure(offer=offer, settings=self.config.settings))
                self._configured = not self.runner.table.currency_waits

    def command(
        self,
        command: Command,
        *,
        author: Person,
        approver: Person | None = None,
        id: str | None = None,
        version: int | None = None,
        ask_pit: bool = False,
        read_back: bool = False,
        seen: str = "",
        badge: BadgeUse | None = None,
    ) -> list[Event]:
        """Raises `Refusal` or `StorageError`."""
        # A sender that can be asked first is asked about the felt as it lies.
        for listener in self.before_command if seen or not read_back else ():
            listener(command)
        runner = self.runner
        with runner.lock:
            table = runner.table
            dealing = table.is_dealt_by(author) and version in (None, table.version)
            if isinstance(command, Confirm) and dealing and table.is_paying:
                self._check_payouts(command, seen if read_back and not approver else None)
            if table.asks:
                runner.submit(Review())
            with self._noting_miscounts(author):
                events = runner.submit(
                    command,
                    author=author,
                    approver=approver,
                    id=id,
                    version=version,
                    ask_pit=ask_pit,
                    read_back=read_back,
                    seen=seen,
                    badge=badge,
                )
            self.follow_config()
            return events

    def _check_payouts(self, confirm: Confirm, seen: str | None) -> None:
        """Unless `seen` is None, it asks first. So a tap that came too soon leaves no alert behind."""
        table = self.runner.table
        checks = self._watch.judge(seat for seat in table.unconfirmed if confirm.seat in (None, seat))
        terms = Terms(unpaid=seen_unpaid(table, self.runner.felt(), checks))
        if terms.unpaid and seen not in (None, terms.digest):
            raise ReadBack("seen_unpaid", Shown(terms, table.rules))
        if checks:
            self.runner.submit(PayoutsSeen(checks=checks))

    @contextmanager
    def _noting_miscounts(self, author: Person) -> Iterator[None]:
        """The answer to a wrong count tells its author something, so the count goes on the record."""
        try:
            yield
        except (NeedsApproval, ReadBack) as answer:
            if (closing := answer.shown and answer.shown.terms.closing) and closing.variance:
                self.runner.submit(Observe(event=CountDiffered(variance=closing.variance)), author=author)
            raise

    def signature_for(self, command: Command, author: Person) -> NeedsApproval | None:
        """What the command would be answered with, if it came unsigned now."""
        runner = self.runner
        with runner.lock, suppress(Refusal):
            try:
                runner.recorder.rehearse(Request(command, runner.now_ms(), author=author), runner.felt())
            except NeedsApproval as needed:
                return needed
        return None

    def view(self, viewer: Person | None = None) -> api.TableView:
        """With no `viewer`, the dealer's actions and every alert."""
        runner = self.runner
        with runner.lock:
            table, felt, halted = runner.table, runner.felt(), runner.halted
            card = self.player_cards.waiting
        offers, today = runner.recorder.offers, table.settings.gaming_day.of(runner.now_ms())
        return project(
            table,
            self.config.id,
            felt,
            self.health(),
            offers,
            viewer,
            halted,
            today,
            self.floor_meters(),
            card,
            self.config.voice,
        )

    def papers(self, viewer: Person) -> list[api.Item]:
        """The shift's buy-ins, fills and credits, newest first."""
        table = self.runner.table
        return list(paper_items(table, with_actions=table.is_dealt_by(viewer)))

    def health(self) -> list[api.DeviceView]:
        return [device.health() for device in self.devices] + [health() for health in self.other_health]

    def recent(self) -> list[api.PastRound]:
        """The last rounds, newest first."""
        table = self.runner.table
        numbers = range(table.round.number - 1, 0, -1)[:RECALLED_ROUNDS]
        return [
            past_round(*past, table)
            for number in numbers
            if (past := self.runner.recorder.past_round(number))
        ]

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
