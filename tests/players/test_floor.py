"""Players on a floor, over a real broker."""

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.floor.messages import Seated, Status
from dealer_assist.floor.whereabouts import Whereabouts
from dealer_assist.journal.entries import Head
from dealer_assist.registries.players import Listed
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.table import commands as c
from dealer_assist.view.alerts import alert_views
from tests.support.floors import eventually, faults, floor, open_link, opened, table, tile
from tests.support.tables import DEALER, MANAGER, hand_table


def seat(service, number, player):
    service.command(c.SeatPlayer(seat=number, player=player), author=DEALER)


def test_bars_and_erasures_reach_the_tables_names_do_not_and_a_sitting_follows_its_player(tmp_path):
    with hand_table(tmp_path) as alone:  # It joins as T1, with a name and a bar of its own.
        alone.players.add([Listed("1", "Jeanne Dupont"), Listed("5", bar="barred")], MANAGER)
    with (
        LocalBroker(tmp_path / "broker") as broker,
        floor(tmp_path / "floor.db", link := open_link(broker)) as desk,
    ):
        desk.players.add([Listed("1", "Jeanne Dupont"), Listed("5", "Paul Martin", ("99",))], MANAGER)
        desk.players.bar("7", "self_excluded", "Debts", None, MANAGER)
        desk.players.erase("1", MANAGER)
        with TableService(alone.config) as cut_off:
            seat(cut_off, 7, "7")
            cut_off.command(c.CloseSitting(seat=7), author=DEALER)
        alone.config.journal.rename(tmp_path / "T1.db")
        with table(tmp_path, "T1", link) as first, table(tmp_path, "T2", link) as second:
            eventually(lambda: desk.players.reach().arrived and len(desk.tiles()) == 3)
            assert [each.players.player("99", MANAGER)[:3] for each in (first, second)] == [
                ("5", "", "barred"),
                ("5", "", None),
            ]
            with pytest.raises(InputError, match="on a floor"):
                second.players.bar("1", "barred", "Here", None, MANAGER)

            seat(first, 1, "1")
            seat(first, 2, "2")
            seat(opened(second), 3, "1")
            desk.players.bar("2", "barred", "Cheating", None, MANAGER)
            eventually(lambda: list(first.runner.table.sittings) == [2])
            eventually(lambda: any("2 is barred" in alert.text for alert in tile(desk, "T1").alerts))
            assert list(second.runner.table.sittings) == [3]
            [alert] = (each.text for each in alert_views(desk.runner.table) if each.kind == "barred_player")
            assert "7 is self-excluded, and sat down at table T1" in alert

            everything = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
            assert [file for file, held in everything.items() if b"Dupont" in held] == []
            holders = {
                file.stem for file, held in everything.items() if b"Martin" in held or b"Debts" in held
            }
            assert holders == {"floor"}
    assert [faults(path) for path in tmp_path.glob("*.db")] == [[]] * 3


def test_the_later_sitting_holds_whatever_the_tables_clocks_say():
    def beat(name, now_ms, ahead_ms, since_ms):
        seated = (Seated(player="1", sitting="1.1", since_ms=since_ms + ahead_ms),)
        status = Status(origin="", head=Head(), round=1, chips=(), wall_ms=now_ms + ahead_ms, seated=seated)
        return bool(floor.gone_from(name, status, now_ms))

    floor = Whereabouts()
    assert [beat("T2", 9000, 0, 8000), beat("T1", 9500, 600_000, 5000), beat("T2", 9900, 0, 8000)] == [
        False,
        True,
        False,
    ]
