"""The `dealer-assist` command."""

import atexit
import gc
import os
import sys

_OBJECTS_AT_START = 150_000


def main() -> None:
    _start_quickly()
    from dealer_assist.cli.app import app_for
    from dealer_assist.core.errors import ExplainedError

    try:
        app_for(sys.argv[1:])()
    except ExplainedError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


def _start_quickly() -> None:
    """A short command spends most of its time on imports, which make no garbage to look for."""
    usual = gc.get_threshold()
    if usual[0] >= _OBJECTS_AT_START:
        return

    def as_usual(phase: str, details: object) -> None:
        gc.set_threshold(*usual)
        gc.callbacks.remove(as_usual)

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(as_usual)
    atexit.register(gc.freeze)
    # The search for plugins would read every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
