"""A table's card source and chip readers."""

from collections.abc import Sequence
from itertools import count
from typing import get_args

import tomlkit
from pydantic import TypeAdapter, ValidationError

from dealer_assist.cli.antennas import antennas_to_share, finding_antennas, map_spots, sections
from dealer_assist.cli.setup.questions import Questions, one_of
from dealer_assist.cli.setup.settings import offered
from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.files.rules import load_rules
from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.install.devices import ADAPTERS, Found, find_devices
from dealer_assist.install.draft import Draft
from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.chips import ReaderConfig
from dealer_assist.service.chips.config import yet_to_map
from dealer_assist.service.devices import Surroundings
from dealer_assist.table.settings import CardSourceKind
from dealer_assist.wording.formats import printable
from drivers.emulation.felt import USUAL_SPOTS

_USB, _OWN = "usb", "own"


def fit(
    draft: Draft,
    questions: Questions,
    source: str | None,
    cards_port: str | None,
    ports: list[str],
    seats: int | None,
) -> None:
    try:
        badges = BadgesConfig.model_validate(draft.get("badges")) if draft.get("badges") else None
    except ValidationError as error:
        raise InputError(*faults_of(error, ["badges"])).within(draft.site.config) from None
    try:
        known = TypeAdapter(list[ReaderConfig]).validate_python(draft.get("readers", []))
    except ValidationError as error:
        raise InputError(*faults_of(error, ["readers"])).within(draft.site.config) from None
    around = Surroundings()
    with draft.site.as_service():
        print("Looking for devices.", flush=True)
        found = find_devices(ports, known, around, badges)
        readers = _named(found.readers, known)
        _tell(found, readers)
        _choose_cards(draft, questions, found, source, cards_port)
        _map_antennas(draft, questions, readers, known, seats, around)


def _tell(found: Found, readers: Sequence[ReaderConfig]) -> None:
    lines = [f"A shuffler at {port}" for port in found.shufflers]
    lines += (f"A scanner on USB, serial number {each.serial_number}" for each in found.scanners)
    lines += (f"{each.name} at {each.port or 'USB'}" for each in readers)
    lines += (f"No answer at {port}, as from a shoe or a serial scanner" for port in found.silent)
    for line in [*lines, *found.problems] or ["None"]:
        print(f"  {printable(line)}")


def _named(found: Sequence[ReaderConfig], known: Sequence[ReaderConfig]) -> list[ReaderConfig]:
    """Those of the config stay as they are there."""
    free = (name for number in count(1) if (name := f"Reader {number}") not in {each.name for each in known})
    return [
        next((each for each in known if _is_same(each, reader)), None)
        or reader.model_copy(update={"name": next(free)})
        for reader in found
    ]


def _is_same(known: ReaderConfig, found: ReaderConfig) -> bool:
    if known.usb and found.usb:
        return known.usb.serial_number == found.usb.serial_number
    return known.port == found.port


def _choose_cards(
    draft: Draft, questions: Questions, found: Found, source: str | None, port: str | None
) -> None:
    current = str(draft.get("cards.source", "hand")).lower()
    usual = current
    if current == "hand" and (draft.is_new or not questions.silent):
        usual = "shuffler" if found.shufflers else "scanner" if found.scanners else "hand"
    kinds = get_args(CardSourceKind)
    source = questions.ask(f"Cards come from ({', '.join(kinds)})", one_of(kinds), usual, "--cards", source)
    if source != current:
        draft.replace("cards", "" if source == "hand" else tomlkit.dumps({"cards": {"source": source}}))
    if source == "hand":
        if port:
            raise InputError("--cards-port: give --cards too")
        return

    places = found.shufflers if source == "shuffler" else found.silent
    if source == "scanner" and found.scanners:
        places = [_USB]
    kept = draft.get("cards.port", _USB) if source == current else None
    # A port that has gone gives way to the only one that it can be, once somebody has seen the question.
    usual_port = (
        places[0]
        if len(places) == 1 and not (kept and questions.silent) and _has_gone(kept, places)
        else kept
    )
    question = f"The {source}'s port" + f", or {_USB}" * (source == "scanner")
    port = questions.ask(question, str, usual_port, "--cards-port", port)
    on_usb = port.lower() == _USB
    for key in ("port", "baud") if on_usb else ("usb", "layout"):
        draft.set(f"cards.{key}", None)
    if not on_usb:
        draft.set("cards.port", port)
    if source != "shuffler":
        enrol = " For other barcodes than the default, see `deck enrol`." * (source == "scanner")
        print(f"Before the first round, compare a whole deck with `dealer-assist deck try`.{enrol}")


def _has_gone(port: str | None, places: Sequence[str]) -> bool:
    return port is None or (port.startswith(ADAPTERS) and port not in places)


def _lay_out(questions: Questions, games: Sequence[Game]) -> tuple[list[str], dict[str, str]]:
    """The spots with an antenna of their own, and for each other one the spot whose antenna it uses."""
    played = {spot: bet.label for game in games for spot, bet in game.bet_on.items()}
    own, shares = [spot for spot in played if spot in USUAL_SPOTS], dict[str, str]()
    for spot in (each for each in played if each not in USUAL_SPOTS):
        free = antennas_to_share(spot, own, shares, games)
        question = f"The antenna for {printable(played[spot])} ({_OWN}, or that of {', '.join(free)})"
        if free and (other := questions.ask(question, one_of((_OWN, *free)), _OWN)) != _OWN:
            shares[spot] = other
        else:
            own.append(spot)
    return own, shares


def _map_antennas(
    draft: Draft,
    questions: Questions,
    readers: Sequence[ReaderConfig],
    known: Sequence[ReaderConfig],
    seats: int | None,
    around: Surroundings,
) -> None:
    games = [load_rules(name, draft.site.config.parent).definition for name in offered(draft)]
    for missing in (each for each in known if each not in readers):
        print(f"{printable(missing.name)} does not answer. A new mapping would leave it out.")
    if seats is None:
        is_due = any(each not in known for each in readers) or any(yet_to_map(known, games))
        if questions.silent and is_due:
            print("The antennas are not mapped. Run this again with --seats, and a chip in your hand.")
        if questions.silent or not (
            readers and questions.confirm("Map the antennas, with one chip?", is_due)
        ):
            return
    if seats != 0:
        spots, shares = _lay_out(questions, games)
        with finding_antennas(readers, around.usb_backend) as finder:
            most = min(len(finder.antennas) // len(spots), len(SEATS))

            def fitted(answer: str) -> int:
                if answer not in map(str, range(most + 1)):
                    cause = f"{len(finder.antennas)} antennas work, and a seat needs {len(spots)}"
                    raise InputError(f"{cause}: give 0 to {most}")
                return int(answer)

            seats = questions.ask("Seats, or 0 for bets by hand", fitted, most, "--seats", seats)
            if seats:
                mapped = map_spots(finder, seats, spots)
                used = [each for each in readers if any(name == each.name for name, _ in mapped)]
                draft.replace("readers", sections(used, mapped, shares))
                print("Enrol the chips before the first round: see `dealer-assist chips --help`.")
                return
    draft.set("readers", None)
