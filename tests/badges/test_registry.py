import sqlite3
from contextlib import closing

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.outside_changes import ChangedOutside
from dealer_assist.registries.players import Listed
from dealer_assist.registries.repair import repair
from dealer_assist.service.table_service import TableService
from dealer_assist.table.commands import SeatPlayer
from dealer_assist.table.refusals import Refusal
from tests.support.commands import run
from tests.support.floors import faults
from tests.support.tables import DEALER, MANAGER, NOON_MS, PIN, SUPERVISOR, hand_table, hand_table_config

KEPT, LOST = "00C0FFEE42", "0013110988"


@pytest.fixture
def journal(tmp_path):
    with hand_table(tmp_path) as service:
        service.staff.badges.enrol(DEALER.id, KEPT, MANAGER)
        service.staff.badges.enrol(SUPERVISOR.id, LOST, MANAGER)
        service.staff.badges.block(SUPERVISOR.id, "Lost", MANAGER)
    return service.config.journal


def standing(journal):
    with TableService(hand_table_config(journal.parent)) as service:
        found = map(service.staff.badges.identify, (KEPT, LOST))
        return [badge and (badge.holder, badge.blocked) for badge in found]


def test_a_number_is_one_badge_however_it_is_written_and_never_a_public_one(tmp_path):
    with hand_table(tmp_path) as service:
        badges = service.staff.badges
        badge = badges.enrol(DEALER.id, KEPT)
        assert badges.identify("c0:ff:ee:42").id == badges.enrol(DEALER.id, "C0 FF EE 42").id == badge.id
        with pytest.raises(InputError, match="block it first"):
            badges.enrol(SUPERVISOR.id, KEPT)
        badges.block(badge.id, "Given back", MANAGER)
        assert badges.enrol(SUPERVISOR.id, KEPT)[:3] == (badge.id, SUPERVISOR.id, True)
        assert not badges.unblock(badge.id, "Handed on", MANAGER).blocked
        service.chips.enrol({"E004000000000001": 5_00})
        service.players.add([Listed("7", cards=("04:A1:B2:C3",))], MANAGER)  # It is kept as a digest.
        service.command(SeatPlayer(seat=1, player="556677"), author=DEALER)  # Only the record has this one.
        for public in ("000201", "E004000000000001", "04:A1:B2:C3", "00556677"):
            with pytest.raises(Refusal, match="badge_is_an_id"):
                badges.enrol(DEALER.id, public)
        for faulty in ("", "123", "0000", "12\n34"):
            with pytest.raises(InputError, match="number"):
                badges.enrol(DEALER.id, faulty)
    assert faults(service.config.journal) == []


@pytest.mark.parametrize(
    ("statement", "said", "kept"),
    [
        ("UPDATE badges SET blocked = 0", "unblocked", (DEALER.id, False)),
        ("UPDATE badges SET holder = '301' WHERE NOT blocked", "301 instead of 101", (DEALER.id, False)),
        (
            "INSERT INTO badges SELECT 'T1-0', '301', secret_hash, 0, '', 9e12 FROM badges WHERE NOT blocked",
            "planted",
            (DEALER.id, False),
        ),
        ("UPDATE badges SET secret_hash = 'x' WHERE NOT blocked", "another number", None),
        ("DELETE FROM badges WHERE NOT blocked", "dropped", None),
    ],
)
def test_a_change_from_outside_is_found_and_repaired(journal, statement, said, kept):
    with closing(sqlite3.connect(journal)) as db, db:
        db.execute(statement)
    assert said in "".join(faults(journal))
    with pytest.raises(ChangedOutside):
        standing(journal)
    assert bool(repair(journal, NOON_MS).without_number) == (kept is None)
    assert (faults(journal), standing(journal)) == ([], [kept, (SUPERVISOR.id, True)])


def test_a_backup_brings_the_badges_back(journal):
    back_up(journal, copy := journal.with_name("copy.db"))
    restore(copy, journal, None, NOON_MS)
    assert standing(journal) == [(DEALER.id, False), (SUPERVISOR.id, True)]


def test_the_command_line_keeps_badges(journal):
    config = journal.with_name("table.toml")
    config.write_text('table = "T1"\njournal = "journal.db"\nrules = "ultimate"\nport = 0\n')

    def badge(*arguments, by=MANAGER, typed=""):
        done = run("staff", "badge", *arguments, "--config", config, "--as", by.id, stdin=f"{PIN}\n{typed}")
        return done.stdout + done.stderr

    said = badge("add", MANAGER.id, typed="8675309\n8675309\n")
    assert "of Test Manager is enrolled." in said
    assert "of Test Dealer is blocked." in badge("block", DEALER.id, "--reason", "Stolen", by=SUPERVISOR)
    listed = badge("list")
    assert ("blocked: Stolen" in listed, "8675309" in said + listed) == (True, False)
