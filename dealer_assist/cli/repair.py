"""`repair`."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from dealer_assist.registries.repair import Repair

_MOST_NAMED = 50


def repair(path: Annotated[Path, typer.Option("--db", help="The journal file.")]) -> None:
    """Undo outside changes to the schema, accounts and chips, on the record. Stop the service first."""
    from dealer_assist.registries import repair as repairing
    from dealer_assist.wording.differences import difference_text
    from dealer_assist.wording.formats import counted, printable, sentence

    result = repairing.repair(path, time.time_ns() // 1_000_000)
    if result is None:
        print("The schema, the accounts and the chips are as the record has them. Nothing was changed.")
        return
    for difference in result.differences:
        print(printable(sentence(difference_text(difference))))
    count = counted(len(result.differences), "difference")
    print(f"Dealt with {count}. The pit has an alert, and everybody signs in again.")
    for line in left_to_do(result):
        print(printable(line))
    print(f"The file as it was found is kept as {result.evidence}.")
    print("Now run verify: the repair went by the entries, and did not check them.")


def left_to_do(result: "Repair") -> Iterator[str]:
    for keys, what in (
        (result.as_found, "Kept as found, since their entries may be lost. Check them"),
        (result.without_pin, "Disabled until a manager sets a new PIN"),
        (result.without_number, "Blocked, since their numbers are lost. Enrol these badges again"),
        (result.left_barred, "Left disabled or blocked, for a manager to decide"),
        (result.beyond_repair, "Too little is on the record to bring these back, so add them again"),
    ):
        if keys:
            yield f"{what}: {', '.join(keys[:_MOST_NAMED])}" + f", and {len(keys) - _MOST_NAMED:,} more" * (
                len(keys) > _MOST_NAMED
            )
    if result.without_pin or result.left_barred:
        yield "If no manager is left, see: dealer-assist staff first-manager --help"
