"""The display's window: on every scene, and on a real service that comes and goes."""

import os
import select
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from dealer_assist.app.serving import running
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from kiosk import link
from kiosk.display.window import DisplayWindow, following
from kiosk.stage.text import Text
from tests.support import displays
from tests.support.http import client
from tests.support.jackpots import jackpot_rules
from tests.support.kiosk import PATIENCE_MS, discard
from tests.support.layouts import display_faults
from tests.support.tables import DEALER, MANAGER, deal, hand_table_config, staff_and_open


@pytest.fixture(scope="module")
def scenes():
    return dict(displays.scenes())


@pytest.fixture
def window(qapp):
    clock = SimpleNamespace(seconds=0.0)
    window = DisplayWindow(now=lambda: clock.seconds)
    window.clock = clock
    yield window
    discard(window)


def at(window, seconds):
    window.clock.seconds = seconds
    window.refresh()
    return window.accessibleName()


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (1024, 768)])
def test_nothing_is_cut_short_or_lies_on_something_else(window, scenes, size):
    window.resize(*size)
    for name, view in scenes.items():
        window.show_view(view)
        for wait in (0, 30, 10):
            at(window, window.clock.seconds + wait)
            assert list(display_faults(window)) == [], name


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920)])
def test_seat_one_is_at_the_right_and_every_pay_table_has_its_turn(window, scenes, size):
    window.resize(*size)
    window.show_view(view := scenes["ultimate-deciding"])
    across = {mark.text: mark.rect.x for mark in window.marks if isinstance(mark, Text)}
    assert across["7"] < across["4"] < across["1"]
    told = " ".join(at(window, 10 * page) for page in range(len(view.game.pay_tables)))
    assert all(f"{table.label} | {table.lines[0][0]}" in told for table in view.game.pay_tables)


def test_a_jackpot_moves_then_makes_room_and_is_not_cheered_twice(window, scenes):
    window.show_view(scenes["jackpot"])
    assert at(window, 3).startswith("JACKPOT | Seat 4 · Royal flush")
    frame = window.grab().toImage()
    at(window, 3.5)
    assert window.grab().toImage() != frame
    at(window, 31)
    window.show_view(None)
    window.show_view(scenes["after"])
    assert "Seat 4: Royal flush · Jackpot 50,00" in window.accessibleName()
    assert "Limits" in window.accessibleName()


def test_it_follows_a_table_without_a_sign_in_and_forgets_all_when_that_is_gone(qtbot, window, tmp_path):
    def until(condition):
        qtbot.waitUntil(lambda: condition(window.accessibleName()), timeout=PATIENCE_MS)

    config = hand_table_config(tmp_path, card_source="shuffler")
    with TableService(replace(config, offers={"ultimate": jackpot_rules()})) as service:
        staff_and_open(service)
        with suppress(Refusal):  # Only rules that favour the player need it.
            service.command(c.ApproveRules(reason="Test"), author=DEALER, approver=MANAGER)
        with running(service) as url, client(url, None) as stranger:
            followed = following(url, window)
            until(lambda told: "50,000.00" in told and "Place your bets" in told)
            deal(service)
            with service.runner.lock:  # As during a dealer's step.
                assert stranger.get("/api/display").json()["in_play"]
            assert not stranger.post("/api/display", json={}).is_success
            service.command(c.Tap(), author=DEALER)
            until(lambda told: "Kd | 9c | 5s | face down" in told)
        until(lambda told: told == "Please ask the dealer")
    followed.close()


def test_a_table_that_falls_silent_leaves_no_meter(qtbot, window, scenes, monkeypatch):
    monkeypatch.setattr(link, "_SILENCE_MS", 300)
    with socket.create_server(("127.0.0.1", 0)) as server:
        followed = following(f"http://127.0.0.1:{server.getsockname()[1]}", window)
        qtbot.waitUntil(lambda: bool(select.select([server], [], [], 0)[0]), timeout=PATIENCE_MS)
        with server.accept()[0] as connection:
            event = scenes["ultimate-showdown"].model_dump_json()
            connection.sendall(f"HTTP/1.1 200 OK\r\n\r\ndata: {event}\n\n".encode())
            qtbot.waitUntil(lambda: "Showdown" in window.accessibleName(), timeout=PATIENCE_MS)
            qtbot.waitUntil(lambda: window.accessibleName() == "Please ask the dealer", timeout=PATIENCE_MS)
    followed.close()


def test_the_command_names_the_screens_that_there_are():
    command = [Path(sys.executable).with_name("dealer-assist"), "display", "--screen", "Lobby"]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, "there is no 'Lobby'. This computer has" in result.stderr) == (2, True)
