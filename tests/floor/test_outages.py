"""Brokers, collectors and tables that go down, and streams that are lost."""

import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dealer_assist.floor.messages import JOURNAL_STREAM, REGISTRY_STREAM
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from tests.support.commands import PROGRAM
from tests.support.floors import (
    SecuredBrokers,
    alerts,
    ask_broker,
    dealing,
    eventually,
    faults,
    floor,
    floor_health,
    hashes,
    holds_all,
    opened,
    play,
    pull,
    push,
    table,
    tile,
)
from tests.support.pit import raise_alerts
from tests.support.refusals import refused
from tests.support.tables import DEALER, PIN, SUPERVISOR, play_by_hand

DEAL = "import sys; from tests.support.floors import deal_until_killed; deal_until_killed(sys.argv[1])"


@contextmanager
def until_killed(*command):
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=Path(__file__).parents[2]) as process:
        try:
            yield
        finally:
            process.kill()


def until_more_arrive(journal, name):
    def held():
        return sum(row[0] == name for row in hashes(journal))

    before = held()
    eventually(lambda: held() > before)


def test_a_table_deals_on_without_the_broker_and_catches_up_by_itself(tmp_path, secured):
    with (
        floor(tmp_path / "floor.db", secured.link("floor")) as desk,
        table(tmp_path, "T1", secured.link("T1")) as t1,
    ):
        play_by_hand(opened(t1))
        eventually(lambda: holds_all(desk, t1) and floor_health(t1).ok)
        secured.nodes[0].kill()
        for _ in range(3):
            play_by_hand(t1)
        behind = len(hashes(t1.config.journal)) - len(hashes(desk.journal))
        eventually(lambda: floor_health(t1).problem == f"No link to the floor: {behind} entries behind.")
        eventually(lambda: tile(desk, "T1").link == tile(desk, "floor").link == "offline")
        with refused(Refusal, "does not answer"):
            desk.command("T1", c.MarkReviewed(round=1), SUPERVISOR, "review")

        secured.nodes[0].start()
        eventually(lambda: holds_all(desk, t1) and floor_health(t1).ok)
        eventually(lambda: (seen := tile(desk, "T1")).link == "online" and seen.view and seen.view.round == 5)
        assert alerts(desk) == []
    assert faults(desk.journal) == []


def test_killing_the_broker_the_collector_and_a_table_in_mid_stream_loses_nothing(tmp_path, secured):
    journal, t1, desk = play(tmp_path / "floor.db", "floor", 0), tmp_path / "T1.toml", tmp_path / "floor.toml"
    t1.write_text('table = "T1"\njournal = "T1.db"\nrules = "ultimate"\nport = 0\n' + secured.toml("T1"))
    desk.write_text('journal = "floor.db"\nport = 0\n[collector]\n' + secured.toml("floor"))
    collector = (*PROGRAM, "serve", "--config", desk)
    # nats-server 2.9 can crash if a table asks about a stream just as that is being created.
    pull(journal, secured.link("floor"))

    with table(tmp_path, "T2", secured.link("T2")) as t2, ExitStack() as restarted:
        with dealing(t2):
            with until_killed(sys.executable, "-c", DEAL, t1):
                with until_killed(*collector):
                    until_more_arrive(journal, "T1")
                    secured.nodes[0].kill()
                    secured.nodes[0].start()
                    for name in ("T1", "T2", "T1"):
                        until_more_arrive(journal, name)
                restarted.enter_context(until_killed(*collector))
                until_more_arrive(journal, "T1")
                eventually(lambda: not set(hashes(tmp_path / "T1.db")) <= set(hashes(journal)))
            until_more_arrive(journal, "T2")
        with table(tmp_path, "T1", secured.link("T1")):
            eventually(lambda: hashes(journal) == hashes(tmp_path / "T1.db", tmp_path / "T2.db"))
    assert faults(journal) == []


def test_the_floor_goes_on_when_one_node_of_three_is_killed(tmp_path):
    def cluster(name=JOURNAL_STREAM):
        return ask_broker(link, lambda js: js.stream_info(name)).cluster

    with SecuredBrokers(tmp_path, ["T1"], nodes=3) as brokers:
        link = brokers.link("floor")
        # A stream that `sync`, or a collector before this one, made with a single copy.
        with floor(tmp_path / "floor.db", link) as desk:
            eventually(lambda: not desk.collector.fault)
        with (
            floor(tmp_path / "floor.db", link, collector={"replicas": 3}) as desk,
            table(tmp_path, "T1", brokers.link("T1")) as t1,
        ):
            with dealing(t1):
                until_more_arrive(desk.journal, "T1")
                for name in (JOURNAL_STREAM, REGISTRY_STREAM):
                    eventually(lambda: sum(each.current for each in cluster(name).replicas or ()) == 2)  # noqa: B023
                brokers.nodes[int(cluster().leader[-1]) - 1].kill()
                until_more_arrive(desk.journal, "T1")
            desk.staff.add(SUPERVISOR, PIN)
            eventually(lambda: t1.staff.people() and tile(desk, "T1").link == "online")
            desk.command("T1", c.AddNote(round=1, text="With two brokers"), SUPERVISOR, "note")
            eventually(lambda: holds_all(desk, t1))
    assert faults(desk.journal) == []


def test_the_alerts_of_a_table_that_is_off_outlast_a_restart_of_the_collector(tmp_path, link):
    with floor(tmp_path / "floor.db", link) as desk, table(tmp_path, "T1", link) as t1:
        opened(t1).command(c.CallSupervisor(reason="Dispute"), author=DEALER)
        raise_alerts(t1, 205)
        t1.command(c.Acknowledge(alert=206), author=SUPERVISOR)
        eventually(lambda: holds_all(desk, t1) and tile(desk, "T1").open_alerts == 205)
    with floor(tmp_path / "floor.db", link) as desk:
        off = tile(desk, "T1")
    assert (off.link, off.open_alerts, off.alerts) == ("offline", 205, t1.view().alerts)
    assert off.alerts[-1].text.endswith("Dispute")


def test_the_collector_sets_how_long_a_stream_that_sync_made_keeps(tmp_path, link):
    push(play(tmp_path / "T1.db", "T1", 1), link)
    with floor(tmp_path / "floor.db", link, collector={"keep_days": 2}) as desk:
        eventually(lambda: not desk.collector.fault)
    streams = ask_broker(link, lambda js: js.streams_info())
    assert {each.config.name: each.config.max_age for each in streams} == {
        JOURNAL_STREAM: 2 * 86_400,
        REGISTRY_STREAM: 0,
    }


def test_a_table_resends_what_a_new_floor_and_a_new_stream_lack(tmp_path, link):
    with table(tmp_path, "T1", link) as t1:
        play_by_hand(opened(t1))
        with floor(tmp_path / "lost.db", link) as desk:
            eventually(lambda: holds_all(desk, t1))
        ask_broker(link, lambda js: js.delete_stream(JOURNAL_STREAM))
        with floor(tmp_path / "new.db", link) as desk:
            eventually(lambda: holds_all(desk, t1))
