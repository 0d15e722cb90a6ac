"""`repair`."""

import time
from pathlib import Path
from typing import Annotated

import typer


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
    for keys, what in (
        (result.without_pin, "Disabled until a manager sets a new PIN"),
        (result.left_barred, "Left disabled or blocked, for a manager to decide"),
        (result.beyond_repair, "Too little is on the record to bring these back, so add them again"),
    ):
        if keys:
            print(printable(f"{what}: {', '.join(keys)}"))
    if result.without_pin or result.left_barred:
        print("If no manager is left, see: dealer-assist staff first-manager --help")
    print(f"The file as it was found is kept as {result.evidence}.")
    print("Now run verify: the repair went by the entries, and did not check them.")
