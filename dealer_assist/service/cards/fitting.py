"""For the technician: checking a card source, and learning a barcoded deck. The service must be stopped."""

import math
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from dealer_assist.games.game import Game
from dealer_assist.poker import Card
from dealer_assist.service.cards.config import CardsConfig
from dealer_assist.service.cards.device import fault_of
from dealer_assist.service.cards.readings import packets_of
from dealer_assist.service.checks import Finding
from dealer_assist.service.devices import Surroundings
from dealer_assist.wording.devices import fault_words
from drivers.cards import source as reports
from drivers.cards.one_way import OneWayDriver
from drivers.cards.scanner.barcodes import codes_that_need_an_ending
from drivers.cards.scanner.codec import NoScan, Scan
from drivers.cards.scanner.driver import ScannerDriver
from drivers.cards.shuffler.codec import USUAL_PACKETS
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.errors import LinkError

_Heard = TypeVar("_Heard")

LISTEN_S = 0.25
SILENCE_S = 10.0
# As a deck comes out of its box.
BOX_ORDER: tuple[Card, ...] = tuple(rank + suit for suit in "shcd" for rank in "A23456789TJQK")

_GARBLED = "Garbled: check the cable and the baud rate."
_CHECK_LINE = "Check the cable, the power and the baud rate. Two DTE ends need a null-modem cable."


def check_cards(
    config: CardsConfig, surroundings: Surroundings, games: Collection[Game] = ()
) -> Iterator[Finding]:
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
            titles = dict.fromkeys(game.title for game in games if packets_of(game) != USUAL_PACKETS)
            if titles and isinstance(source, ShufflerDriver) and not source.can_be_set:
                text = f"It cannot be told the packets of {' or '.join(titles)}."
                yield Finding(
                    name, True, text, "Set them on its own panel at each change of game, or update it."
                )
        else:
            yield Finding(
                name, True, "Its link opens. It cannot be asked anything: run `dealer-assist deck try`."
            )


def learn_deck(
    scanner: ScannerDriver,
    ask_for: Callable[[Card], None],
    already_known: Callable[[Card], None],
    warn: Callable[[str], None],
) -> dict[str, Card]:
    """Asks for each card in `BOX_ORDER`, and waits for a new code. Raises `LinkError`."""
    barcodes: dict[str, Card] = {}
    scans, last = _scans(scanner, warn), None
    for card in BOX_ORDER:
        ask_for(card)
        while (scan := next(scans)).code in barcodes:
            if scan.code != last:  # Not a card that lingers in the beam.
                already_known(barcodes[scan.code])
            last = scan.code
        barcodes[scan.code], last = card, scan.code
    if not scan.ended and codes_that_need_an_ending(barcodes):
        warn("Some codes of this deck begin with others, and the scanner ends none. Set its suffix to CR.")
    return barcodes


def try_cards(source: OneWayDriver[Any], warn: Callable[[str], None]) -> Iterator[Card]:
    """Each card as it is read, without end. Raises `LinkError`."""
    for report in _awaited(source.poll, warn):
        if isinstance(report, reports.Card):
            yield report.card
        elif isinstance(report, reports.Unread):
            warn(f"Not read: a failed read, an alarm, or a code of another deck.\n{_shown(source.heard)}")
        elif isinstance(source, ScannerDriver) and _is_text(source.heard.decode("latin-1")):
            problem = "Not read: this has no ending, and is not surely one code of the deck."
            warn(f"{problem} Enrol the deck, or set the scanner's suffix to CR.\n{_shown(source.heard)}")
        else:
            warn(f"{_GARBLED}\n{_shown(source.heard)}")


def _scans(scanner: ScannerDriver, warn: Callable[[str], None]) -> Iterator[Scan]:
    for message in _awaited(scanner.listen, warn):
        if isinstance(message, Scan) and _is_text(code := message.code.strip()):
            yield replace(message, code=code)
        elif not isinstance(message, NoScan):
            warn(f"{_GARBLED}\n{_shown(scanner.heard)}")


def _awaited(listen: Callable[[float], Sequence[_Heard]], warn: Callable[[str], None]) -> Iterator[_Heard]:
    """A device that is wired or set up wrongly looks idle, so a silence from the start is remarked on."""
    deadline_s = time.monotonic() + SILENCE_S
    while True:
        if heard := listen(LISTEN_S):
            deadline_s = math.inf
            yield from heard
        elif time.monotonic() >= deadline_s:
            deadline_s = math.inf
            warn(f"Nothing has come yet. If a card was read, check the device's mode. {_CHECK_LINE}")


def _is_text(code: str) -> bool:
    """A wrong baud rate makes letters with accents, too."""
    return bool(code) and code.isascii() and code.isprintable()


def _shown(data: bytes) -> str:
    text = "".join(chr(byte) if _is_text(chr(byte)) else "." for byte in data)
    return f"  Bytes: {data.hex(' ').upper()}\n  Text:  {text}"
