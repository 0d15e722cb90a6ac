"""A huge file of rubbish is refused at its first faults, and not built up in memory."""

import tracemalloc

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.registries.chip_lists import read_chips
from tests.support.commands import run

SIZE = 6_000_000


def flood(path, start, piece, end=""):
    path.write_text(start + piece * (SIZE // len(piece)) + end)
    return path


@pytest.fixture
def in_little_memory():
    run("settle", stdin="{}")  # Its imports do not count.
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 80_000_000  # Most of it is the buffer for the longest file that is allowed.


@pytest.mark.parametrize(
    ("start", "piece", "end", "message"),
    [
        ("", "{}", "", "stopped after 50 faults"),
        ("[", "{},", "{}]", "stopped after 50 faults"),
        ("[\n", "{},\n", "{}]", "stopped after 50 faults"),
        ('{"seats": [', "{},", "{}]}", "line 1: is longer than 256,000 characters"),
        ('{"note": "', "x", '"}', "line 1: is longer than 256,000 characters"),
    ],
)
def test_rounds(tmp_path, in_little_memory, start, piece, end, message):
    done = run("settle", flood(tmp_path / "rounds.json", start, piece, end))
    assert (done.returncode, message in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("piece", "message"),
    [("a,b\n", "stopped after 10,000 faults"), (",", "line 2: is longer than"), ("\n", "has more than")],
)
def test_chips(tmp_path, in_little_memory, piece, message):
    with pytest.raises(InputError, match=message):
        read_chips(flood(tmp_path / "chips.csv", "uid,value\n", piece))
