"""`players`: names, cards and bars."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from dealer_assist.cli.client import Call, ConfigFile, StaffId, signed_in
from dealer_assist.cli.lists import Ignored, Sheet, show_notes
from dealer_assist.cli.reach import show_lacks, tell_reach
from dealer_assist.core.errors import InputError

app = typer.Typer(help="Keep the players' names, cards and bars.", no_args_is_help=True)

_Number = Annotated[str, typer.Argument(help="The player's number, or that of one of their cards.")]
_Reason = Annotated[str, typer.Option(prompt=True, help="Kept beside the name, and erased with it.")]
_REACH = "/api/players/reach"
_REQUEST_BYTES = 200_000


@app.command()
def add(
    number: Annotated[str, typer.Argument(help="Up to 20 digits and letters.")],
    config: ConfigFile,
    staff_id: StaffId,
    name: Annotated[str, typer.Argument(help="Left out, it stays as it is.")] = "",
    cards: Annotated[
        list[str] | None,
        typer.Option("--card", help="What a card reads as, if not as the number. May be repeated."),
    ] = None,
    replace_cards: Annotated[
        bool, typer.Option("--replace-cards", help="Take back the cards that are not given.")
    ] = False,
) -> None:
    """Add a player, or change their name or cards."""
    player = {
        "number": _parsed(number),
        "name": name,
        "cards": cards or [],
        "only_these_cards": replace_cards,
    }
    with signed_in(config, staff_id) as call:
        done = call("POST", "/api/players", {"players": [player], "from_list": False})
        what = "added" if done["new"] else "changed" if done["changed"] else "known already"
        print(f"Player {player['number']} is {what}.", flush=True)
        tell_reach(call, _REACH)


@app.command("list")
def list_players(
    config: ConfigFile,
    staff_id: StaffId,
    words: Annotated[str, typer.Option("--find", help="Parts of a number or a name.")] = "",
    barred: Annotated[bool, typer.Option("--barred", help="Only the barred and self-excluded.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="A line for each, for programs.")] = False,
) -> None:
    """List the players. An auditor gets no names or reasons."""
    from rich.console import Console
    from rich.table import Table

    table = Table("Number", "Name", "Cards", "Status", "Reason")
    with signed_in(config, staff_id) as call:
        for player in _found(call, words, barred):
            if as_json:
                print(json.dumps(player))
            else:
                name = "(erased)" if player["erased"] else player["name"]
                reason = player["reason"] if player["bar"] else ""
                table.add_row(player["number"], name, " ".join(player["cards"]), _status(player), reason)
        if not as_json:
            Console(markup=False, emoji=False).print(table)
            show_lacks(call("GET", _REACH))


@app.command("import")
def import_players(
    file: Annotated[Path, typer.Argument(help="A CSV or .xlsx file with the columns number and name.")],
    config: ConfigFile,
    staff_id: StaffId,
    check: Annotated[
        bool, typer.Option("--check", help="Only read the list, and say what it holds.")
    ] = False,
    sheet: Sheet = None,
    ignored: Ignored = None,
) -> None:
    """Add or change the players of a list. It lifts no bar, and doing it again does no harm."""
    from dealer_assist.files.spreadsheets import Choices
    from dealer_assist.registries.player_lists import read_players

    players, notes = read_players(file, Choices(sheet, ignored or ()))
    show_notes(notes, ask=not check)
    if check:
        cards, bars = sum(len(each.cards) for each in players), sum(bool(each.bar) for each in players)
        print(f"Players: {len(players):,}. Further cards: {cards:,}. Bars: {bars:,}. Nothing was done.")
        return
    rows = [each._asdict() | {"until": each.until and str(each.until)} for each in players]
    counts, sent = Counter[str](), 0
    with signed_in(config, staff_id) as call:
        for batch in _batches(rows):
            try:
                counts.update(call("POST", "/api/players", {"players": batch}))
            except InputError as error:
                before = [f"The first {sent:,} players were imported. Run it again once this is mended."]
                raise InputError(str(error), *before * bool(sent)) from None
            sent += len(batch)
        known = sent - counts["new"] - counts["changed"]
        print(f"New: {counts['new']:,}. Changed: {counts['changed']:,}. Known already: {known:,}.")
        if counts["erased"]:
            print(
                f"Names that were erased, and so left out: {counts['erased']:,}. Erase them in the list too."
            )
        tell_reach(call, _REACH)


@app.command()
def bar(
    number: _Number,
    config: ConfigFile,
    staff_id: StaffId,
    reason: _Reason,
    self_excluded: Annotated[bool, typer.Option("--self-excluded", help="At their own wish.")] = False,
    until: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The last gaming day. By default none.")
    ] = None,
) -> None:
    """Bar a player. Their card or number then alerts the pit, and nothing shows at the table."""
    path = f"/api/players/{_parsed(number)}/bar"
    body = {"bar": "self_excluded" if self_excluded else "barred", "until": until and str(until.date())}
    with signed_in(config, staff_id) as call:
        player = call("POST", path, body | {"reason": reason})
        nameless = "" if player["name"] else " The registry has no name for that number."
        print(f"Player {player['number']} is {_status(player)}.{nameless}", flush=True)
        tell_reach(call, _REACH)


@app.command()
def lift(number: _Number, config: ConfigFile, manager: StaffId, reason: _Reason) -> None:
    """Lift a bar or a self-exclusion. It takes a manager."""
    path = f"/api/players/{_parsed(number)}/lift"
    with signed_in(config, manager) as call:
        print(f"Player {call('POST', path, {'reason': reason})['number']} may play again.", flush=True)
        tell_reach(call, _REACH)


@app.command()
def erase(number: _Number, config: ConfigFile, manager: StaffId) -> None:
    """Erase a player's name and reason for good. Their number keeps its rounds, cards and bar."""
    path = f"/api/players/{_parsed(number)}"
    with signed_in(config, manager) as call:
        wiped = call("POST", f"{path}/erase")["wiped"]
        player = call("GET", path)
        print(
            f"The name of player {player['number']} is erased. Older backups keep it until they are removed."
        )
        if player["bar"]:
            print(f"The number stays {_status(player)}.")
        if not wiped:
            print("Somebody is reading the journal. The service wipes its -wal file once they have finished.")
        tell_reach(call, _REACH)


def _parsed(number: str) -> str:
    from dealer_assist.registries.players import parse_number

    return parse_number(number)


def _found(call: Call, words: str, barred: bool) -> Iterator[dict[str, Any]]:
    after = ""
    while found := call("POST", "/api/players/find", {"words": words, "barred": barred, "after": after}):
        yield from found
        after = found[-1]["number"]


def _batches(rows: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    from dealer_assist.registries.players import BATCH_PLAYERS

    batch, size = list[dict[str, Any]](), 0
    for row in rows:
        if len(batch) == BATCH_PLAYERS or size > _REQUEST_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(row)
        size += len(json.dumps(row))
    yield batch


def _status(player: dict[str, Any]) -> str:
    until = f" until {player['until']}" if player["until"] else ""
    return f"{(player['bar'] or '').replace('_', '-')}{until}"
