"""`antennas`: which multiplexer output lies under which spot."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dealer_assist.cli.client import ConfigFile
from dealer_assist.core.errors import InputError, faults_of

if TYPE_CHECKING:
    from dealer_assist.service.chips import ReaderConfig
    from dealer_assist.service.chips.fitting import AntennaFinder, Fitted

    _Mapped = dict[Fitted, tuple[int, str]]  # The seat and spot above each antenna.

_SPOTS = {"ante": "Ante", "blind": "Blind", "side": "side bet", "play": "Play or Call"}


def antennas(
    config: ConfigFile,
    seats: Annotated[int, typer.Option(min=1, max=7, help="How many seats the table has.")] = 7,
    blind: Annotated[bool, typer.Option(help="Casino Hold'em alone needs no Blind antennas.")] = True,
    side: Annotated[bool, typer.Option(help="A game without a side bet needs no antenna for it.")] = True,
    spot: Annotated[
        list[str] | None, typer.Option(help="A further side bet's spot. May be repeated.")
    ] = None,
) -> None:
    """Move one chip from spot to spot as asked, and get the config's readers. Stop the service first."""
    readers = _readers_in(config)
    wanted = dict.fromkeys((*_SPOTS, *(spot or ())), True) | {"blind": blind, "side": side}
    names = [name for name in wanted if wanted[name]]
    with finding_antennas(readers) as finder:
        if len(finder.antennas) < (needed := seats * len(names)):
            _say(f"{needed} antennas are needed. Check their cables, or give --seats or --no-blind.")
            raise typer.Exit(1)
        mapped = map_spots(finder, seats, names)
    _say(f"Put these in place of the readers in {config}:\n")
    typer.echo(sections(readers, mapped))


@contextmanager
def finding_antennas(readers: Sequence["ReaderConfig"], usb_backend: Any = None) -> Iterator["AntennaFinder"]:
    from dealer_assist.service.chips.config import output_text
    from dealer_assist.service.chips.fitting import AntennaFinder
    from drivers.clock import RealClock

    with ExitStack() as opened:
        finder = AntennaFinder(
            {r.name: opened.enter_context(closing(r.driver(RealClock(), usb_backend))) for r in readers}
        )
        for reader in readers:
            outputs = [output_text(antenna) for name, antenna in finder.antennas if name == reader.name]
            _say(f"{reader.name} has antennas on outputs: {', '.join(outputs) or 'none'}")
        yield finder


def map_spots(finder: "AntennaFinder", seats: int, names: Collection[str]) -> "_Mapped":
    """Asks for the chip on each spot in turn."""
    from dealer_assist.service.chips.config import output_text

    if finder.with_chips():
        _say("Take all chips off the table.")
        while finder.with_chips():
            pass
    _say("Seat 1 is at the dealer's far left.")
    mapped: _Mapped = {}
    in_order = [name for name in dict.fromkeys((*_SPOTS, *names)) if name in names]
    for seat, name in product(range(1, seats + 1), in_order):
        _say(f"Put the chip on seat {seat}, {_SPOTS.get(name, name)}.")
        found = _await_chip(finder, mapped)
        mapped[found] = seat, name
        _say(f"  {found[0]}, output {output_text(found[1])}")
    return mapped


def sections(readers: Iterable["ReaderConfig"], mapped: "_Mapped") -> str:
    """As TOML."""
    return "\n\n".join("\n".join(_section(reader, mapped)) for reader in readers)


def _readers_in(path: Path) -> list["ReaderConfig"]:
    """The rest of the file need not be right yet, and any seats in it are replaced."""
    from pydantic import TypeAdapter, ValidationError

    from dealer_assist.core.keywords import plain_keys
    from dealer_assist.files.documents import read_toml
    from dealer_assist.service.chips import ReaderConfig

    try:
        readers = TypeAdapter(list[ReaderConfig]).validate_python(
            plain_keys(read_toml(path), []).get("readers", [])
        )
    except ValidationError as error:
        raise InputError(*faults_of(error, ["readers"])).within(path) from None
    if len({reader.name for reader in readers}) < max(len(readers), 1):
        raise InputError(
            f"{path}: readers: each needs a [[readers]] section with its own name, and port or usb"
        )
    return readers


def _await_chip(finder: "AntennaFinder", mapped: Collection["Fitted"]) -> "Fitted":
    seen: list[Fitted] = []
    while True:
        before, seen = seen, finder.with_chips()
        # Twice running, so that a spot which the chip only passes over is not taken.
        if seen == before and len(seen) == 1 and seen[0] not in mapped:
            return seen[0]
        if seen != before and len(seen) > 1:
            _say("  Several antennas see a chip. Use one chip, in the middle of the spot.")


def _section(reader: "ReaderConfig", mapped: "_Mapped") -> Iterator[str]:
    from dealer_assist.service.chips.config import output_text

    yield "[[readers]]"
    yield f"name = {json.dumps(reader.name, ensure_ascii=False)}"
    if reader.usb:
        given = reader.usb.model_dump(exclude_defaults=True).items()
        ids = (f"{key} = {hex(id) if isinstance(id, int) else json.dumps(id)}" for key, id in given)
        yield f"usb = {{ {', '.join(ids)} }}"
    else:
        yield f"port = {json.dumps(reader.port, ensure_ascii=False)}"
    if reader.baud:
        yield f"baud = {reader.baud}"
    seats: dict[int, list[str]] = {}
    for (name, antenna), (seat, spot) in mapped.items():
        if name == reader.name:
            seats.setdefault(seat, []).append(f"{spot} = {output_text(antenna)}")
    yield from (f"seats.{seat} = {{ {', '.join(spots)} }}" for seat, spots in seats.items())


def _say(text: str) -> None:
    """Standard output is for the result alone."""
    typer.echo(text, err=True)
