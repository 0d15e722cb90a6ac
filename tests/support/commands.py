"""Runs `dealer-assist` as a user does, in a process of its own."""

import json
import subprocess
import sys

PROGRAM = (sys.executable, "-c", "from dealer_assist.cli import main; main()")


def run(*arguments, stdin=""):
    done = subprocess.run(
        [*PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", timeout=300
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
