"""What holds for every card source."""

import itertools
import logging
import re
import sqlite3
from contextlib import ExitStack, contextmanager

import pytest

from dealer_assist.games import parse_rules
from dealer_assist.games.deal_plan import dealing_faults
from dealer_assist.journal.database import StorageError
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from drivers.clock import ManualClock
from drivers.emulation.ports import pty_port, socket_port
from drivers.emulation.wire import Wire
from tests.support.card_tables import SOURCES, fitted
from tests.support.refusals import refused

every_source = pytest.mark.parametrize("kind", SOURCES)

OWN = {"in_twos": "2.1 2.2 5.1 5.2 h.1 h.2", "one_at_a_time": "2.1 5.1 h.1 2.2 5.2 h.2"}
DEALINGS = [
    (kind, dealing)
    for kind in ("shuffler", "shoe", "serial scanner", "honeywell")
    for values in itertools.product(("auto", "first", "by_street"), OWN, (False, True), ("first", "last"))
    for dealing in [dict(zip(("board", "cards", "burn", "flop_end"), values, strict=True))]
    if not list(dealing_faults(parse_rules({"game": "ultimate", "dealing": dealing}), kind == "shuffler"))
    if dealing["flop_end"] == "first" or dealing["board"] == "first" or kind == "shuffler"
]


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
@pytest.mark.parametrize(("kind", "dealing"), DEALINGS, ids=str)
def test_every_dealing_order(fit, kind, dealing, game):
    table = fit(kind, game=game, **dealing)
    table.bet()
    assert table.play_on() == "paying"

    own = OWN[dealing["cards"]]
    if kind == "shuffler" or dealing["board"] == "first":
        order = ("b.1 b.2 b.3 b.4 b.5 " if dealing["flop_end"] == "first" else "b.5 b.4 b.3 b.2 b.1 ") + own
    else:
        order = own + (" - b.1 b.2 b.3 - b.4 b.5" if dealing["burn"] else " b.1 b.2 b.3 b.4 b.5")
    names = {"b": "board", "h": "house", "2": "seat2", "5": "seat5"}
    lying = zip(order.split(), table.felt.drawn, strict=True)
    assert table.table.round.cards == {names[at[0]] + at[1:]: card for at, card in lying if at != "-"}


@pytest.mark.parametrize(
    ("kind", "fault"), [(kind, fault) for kind in SOURCES for fault in fitted(kind, Wire())[0].faults]
)
def test_no_fault_settles_a_round_wrongly_and_the_next_round_is_clean(fit, kind, fault):
    table = fit(kind)
    for draws_before in (0, 1, 3):
        table.bet()
        table.draw(draws_before)
        table.hands.inject(fault)
        table.listen(0.6)
        table.hands.clear()
        if table.play_on() == "paying":
            table.settles_as_it_lies()
        else:
            assert table.table.round.trouble in ("jam", "missed_card")
            assert fault not in ("split", "late", "repeat", "drop", "deaf", "corrupt")
        table.next_round()
    table.bet()
    table.settles_as_it_lies()


@every_source
def test_an_unplug_blocks_the_deal_says_what_to_do_and_heals(fit, kind):
    table = fit(kind)
    table.wire.unplug()
    table.listen(1)
    health = table.device.health()
    assert (health.ok, health.problem) == (False, f"The {health.name.lower()} is not connected.")
    assert "cable" in health.remedy
    with refused(Refusal, "not ready"):
        table.bet()
    table.wire.replug()
    table.listen(1)
    assert table.device.health().ok
    table.bet()
    table.settles_as_it_lies()


@every_source
def test_a_round_goes_on_by_hand_without_the_device_and_leaves_nothing_for_the_next(fit, kind):
    table = fit(kind)
    table.bet()
    table.wire.unplug()
    table.listen(1)
    table.do(c.CardsByHand(), approved=True)
    table.settles_as_it_lies()
    table.next_round()
    assert not table.table.round.begun
    table.bet()
    table.settles_as_it_lies()


@every_source
def test_a_restart_after_the_last_card_changes_nothing(fit, kind):
    table = fit(kind, board="first")
    table.bet()
    table.draw(4 if kind == "shuffler" else 11)
    before = table.table.round
    with table.service_down():
        pass
    assert table.table.round == before
    table.settles_as_it_lies()


@contextmanager
def failing_commits(store, *, reach_disk):
    real = store.transaction

    @contextmanager
    def failing():
        with real() as db:
            yield db
            if not reach_disk:
                raise sqlite3.OperationalError("database or disk is full")
        raise StorageError("The disk failed.")

    store.transaction = failing
    yield
    del store.transaction


@every_source
@pytest.mark.parametrize("reach_disk", [False, True])
def test_a_card_that_could_not_be_stored_counts_once(fit, kind, reach_disk):
    table = fit(kind)
    table.bet()
    table.hands.draw()
    with failing_commits(table.service.store, reach_disk=reach_disk), pytest.raises(StorageError):
        table.listen()
    assert not table.table.round.drawn
    assert table.hands.busy or kind != "shuffler"
    table.listen(1)
    assert len(table.table.round.drawn) == len(table.felt.drawn)
    table.settles_as_it_lies()


@every_source
def test_a_card_that_waited_for_the_disk_does_not_start_the_next_round_unnoticed(fit, kind):
    table = fit(kind)
    table.bet()
    table.hands.draw()
    with failing_commits(table.service.store, reach_disk=False), pytest.raises(StorageError):
        table.listen()
    table.do(c.VoidRound(reason="Disk"), approved=True)
    table.listen()
    assert table.table.round.trouble == "missed_card"


@every_source
def test_no_log_or_report_names_a_card(fit, kind, caplog):
    caplog.set_level(logging.DEBUG, "dealer_assist")
    table = fit(kind)
    table.hands.draw()
    reports = [report for _ in range(5) for report in table.device._source.poll(1)]
    table.wire.unplug()
    table.listen(1)
    assert reports and caplog.text
    assert not re.search(rf"\b({'|'.join(table.felt.drawn)})\b", caplog.text + repr(reports))


@every_source
@pytest.mark.parametrize("plugged", [True, False])
def test_an_idle_device_waits_and_writes_nothing(fit, kind, plugged):
    table = fit(kind)
    if not plugged:
        table.wire.unplug()
    table.listen(1)
    began, head = table.wire.clock.now(), table.service.runner.recorder.head
    for _ in range(100):
        table.device.work()
    assert table.wire.clock.now() - began > 15
    assert table.service.runner.recorder.head == head


@pytest.mark.parametrize("kind", ["shuffler", "shoe", "serial scanner"])
@pytest.mark.parametrize("port", ["socket", "pty"])
def test_a_deal_over_a_port_of_the_operating_system(fit, tmp_path, kind, port):
    with ExitStack() as ports:
        opener = socket_port if port == "socket" else lambda wire: pty_port(wire, tmp_path / "tty")
        table = fit(kind, wire=Wire(), port_for=lambda wire: ports.enter_context(opener(wire)), board="first")
        while not (table.device.health().ok and table.wire.connected):
            table.device.work()
        table.bet()
        while len(table.felt.drawn) < len(table.table.plan):
            table.hands.draw()
        while table.table.phase == "dealing":
            table.device.work()
        table.settles_as_it_lies()


@every_source
def test_an_emulator_refuses_a_fault_that_it_does_not_have(kind):
    with pytest.raises(ValueError, match="unplug"):
        fitted(kind, Wire(ManualClock()))[0].inject("fire")
