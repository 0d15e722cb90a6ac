"""Faults of the card source and of the chip readers."""

from collections.abc import Callable, Iterator
from functools import partial

from dealer_assist.games.layout import SEATS
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Fault, Moment, Scene, Undo, passes
from drivers.cards.hands import EmulatedCardSource
from drivers.chips import emulator as chips
from drivers.emulation.wire import LINE_FAULTS, LineFault

_BURST_RATE = 0.1
_HAND_COMES_S, _HAND_STAYS_S = (0, 6), (0.5, 1.5)
_ANY_TIME: tuple[Moment, ...] = ("betting", "deciding", "showdown")
_LINE_TITLES = {
    "noise": "Noise on the line",
    "split": "Split frames",
    "late": "A late frame",
    "repeat": "Repeated frames",
    "corrupt": "Damaged frames",
    "drop": "A lost frame",
    "deaf": "A lost request",
}
_CARD_TITLES = _LINE_TITLES | {
    "unplug": "Unplugged",
    "missing_card": "Short deck",
    "sort_mode": "Sort mode left on",
    "alarm": "Alarm: card not read",
    "two_messages": "One bad card, two messages",
    "read_again": "Failed read, then read again",
    "garbled": "Garbled message",
    "cut_short": "Message cut short",
}
# A shuffler finds these while it shuffles.
_BEFORE_THE_DEAL = (
    "door_open",
    "missing_card",
    "extra_card",
    "duplicate_card",
    "unreadable_card",
    "sort_mode",
)


def device_faults(table: EmulatedTable) -> Iterator[Fault]:
    if source := table.card_source:
        for name in source.faults:
            moments: tuple[Moment, ...] = ("betting",) if name in _BEFORE_THE_DEAL else ("dealing",)
            if name in ("jam", "unplug", "reboot"):
                moments += ("betting",)
            title = _CARD_TITLES.get(name, name.replace("_", " ").capitalize())
            yield Fault(f"cards.{name}", title, "cards", moments, partial(_of_card_source, source, name))
        yield Fault("cards.wrong_seats", "Two hands change seats", "cards", ("dealing",), _swap_hands)
    if table.readers:
        for name, (title, inject) in _READER_FAULTS.items():
            yield Fault(f"readers.{name}", title, "readers", _ANY_TIME, partial(_of_reader, inject))


def _of_card_source(source: EmulatedCardSource, name: str, scene: Scene) -> Undo:
    source.inject(name)
    return source.clear


def _swap_hands(scene: Scene) -> Undo | None:
    """No device can know of it: only the dealer's comparing does."""
    seat_places = scene.croupier.rules.definition.layout.seat_places
    cards, own = scene.croupier.cards, seat_places(scene.seat.seat)
    others = [seat for seat in SEATS if seat != scene.seat.seat and seat_places(seat)[-1] in cards]
    if own[-1] not in cards or not others:
        return None
    for mine, theirs in zip(own, seat_places(scene.random.choice(others)), strict=True):
        cards[mine], cards[theirs] = cards[theirs], cards[mine]
    return passes


_OfReader = Callable[[chips.EmulatedReader, Scene], Undo | None]


def _of_reader(inject: _OfReader, scene: Scene) -> Undo | None:
    name = next(reader.name for reader in scene.table.config.readers if scene.seat.seat in reader.seats)
    return inject(scene.table.readers[name], scene)


def _unplug(reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.wire.unplug()
    return reader.wire.replug


def _reboot(reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.inject("reboot")
    return passes


def _leave_host_mode(reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.host_mode = False
    return lambda: setattr(reader, "host_mode", True)


def _break_antenna(reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.broken_antennas.add(
        scene.spot(scene.random.choice(("ante", *(bet.spot for bet in scene.side_bets), "play")))
    )
    return reader.broken_antennas.clear


def _detune_antenna(reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.detuned_antennas.add(scene.spot("ante"))
    return reader.detuned_antennas.clear


def _cover(reader: chips.EmulatedReader, scene: Scene) -> Undo | None:
    felt = scene.table.felt
    spots = [spot for spot in map(scene.spot, felt.spot_names) if felt.chips_on(spot)]
    if not spots:
        return None
    from_s = scene.table.now() + scene.random.uniform(*_HAND_COMES_S)
    felt.covered[scene.random.choice(spots)] = from_s, from_s + scene.random.uniform(*_HAND_STAYS_S)
    return passes


def _burst(fault: chips.Fault, reader: chips.EmulatedReader, scene: Scene) -> Undo:
    usual, reader.rates[fault] = reader.rates.get(fault, 0), _BURST_RATE
    return lambda: reader.rates.update({fault: usual})


def _on_the_line(fault: LineFault, reader: chips.EmulatedReader, scene: Scene) -> Undo:
    reader.wire.inject(fault)
    if fault not in ("late", "drop", "deaf"):  # Each of those costs a timeout: a burst would be an unplug.
        reader.wire.rates[fault] = _BURST_RATE
    return lambda: reader.wire.rates.pop(fault, None)


_READER_FAULTS: dict[str, tuple[str, _OfReader]] = {
    "unplug": ("Unplugged", _unplug),
    "reboot": ("Reboot", _reboot),
    "wrong_mode": ("Not in host mode", _leave_host_mode),
    "broken_antenna": ("Broken antenna", _break_antenna),
    "rf_warning": ("Detuned antenna", _detune_antenna),
    "hand": ("A hand over a spot", _cover),
    "missed_read": ("Missed chips", partial(_burst, "missed_read")),
    "cross_read": ("Cross-reads", partial(_burst, "cross_read")),
    "partial_scan": ("Partial scans", partial(_burst, "partial_scan")),
    "air_error": ("Errors on the air", partial(_burst, "air_error")),
    "failed_selection": ("The multiplexer sticks", partial(_burst, "failed_selection")),
    **{fault: (_LINE_TITLES[fault], partial(_on_the_line, fault)) for fault in LINE_FAULTS},
}
