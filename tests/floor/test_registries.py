"""Accounts and chips, from the floor to its tables."""

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.floor.messages import REGISTRY_STREAM
from dealer_assist.journal.backups import back_up
from dealer_assist.table.refusals import SignedOut
from tests.support.floors import ask_broker, eventually, floor, forgotten_by, table
from tests.support.tables import DEALER, MANAGER, PIN, SUPERVISOR

UID, SECOND, THIRD = (f"E00401500000000{number}" for number in (1, 2, 3))


def until(station, uid, status):
    eventually(lambda: station.chips.chip(uid).status == status)


def test_accounts_and_chips_reach_every_table_also_one_that_was_offline(tmp_path, secured):
    with (
        floor(tmp_path / "floor.db", secured.link("floor")) as desk,
        table(tmp_path, "T1", secured.link("T1")) as t1,
    ):
        desk.staff.add(DEALER, PIN)
        desk.chips.enrol({UID: 25_00})
        eventually(lambda: t1.chips.chip(UID).value == 25_00 and t1.staff.people())
        token = t1.staff.sign_in(t1.staff.authenticate(DEALER.id, PIN))
        with pytest.raises(InputError, match="change them there"):
            t1.staff.add(MANAGER, PIN)

        desk.staff.disable(DEALER.id)
        desk.chips.block([UID], "Stolen", SUPERVISOR)
        until(t1, UID, "blocked")
        with pytest.raises(SignedOut):
            t1.staff.person_for(token)
    # With the collector gone too, and then into a floor journal that starts from nothing.
    with table(tmp_path, "T2", secured.link("T2")) as t2:
        until(t2, UID, "blocked")
        with floor(tmp_path / "new.db", secured.link("floor")) as new:
            until(new, UID, "blocked")
            assert t2.staff.people() == new.staff.people() == [(DEALER, False)]


def test_an_old_floor_and_a_new_stream_lift_no_block(tmp_path, link):
    with table(tmp_path, "T1", link) as t1:
        with floor(tmp_path / "floor.db", link) as desk:
            desk.staff.add(DEALER, PIN)
            desk.chips.enrol({UID: 25_00, SECOND: 25_00})
            back_up(desk.journal, tmp_path / "old.db")
            desk.chips.block([UID], "At the floor", SUPERVISOR)
            until(t1, UID, "blocked")
        t1.chips.block([SECOND], "At the table", SUPERVISOR)
        t1.staff.disable(DEALER.id)
        ask_broker(link, lambda js: js.delete_stream(REGISTRY_STREAM))
        with floor(tmp_path / "old.db", link) as desk:
            desk.chips.enrol({THIRD: 5_00})
            until(t1, THIRD, "valid")
            assert t1.chips.chip(UID).status == t1.chips.chip(SECOND).status == "blocked"
            assert t1.staff.people() == [(DEALER, False)]
            for change in (desk.chips.block, desk.chips.unblock):
                change([SECOND], "Found", SUPERVISOR)
            until(t1, SECOND, "valid")


def test_no_block_is_missed_when_the_broker_loses_its_last_messages(tmp_path, broker, link):
    with floor(tmp_path / "floor.db", link) as desk:
        with table(tmp_path, "T1", link) as t1:
            desk.chips.enrol({UID: 25_00, SECOND: 25_00})
            until(t1, UID, "valid")
            with forgotten_by(broker):
                desk.chips.block([UID], "Stolen", SUPERVISOR)
                until(t1, UID, "blocked")
                with t1.runner.lock:  # It goes offline here.
                    back_up(t1.config.journal, tmp_path / "offline.db")
        desk.chips.block([SECOND], "Stolen", SUPERVISOR)
        with table(tmp_path, "T2", link) as t2:
            until(t2, UID, "blocked")
        (tmp_path / "offline.db").rename(t1.config.journal)
        with table(tmp_path, "T1", link) as t1:
            until(t1, SECOND, "blocked")
