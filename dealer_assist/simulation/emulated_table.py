"""One felt beneath an emulated card source and chip readers, ready for a real `TableService`."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product, starmap
from pathlib import Path

from dealer_assist.games import Rules
from dealer_assist.games.layout import SEATS
from dealer_assist.service.badges.config import BadgeReaderIds, BadgesConfig
from dealer_assist.service.cards import CardsConfig
from dealer_assist.service.cards.readings import packets_of
from dealer_assist.service.chips import ReaderConfig, ReaderDevice
from dealer_assist.service.config import TableConfig
from dealer_assist.service.devices import Device, Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.bank import Bank
from dealer_assist.simulation.card_feed import CardFeed
from dealer_assist.simulation.crew import SUPERVISOR
from dealer_assist.simulation.hands import Hands
from dealer_assist.table.settings import CardSourceKind, Settings
from dealer_assist.wording.devices import BADGE_READER
from drivers.badges.emulator import EmulatedBadgeReader
from drivers.cards.hands import EmulatedCardSource
from drivers.cards.scanner.emulator import EmulatedScanner
from drivers.cards.shuffler.emulator import EmulatedShuffler
from drivers.chips.emulator import EmulatedReader
from drivers.clock import Clock, ManualClock, RealClock
from drivers.emulation.felt import USUAL_SPOTS, Felt
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.usb_bus import UsbBus
from drivers.emulation.wire import Wire
from drivers.registry import BADGE_READERS, CARD_SOURCES, CHIP_READER

_OUTPUTS = 8  # Of a reader's multiplexer.
_TRAY_CHIPS = 60  # Of each value.
_REAL_POLL_S = 0.02
_CARD_CLOCK_LEAD_S = 1.0


class EmulatedTable:
    """In virtual time nothing moves but by `wait`. In real time the service's own threads do the work.

    The card source and the readers of `settings` are replaced by `cards` and `readers`. With `ports`,
    every device is serial, on the port that it gives, for a service in another process. `other_rules` are
    offered too, and their spots have antennas. Whoever switches to one sets `rules`.
    """

    def __init__(
        self,
        journal: Path,
        rules: Rules,
        cards: CardSourceKind = "shuffler",
        *,
        other_rules: Sequence[Rules] = (),
        readers: bool = True,
        table_id: str = "sim",
        seed: object = 0,
        settings: Settings | None = None,
        real_time: bool = False,
        ports: Callable[[Wire], str] | None = None,
    ) -> None:
        self.rules = rules
        self.settings = (settings or Settings()).model_copy(
            update={"card_source": cards, "chip_readers": readers}
        )
        offers = {each.game: each for each in (rules, *other_rules)} | {rules.game: rules}
        played = [spot for each in offers.values() for spot in each.definition.bet_on]
        spots = tuple(dict.fromkeys((*(spot for spot in USUAL_SPOTS if spot in played), *played)))
        self.felt = Felt(
            zlib.crc32(f"deck/{seed}".encode()), USUAL_SPOTS if set(spots) <= set(USUAL_SPOTS) else spots
        )
        self.hands = Hands(self.felt, Bank(self.settings.denominations, table_id))
        self.hands.tray.stock(dict.fromkeys(self.settings.denominations, _TRAY_CHIPS))
        self._seed, self._real_time, self._ports = seed, real_time, ports
        self._clock: Clock = RealClock() if real_time else ManualClock()  # Of the people.
        self._clocks: dict[str, Clock] = {}  # Of the devices.
        self._devices: list[Device] = []
        self._bus = UsbBus()

        self.card_source: EmulatedCardSource | None = None
        self.badge_reader: EmulatedBadgeReader | None = None
        self.readers: dict[str, EmulatedReader] = {}
        share = max(_OUTPUTS // len(self.felt.spot_names), 1)
        groups = [SEATS[first : first + share] for first in range(0, len(SEATS), share)] if readers else []
        fitted = self._fit_cards(cards), tuple(starmap(self._fit_reader, enumerate(groups)))
        self.feed = CardFeed(self.felt, self.card_source)
        self.config = TableConfig(table_id, journal, offers, self.settings, *fitted, port=0)
        self.config.key_file.discard_if_left_over()
        self.surroundings = Surroundings(clock_for=self._clocks.__getitem__, usb_backend=self._bus)

    def fit_badge_reader(self) -> None:
        """Before the service is opened."""
        self.badge_reader = BADGE_READERS["keyboard"].emulator(self._wire(BADGE_READER))
        self._bus.devices.append(device := self.badge_reader.usb_device(BADGE_READER))
        ids = BadgeReaderIds(vendor=device.vendor, product=device.product)
        self.config = replace(self.config, badges=BadgesConfig(reader="keyboard", usb=ids))

    @contextmanager
    def service(self) -> Iterator[TableService]:
        """With the bank's chips enrolled. It can be opened again, as after a restart."""
        with TableService(self.config, self.surroundings) as service:
            if self.readers:
                bank = self.hands.bank
                service.chips.enrol(bank.values | {bank.stolen: bank.denominations[0]})
                service.chips.block([bank.stolen], "Reported stolen", SUPERVISOR)
            self._devices = service.devices
            try:
                yield service
            finally:
                self._devices = []

    def now(self) -> float:
        return self._clock.now()

    def wait(
        self, seconds: float, until: Callable[[], bool] = lambda: False, idle_scans: bool = True
    ) -> bool:
        """Let time pass. Says whether `until` came true first.

        Without `idle_scans`, virtual time passes over the readers that the dealer is not waiting for.
        """
        end_s = self.now() + seconds
        if not self._real_time:
            self._hear_cards()
        while not until():
            if self._real_time:
                if self.now() >= end_s:
                    return False
                self._clock.sleep(min(end_s - self.now(), _REAL_POLL_S))
            elif not self._work_before(end_s, idle_scans):
                return False
        return True

    def _work_before(self, end_s: float, idle_scans: bool) -> bool:
        """Step the device whose clock is earliest. Says whether one was due."""
        at_work = (d for d in self._devices if idle_scans or not isinstance(d, ReaderDevice) or d.is_awaited)
        device = min(at_work, key=self._time_of, default=None)
        due_s = self._time_of(device) if device else end_s
        self._clock.sleep(min(due_s, end_s) - self.now())
        if device is None or due_s >= end_s:
            return False
        self._clocks[device.name].sleep(self.now() - due_s)
        device.work()
        return True

    def _time_of(self, device: Device) -> float:
        return self._clocks[device.name].now()

    def _hear_cards(self) -> None:
        """A real driver wakes as bytes arrive. This one has already slept through its whole timeout."""
        for device in self._devices[:1]:
            latest_s = self.now() + _CARD_CLOCK_LEAD_S
            while self.card_source and self.card_source.busy and self._time_of(device) < latest_s:
                device.work()

    def _fit_cards(self, source: CardSourceKind) -> CardsConfig:
        if source == "hand":
            return CardsConfig()
        wire = self._wire(source.capitalize())
        if source == "scanner" and not self._ports:
            self.card_source = scanner = EmulatedScanner(self.felt, wire, "honeywell")
            self._bus.devices.append(scanner.usb_device)
            return CardsConfig(source=source)
        if source == "shuffler":
            self.card_source = shuffler = EmulatedShuffler(self.felt, wire, seed=self._seed_of("run"))
            shuffler.first_packet, shuffler.later_packets = packets_of(self.rules.definition)
        else:
            self.card_source = CARD_SOURCES[source].emulator(self.felt, wire)
        return CardsConfig(source=source, port=(self._ports or serial_url)(wire))

    def _fit_reader(self, index: int, its_seats: range) -> ReaderConfig:
        name = f"Reader {index + 1}"
        wire, on_usb = self._wire(name), index % 2 == 0 and not self._ports
        seats: dict[int, dict[str, tuple[int, ...]]] = {}
        cascades = len(self.felt.spot_names) > _OUTPUTS
        for number, (seat, spot) in enumerate(product(its_seats, self.felt.spot_names)):
            path = number // _OUTPUTS + 1, number % _OUTPUTS + 1
            seats.setdefault(seat, {})[spot] = path if cascades else path[1:]
        link = {"usb": {"serial_number": name}} if on_usb else {"port": (self._ports or serial_url)(wire)}
        config = ReaderConfig.model_validate({"name": name, "seats": seats, **link})
        reader = self.readers[name] = CHIP_READER.emulator(
            self.felt, wire, config.antennas, self._seed_of(name)
        )
        if on_usb:
            self._bus.devices.append(reader.usb_device(name))
        return config

    def _wire(self, name: str) -> Wire:
        clock = self._clocks[name] = RealClock() if self._real_time else ManualClock()
        return Wire(clock, self._seed_of(f"wire of {name}"))

    def _seed_of(self, part: str) -> int:
        return zlib.crc32(f"{part}/{self._seed}".encode())
