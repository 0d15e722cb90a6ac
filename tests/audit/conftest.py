import shutil

import pytest

from dealer_assist.journal.database import open_for_reading
from dealer_assist.table import commands as c
from tests.support.commands import json_lines, run
from tests.support.journals import command, correct, play


@pytest.fixture(scope="session")
def floor(tmp_path_factory):
    """Two tables over two gaming days, with both games, two currencies, a cap and a note. Read-only."""
    path = tmp_path_factory.mktemp("floor") / "floor.db"
    play(path, 70, "T1", controls={"supervisor_payout": 150})
    play(path, 20, "T1", {"game": "casino-holdem"}, card_source="shoe")
    play(path, 50, "T2", {"game": "ultimate", "payouts": {"cap": 60}}, close=False, seed=1, currency="USD")
    command(path, c.AddNote(round=3, text="Seat 2 asked about the kicker"))
    command(path, c.MarkReviewed(round=3))
    return path


@pytest.fixture
def db(floor):
    with open_for_reading(floor) as db:
        yield db


@pytest.fixture(scope="session")
def records(floor):
    return json_lines(run("export", "--db", floor).stdout)


@pytest.fixture(scope="session")
def _shift(tmp_path_factory):
    path = play(tmp_path_factory.mktemp("shift") / "shift.db", 3, close=False, mishaps=0)
    correct(path, 2)
    return play(path, 9)


@pytest.fixture
def journal(_shift, tmp_path):
    """One closed shift of a dozen rounds, to do anything to."""
    shutil.copytree(_shift.with_suffix(".keys"), tmp_path / "journal.keys")
    return shutil.copy(_shift, tmp_path / "journal.db")
