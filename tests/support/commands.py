"""Runs `dealer-assist` as a user does."""

import getpass
import json
import logging
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import rich

from dealer_assist.cli import main

PROGRAM = (sys.executable, "-c", "from dealer_assist.cli import main; main()")


def run(*arguments, stdin=""):
    """In this process, with real files for its streams."""
    with ExitStack() as stack:
        folder, patch = (
            Path(stack.enter_context(TemporaryDirectory())),
            stack.enter_context(pytest.MonkeyPatch.context()),
        )
        (folder / "stdin").write_text(stdin, encoding="utf-8")
        for name, mode in (("stdin", "r"), ("stdout", "a"), ("stderr", "a")):
            patch.setattr(
                sys, name, stack.enter_context((folder / name).open(mode, buffering=1, encoding="utf-8"))
            )
        patch.setattr(sys, "argv", ["dealer-assist", *map(str, arguments)])
        patch.setattr(getpass, "getpass", lambda prompt: input())  # Even where there is a terminal.
        patch.setattr(logging.root, "handlers", [])  # Warnings go to standard error, as they do for a user.
        stack.callback(logging.disable, logging.NOTSET)
        rich.reconfigure()
        with pytest.raises(SystemExit) as ended:
            main()
        sys.stdout.flush()
        printed = [(folder / name).read_text(encoding="utf-8") for name in ("stdout", "stderr")]
    return subprocess.CompletedProcess(arguments, ended.value.code or 0, *printed)


def run_apart(*arguments, stdin=""):
    """In a process of its own, for a command that needs one or must not touch this one."""
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", timeout=300
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
