"""The `demo` command, as a process."""

import os
import re
import signal
import subprocess
import sys
import time

import httpx
import psutil
import pytest

from dealer_assist.app.serving import running
from dealer_assist.core.errors import InputError
from dealer_assist.games import default_rules
from dealer_assist.practice.demo import demo_table, demo_voice
from dealer_assist.practice.floor import demo_floor
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.table.format.people import Person
from tests.support.floors import eventually
from tests.support.practice import sitting

COMMAND = [sys.executable, "-c", "from dealer_assist.cli import main; main()"]
NO_DISPLAY = {
    name: value
    for name, value in os.environ.items()
    if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}


def run(*arguments):
    return subprocess.run([*COMMAND, *arguments], env=NO_DISPLAY, capture_output=True, text=True)


@pytest.fixture
def start(tmp_path):
    """On a journal with no day of play, which would take most of a test's time."""
    with sitting(tmp_path):
        pass
    started = []

    def start(*options):
        command = [*COMMAND, "demo", "--db", tmp_path / "demo.db", *options]
        started.append(psutil.Popen(command, stdout=subprocess.PIPE, text=True))
        told = ""
        while "Ctrl-C" not in told:
            line = started[-1].stdout.readline()
            assert line, told
            told += line
        return started[-1], told

    yield start
    for process in started:
        if process.poll() is None:
            process.terminate()
        process.communicate()


def windows_of(demo):
    for _ in range(600):
        children = demo.children()
        if len(children) == 2:
            return children
        time.sleep(0.1)
    raise AssertionError("the windows did not open")


def test_with_no_display_it_plays_in_the_terminal_and_says_why():
    done = run("demo", "--game", "Casino Hold'em", "--cards", "shoe")
    assert done.returncode == 0, done.stderr
    assert "no display" in done.stdout
    assert re.findall(r"Round (\d) · Casino Hold'em", done.stdout) == ["1", "2", "3"]


def test_an_unknown_game_is_named():
    done = run("demo", "--game", "baccarat")
    assert (done.returncode, "'baccarat' is not a game" in done.stderr) == (2, True)


def test_closing_a_window_ends_everything(start):
    demo, _ = start()
    first, second = windows_of(demo)
    first.terminate()
    assert demo.wait(60) == 0
    assert not second.is_running()


def test_without_windows_it_serves_the_accounts_that_it_shows_until_ctrl_c(start):
    demo, told = start("--no-windows")
    url = re.search(r"http://\S+", told)[0]
    for id, pin, role in (shown := re.findall(r"^(\w+) +(\d{4}) +(\w+)", told, re.M)):
        answer = httpx.post(f"{url}/api/sign-in", json={"id": id, "secret": pin}, trust_env=False, timeout=60)
        assert answer.json()["person"]["role"] == role
    assert {role for _, _, role in shown} == {"dealer", "supervisor", "manager", "auditor"}
    demo.send_signal(signal.SIGINT)
    assert demo.wait(60) == 0


def test_a_floor_holds_every_tables_rounds_and_gives_them_its_accounts(tmp_path):
    with (
        demo_floor(tmp_path, demo_voice("fr")) as floor,
        demo_table(tmp_path / "demo.db", "ultimate", floor=floor.link, past_rounds=0, all_bets=True) as table,
        running(table.service),
        floor.neighbour(2, seed=1, all_bets=True),
    ):
        floor.admit(table)
        assert table.service.staff.authenticate("supervisor", "3333").role == "supervisor"
        eventually(
            lambda: all(table.service.chips.chip(uid).value for uid in table.emulated.hands.bank.values)
        )

        def games():
            tiles = (tile for tile in floor.desk.tiles() if tile.view and not tile.behind)
            return {tile.table: (tile.view.game.name, tile.view.round > 30) for tile in tiles}

        eventually(lambda: games() == {"demo": ("ultimate", False), "demo-02": ("casino-holdem", True)})
        # It has played no round, so only its neighbour's stakes can have raised its meter.
        eventually(lambda: (table.service.view().meter.amount or 0) > 50_000_00)
        # The console and the other tables have the kiosk's language and indices.
        [neighbour] = (tile.view for tile in floor.desk.tiles() if tile.table == "demo-02")
        assert floor.desk.staff.voice == neighbour.table_voice == demo_voice("fr")
    assert run("verify", "--db", tmp_path / "floor.db").returncode == 0


def test_a_real_journal_never_gets_the_demo_accounts(tmp_path):
    journal = tmp_path / "table.db"
    with EmulatedTable(journal, default_rules("ultimate"), "hand", readers=False).service() as service:
        service.staff.add(Person(id="dealer", name="A Dealer", role="dealer"), "8642")
    before = journal.read_bytes()
    with pytest.raises(InputError, match="not made by the demo"), demo_table(journal, "ultimate"):
        pass
    assert journal.read_bytes() == before


def test_a_kept_journal_goes_on_from_a_round_that_was_left(tmp_path):
    with sitting(tmp_path) as at:
        at.press("go-on")
        at.wait(lambda: at.kiosk.phase == "deciding")
    with sitting(tmp_path, "casino-holdem", "shoe") as at:
        assert (at.ended.status, at.view.round, at.view.game.name) == ("void", 2, "casino-holdem")
        assert at.finish().status == "settled"


def test_the_day_of_play_lies_in_the_past_and_verifies(tmp_path):
    with demo_table(tmp_path / "demo.db", "ultimate", past_rounds=40, seed=2) as table:
        view = table.service.view()
        with table.service.store.reading() as db:
            (latest_ms,) = db.execute("SELECT max(at_ms) FROM journal").fetchone()
    assert (view.round, view.phase, view.dealer.id, view.alerts) == (41, "betting", "dealer", ())
    assert latest_ms <= time.time() * 1000
    assert run("verify", "--db", tmp_path / "demo.db").returncode == 0
