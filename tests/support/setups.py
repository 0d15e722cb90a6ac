"""`setup` and `doctor` as a technician runs them."""

from tests.support.commands import json_lines, run

MANAGER, PINS = ("--manager", "m1", "--manager-name", "Ada"), "2468\n2468\n"


def set_up(config, *flags, role="table"):
    """Without questions."""
    return run("setup", role, "--config", config, "--yes", *MANAGER, *flags, stdin=PINS)


def answer(config, *answers):
    return run("setup", "table", "--config", config, stdin="".join(f"{each}\n" for each in answers))


def faults(*arguments):
    done = run("doctor", "--json", *arguments)
    found = [finding for finding in json_lines(done.stdout) if not finding["ok"]]
    assert done.returncode == bool(found), done.stderr
    assert all(finding["remedy"] for finding in found)
    return {finding["check"]: f"{finding['text']} {finding['remedy']}" for finding in found}
