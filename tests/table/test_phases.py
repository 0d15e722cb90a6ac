"""The table of phases is what the engine does, and the manual's diagram is that table."""

from pathlib import Path
from typing import get_args

from dealer_assist.table import commands as c
from dealer_assist.table.apply import apply
from dealer_assist.table.phases import PHASES, Phase
from dealer_assist.table.state import Table
from tests.support.journals import entries_of, play
from tests.support.tables import Engine


def diagram():
    rows = ((phase, PHASES[phase]) for phase in get_args(Phase))
    lines = (
        f"    {phase} --> {after}: {cause}\n" for phase, row in rows for after, cause in row.leads_to.items()
    )
    return f"```mermaid\nstateDiagram-v2\n{''.join(lines)}```"


def moves_in(events):
    table = Table()
    for event in events:
        before, table = table, apply(table, event)
        if before.phase != table.phase:
            yield before.phase, table.phase


def test_the_manual_shows_the_table():
    assert diagram() in (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(
        encoding="utf-8"
    ), diagram()


def test_undisturbed_rounds_make_exactly_the_tables_moves(tmp_path):
    held = Engine()
    held.do(c.Tap())
    held.scan()
    seen = set(moves_in(held.events))
    for game in ("ultimate", "casino-holdem"):
        for source in ("shuffler", "shoe", "hand"):
            path = play(
                tmp_path / f"{game}{source}.db", 2, rules={"game": game}, mishaps=0, card_source=source
            )
            seen.update(moves_in(entry.event() for entry in entries_of(path)))
    assert seen == {(phase, after) for phase, row in PHASES.items() for after in row.leads_to}
