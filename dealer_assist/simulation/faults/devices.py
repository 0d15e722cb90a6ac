"""Faults of the card source and of the chip readers."""

from collections.abc import Callable, Iterator
from functools import partial

from dealer_assist.games.layout import SEATS
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.faults import Fault, Moment, Scene, Undo, passes
from dealer_assist.wording.language import N_
from drivers.cards.hands import EmulatedCardSource
from drivers.chips import emulator as chips
from drivers.emulation.wire import LINE_FAULTS, LineFault

_BURST_RATE = 0.1
_HAND_COMES_S, _HAND_STAYS_S = (0, 6), (0.5, 1.5)
_ANY_TIME: tuple[Moment, ...] = ("betting", "deciding", "showdown")
_LINE_TITLES = {
    "noise": N_("Noise on the line"),
    "split": N_("Split frames"),
    "late": N_("A late frame"),
    "repeat": N_("Repeated frames"),
    "corrupt": N_("Damaged frames"),
    "drop": N_("A lost frame"),
    "deaf": N_("A lost request"),
}
_CARD_TITLES = _LINE_TITLES | {
    "unplug": N_("Unplugged"),
    "reboot": N_("Reboot"),
    "jam": N_("Jam"),
    "door_open": N_("Door open"),
    "extra_card": N_("Extra card"),
    "duplicate_card": N_("Duplicate card"),
    "unreadable_card": N_("Unreadable card"),
    "unread_card": N_("Unread card"),
    "double_scan": N_("Double scan"),
    "warning": N_("Warning"),
    "missing_card": N_("Short deck"),
    "sort_mode": N_("Sort mode left on"),
    "alarm": N_("Alarm: card not read"),
    "two_messages": N_("One bad card, two messages"),
    "read_again": N_("Failed read, then read again"),
    "garbled": N_("Garbled message"),
    "cut_short": N_("Message cut short"),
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
            title = _CARD_TITLES[name]
            yield Fault(f"cards.{name}", title, "cards", moments, partial(_of_card_source, source, name))
        yield Fault("cards.wrong_seats", N_("Two hands change seats"), "cards", ("dealing",), _swap_hands)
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
    "unplug": (N_("Unplugged"), _unplug),
    "reboot": (N_("Reboot"), _reboot),
    "wrong_mode": (N_("Not in host mode"), _leave_host_mode),
    "broken_antenna": (N_("Broken antenna"), _break_antenna),
    "rf_warning": (N_("Detuned antenna"), _detune_antenna),
    "hand": (N_("A hand over a spot"), _cover),
    "missed_read": (N_("Missed chips"), partial(_burst, "missed_read")),
    "cross_read": (N_("Cross-reads"), partial(_burst, "cross_read")),
    "partial_scan": (N_("Partial scans"), partial(_burst, "partial_scan")),
    "air_error": (N_("Errors on the air"), partial(_burst, "air_error")),
    "failed_selection": (N_("The multiplexer sticks"), partial(_burst, "failed_selection")),
    **{fault: (_LINE_TITLES[fault], partial(_on_the_line, fault)) for fault in LINE_FAULTS},
}
