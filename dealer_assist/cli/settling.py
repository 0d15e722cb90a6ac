"""The work of `settle`, apart from its flags."""

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import ENCODING, json_values, reading
from dealer_assist.files.rounds import RulesLookUp, settle_round
from dealer_assist.files.rules import load_rules
from dealer_assist.view.records import result_document

_MAX_FAULTS = 50


def settle_file(
    file: Path | None, rules: Sequence[str] = (), db: Path | None = None, as_json: bool = True
) -> None:
    given = [load_rules(name) for name in rules]
    piped = file is None or str(file) == "-"
    with ExitStack() as stack:
        look_up: RulesLookUp | None = None
        if db:
            from functools import cache, partial

            from dealer_assist.journal.database import open_for_reading
            from dealer_assist.journal.lookups import rules_named

            look_up = cache(partial(rules_named, stack.enter_context(open_for_reading(db))))
        stack.enter_context(reading("standard input" if piped else file))
        source = sys.stdin.fileno() if piped else str(file)
        lines = stack.enter_context(open(source, encoding=ENCODING, closefd=not piped))

        faults: list[str] = []
        place = None
        for place, document in json_values(lines):
            try:
                if isinstance(document, InputError):
                    raise document
                settled = settle_round(document, given, look_up)
            except InputError as error:
                faults += error.within(place).faults
                if len(faults) >= _MAX_FAULTS:
                    raise InputError(*faults[:_MAX_FAULTS], f"stopped after {_MAX_FAULTS} faults") from None
                continue
            # After a fault only faults are told, so that no result stands in the place of another round's.
            if settled is None or faults:
                continue
            if as_json:
                print(json.dumps(result_document(settled.result)), flush=piped)
            else:
                from dealer_assist.cli.result_tables import print_result

                print_result(place, settled)
        if faults:
            raise InputError(*faults)
        if place is None:
            print("The input holds no round.", file=sys.stderr)
