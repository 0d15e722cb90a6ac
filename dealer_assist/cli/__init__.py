"""The `dealer-assist` command."""

import atexit
import gc
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

_OBJECTS_AT_START = 150_000


def main() -> None:
    _start_quickly()
    from dealer_assist.core.errors import ExplainedError

    try:
        _run(sys.argv[1:])
    except ExplainedError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except UnicodeEncodeError as error:
        if error.reason != "surrogates not allowed":  # Which is how Python holds an argument's odd bytes.
            raise
        print("What was typed is not UTF-8. Check the terminal's encoding.", file=sys.stderr)
        sys.exit(2)


def _run(arguments: list[str]) -> None:
    match arguments:
        # A script may call this for each round, and Typer takes as long to load as all the rest.
        case ["settle", "--json"]:
            _settle_at_once("-")
        case ["settle", "--json", file] | ["settle", file, "--json"] if not file.startswith("-"):
            _settle_at_once(file)
        case _:
            from dealer_assist.cli.app import app_for

            app_for(arguments)()


def _settle_at_once(file: str) -> NoReturn:
    # Even with plugins turned off, this would load importlib.metadata and much of email: a tenth of the time.
    _stand_in("pydantic.plugin._loader", get_plugins=tuple)
    from dealer_assist.cli.settling import settle_file

    try:
        settle_file(Path(file))
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(1)  # Whoever read the results has gone, so nothing more can be flushed.
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0)


def _stand_in(name: str, **known: object) -> None:
    """For a module, until more of it is needed than is `known`."""

    def load(attribute: str) -> object:
        if attribute.startswith("__"):
            raise AttributeError(attribute)
        if sys.modules.get(name) is module:
            del sys.modules[name]
        return getattr(import_module(name), attribute)

    module = ModuleType(name)
    vars(module).update(known, __getattr__=load)
    sys.modules.setdefault(name, module)


def _start_quickly() -> None:
    """A short command spends most of its time on imports, which make no garbage to look for."""
    usual = gc.get_threshold()
    if usual[0] >= _OBJECTS_AT_START:
        return

    def as_usual(phase: str, details: object) -> None:
        if gc.get_threshold()[0] == _OBJECTS_AT_START:  # Unless the command has chosen its own.
            gc.set_threshold(*usual)
        gc.callbacks.remove(as_usual)

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(as_usual)
    atexit.register(gc.freeze)
    # The search for plugins would read every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
