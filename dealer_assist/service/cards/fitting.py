"""For the technician: checking a card source, and learning a barcoded deck. The service must be stopped."""

from collections.abc import Callable, Iterator
from contextlib import closing

from dealer_assist.poker import Card
from dealer_assist.service.cards.config import CardsConfig
from dealer_assist.service.cards.device import fault_of
from dealer_assist.service.checks import Finding
from dealer_assist.service.devices import Surroundings
from dealer_assist.wording.devices import fault_words
from drivers.cards.scanner.codec import Scan
from drivers.cards.scanner.driver import ScannerDriver
from drivers.errors import LinkError

LISTEN_S = 0.25
# As a deck comes out of its box.
BOX_ORDER: tuple[Card, ...] = tuple(rank + suit for suit in "shcd" for rank in "A23456789TJQK")

_CHECK_LINE = "Check the cable, the power and the baud rate. Two DTE ends need a null-modem cable."


def check_cards(config: CardsConfig, surroundings: Surroundings) -> Iterator[Finding]:
    """Nothing is acknowledged, so a shuffler keeps its packets for the round that waits for them."""
    if config.source == "hand":
        yield Finding("Cards", True, "Entered by hand.")
        return
    name = config.name
    with closing(config.driver(surroundings.clock_for(name), surroundings.usb_backend)) as source:
        try:
            while not (source.ready or source.fault or source.identity):
                source.poll(LISTEN_S)
        except LinkError as error:
            yield Finding(name, False, str(error), error.remedy)
            return
        if source.fault:
            problem, remedy = fault_words(name, fault_of(source.fault))
            remedies = {
                "silent": _CHECK_LINE,
                "wrong_machine": "Check its cable, or correct cards.serial_number.",
                "wrong_version": "Set the machine or its bridge to version 1.",
            }
            text = f"{source.identity}. {problem}" if source.identity else problem
            yield Finding(name, False, text, remedies.get(source.fault, remedy))
        elif source.identity:
            yield Finding(name, True, f"{source.identity}.")
        else:
            yield Finding(
                name, True, "Its link opens. It cannot be asked anything: run `dealer-assist deck try`."
            )


def learn_deck(
    scanner: ScannerDriver, ask_for: Callable[[Card], None], already_known: Callable[[Card], None]
) -> dict[str, Card]:
    """Asks for each card in `BOX_ORDER`, and waits for a new code. Raises `LinkError`."""
    barcodes: dict[str, Card] = {}
    codes, last = _codes(scanner), None
    for card in BOX_ORDER:
        ask_for(card)
        while (code := next(codes)) in barcodes:
            if code != last:  # Not a card that lingers in the beam.
                already_known(barcodes[code])
            last = code
        barcodes[code], last = card, code
    return barcodes


def _codes(scanner: ScannerDriver) -> Iterator[str]:
    while True:
        for message in scanner.listen(LISTEN_S):
            if isinstance(message, Scan) and (code := message.code.strip()) and code.isprintable():
                yield code
