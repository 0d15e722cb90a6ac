"""The collector's file is deleted or damaged while it collects."""

import pytest

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import back_up
from dealer_assist.journal.salvage import salvage
from tests.support.floors import eventually, faults, floor, hashes, play, pull, push, tile
from tests.support.journals import MORNING_MS, pages_of, spoil
from tests.support.pit import served, visitor
from tests.support.tables import MANAGER, PIN


@pytest.mark.parametrize("trouble", ["deleted", "damaged"])
def test_the_collector_stops_says_why_and_catches_up_after_a_salvage(tmp_path, link, trouble):
    path, table = tmp_path / "floor.db", play(tmp_path / "T1.db", "T1", 1)
    push(table, link)
    pull(path, link)
    if trouble == "damaged":
        spoil(path, *pages_of(path, "round_bets"))
    with floor(path, link) as desk, served(desk) as url:
        desk.staff.add(MANAGER, PIN)
        with visitor(url, MANAGER) as manager:
            if trouble == "deleted":
                path.unlink()
            push(play(table, "T1", 1), link)
            eventually(lambda: tile(desk, DESK).journal_fault)
            page = manager.get("/").text
    assert (f"salvage --db {path}" in page, trouble in page, "broker" in page) == (True, True, False)
    assert salvage(path, [], DESK, MORNING_MS).whole
    pull(path, link)
    assert (hashes(path), faults(path)) == (hashes(table), [])


def test_a_floor_comes_back_from_its_backup_with_its_accounts(tmp_path, link):
    path, backup, table = tmp_path / "floor.db", tmp_path / "backup.db", play(tmp_path / "T1.db", "T1", 1)
    push(table, link)
    with floor(path, link) as desk:
        desk.staff.add(MANAGER, PIN)
        back_up(path, backup)
    path.unlink()
    assert salvage(path, [backup], DESK, MORNING_MS).new_epoch == 2
    with floor(path, link) as desk:
        assert desk.staff.authenticate(MANAGER.id, PIN) == MANAGER
        eventually(lambda: hashes(path) == hashes(table))
    assert faults(path) == []
