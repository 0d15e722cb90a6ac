"""`antennas`: which multiplexer output lies under which spot."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from dealer_assist.cli.client import ConfigFile
from dealer_assist.core.errors import InputError, faults_of

if TYPE_CHECKING:
    from dealer_assist.games.game import Game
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
        list[str] | None,
        typer.Option(
            help="A further side bet's spot, or NAME=OTHER for one on another's antenna. May be repeated."
        ),
    ] = None,
) -> None:
    """Move one chip from spot to spot as asked, and get the config's readers. Stop the service first."""
    readers, games = _readers_in(config), list(_games_in(config))
    given = dict(text.partition("=")[::2] for text in spot or ())
    shares = {name: other for name, other in given.items() if other}
    played = (name for game in games for name in game.bet_on)
    wanted = dict.fromkeys((*_SPOTS, *played, *given), True) | {"blind": blind, "side": side}
    names = [name for name in wanted if wanted[name] and name not in shares]
    for name, other in shares.items():
        if not (free := antennas_to_share(name, names, shares, games)):
            raise InputError(f"--spot: {name} needs an antenna of its own")
        if other not in free:
            raise InputError(f"--spot: {name} can share an antenna with {' or '.join(free)}")
    with finding_antennas(readers) as finder:
        if len(finder.antennas) < (needed := seats * len(names)):
            _say(f"{needed} antennas are needed. Check their cables, or give --seats or --no-blind.")
            raise typer.Exit(1)
        mapped = map_spots(finder, seats, names)
    _say(f"Put these in place of the readers in {config}:\n")
    typer.echo(sections(readers, mapped, shares))


def antennas_to_share(
    name: str, own: Iterable[str], shares: Mapping[str, str], games: Collection["Game"]
) -> list[str]:
    """Of the spots with their `own` antenna, those where no game has a bet beside this one."""
    from dealer_assist.service.chips.config import may_share

    def lying_on(spot: str) -> list[str]:
        return [spot, *(each for each in shares if shares[each] == spot and each != name)]

    return [spot for spot in own if all(may_share(name, each, games) for each in lying_on(spot))]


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


def sections(readers: Iterable["ReaderConfig"], mapped: "_Mapped", shares: Mapping[str, str]) -> str:
    """As TOML. `shares` gives the spot on whose antenna each further one lies."""
    return "\n\n".join("\n".join(_section(reader, mapped, shares)) for reader in readers)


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


def _games_in(path: Path) -> Iterator["Game"]:
    """Those whose rules can be read yet."""
    from dealer_assist.core.keywords import plain_keys
    from dealer_assist.files.documents import read_toml
    from dealer_assist.files.rules import load_rules

    given = plain_keys(read_toml(path), [])
    others = given.get("other_rules")
    for name in (given.get("rules"), *(others if isinstance(others, list) else ())):
        if isinstance(name, str):
            with suppress(InputError):
                yield load_rules(name, path.parent).definition


def _await_chip(finder: "AntennaFinder", mapped: Collection["Fitted"]) -> "Fitted":
    seen: list[Fitted] = []
    while True:
        before, seen = seen, finder.with_chips()
        # Twice running, so that a spot which the chip only passes over is not taken.
        if seen == before and len(seen) == 1 and seen[0] not in mapped:
            return seen[0]
        if seen != before and len(seen) > 1:
            _say("  Several antennas see a chip. Use one chip, in the middle of the spot.")


def _section(reader: "ReaderConfig", mapped: "_Mapped", shares: Mapping[str, str]) -> Iterator[str]:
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
            for each in (spot, *(further for further in shares if shares[further] == spot)):
                seats.setdefault(seat, []).append(f"{_key(each)} = {output_text(antenna)}")
    yield from (f"seats.{seat} = {{ {', '.join(spots)} }}" for seat, spots in seats.items())


def _key(spot: str) -> str:
    """TOML wants quotes round letters beyond ASCII."""
    return spot if spot.isascii() else json.dumps(spot, ensure_ascii=False)


def _say(text: str) -> None:
    """Standard output is for the result alone."""
    typer.echo(text, err=True)
