"""A table's key hides the face-down cards, and shows that there was a journal."""

import re
import secrets
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.keys import KeyFile
from dealer_assist.journal.salvage import salvage
from dealer_assist.journal.store import Store
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.sealing import Sealed
from dealer_assist.table.readings import CardsDrawn
from tests.support.commands import run
from tests.support.journals import faults_in
from tests.support.released import JOURNALS, kept_journal
from tests.support.tables import DEALER, NOON_MS, PACKETS, SUPERVISOR, deal, hand_table, hand_table_config


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.glob("*.db*"))


def boxes(path):
    with closing(sqlite3.connect(path)) as db:
        return [box for (box,) in db.execute("SELECT box FROM vault")]


def alerts(service):
    return [alert.kind for alert in service.runner.table.alerts.values()]


def test_no_card_or_salt_of_the_round_in_play_is_in_the_journal_its_log_or_a_backup(tmp_path):
    with hand_table(tmp_path, card_source="shuffler") as service:
        service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
        service.command(c.Tap(), author=DEALER)
        cards = [Sealed(card=card, salt=secrets.token_hex(16)) for card in (*PACKETS[0][:4], None)]
        service.runner.submit(CardsDrawn(cards=tuple(cards)))
        back_up(service.config.journal, tmp_path / "backup.db")
        assert (tmp_path / "journal.db-wal").stat().st_size
        data, secret = bytes_in(tmp_path), service.config.key_file.path.read_text().strip()
    assert all(each.commitment.encode() in data for each in cards)
    for text in (secret, *(each.salt for each in cards)):
        assert text.encode() not in data and bytes.fromhex(text) not in data
    # Two letters turn up in any file by chance, but not as a value, or as a box holds them.
    assert not re.search(f'"({"|".join(PACKETS[0])})"|({"|".join(PACKETS[0])}):[0-9a-f]{{8}}'.encode(), data)
    assert len({len(box) for box in boxes(tmp_path / "backup.db")}) == 1


def test_an_old_backup_and_its_published_cards_tell_nothing_of_a_later_round(tmp_path):
    """Even where a restore has used the round's number again, and the same cards and salts have come."""
    journal = tmp_path / "journal.db"
    with hand_table(tmp_path, card_source="shuffler") as service:
        back_up(journal, tmp_path / "before.db")
        deal(service)
        back_up(journal, tmp_path / "during.db")
    restore(tmp_path / "before.db", journal, "T1", NOON_MS)
    with TableService(service.config) as service:
        deal(service)
    pieces = [
        box[at : at + 8] for box in boxes(tmp_path / "during.db") + boxes(journal) for at in (0, 12, 20)
    ]
    assert len(set(pieces)) == len(pieces) == 3 * 2 * 9


@pytest.mark.parametrize("way_on", ["type the cards", "void"])
def test_a_key_lost_in_mid_round_costs_only_the_cards_that_were_read(tmp_path, way_on):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
    service.config.key_file.path.unlink()
    with TableService(service.config) as service:
        assert alerts(service) == ["new_key"]
        if way_on == "void":
            service.command(c.VoidRound(reason="Device failure"), author=DEALER, approver=SUPERVISOR)
        else:
            service.command(c.EnterBets(seat=1, amounts={"play": 40_00}), author=DEALER)
            for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
                service.command(c.Tap(), author=DEALER)
                for card in cards.split():
                    service.command(
                        c.EnterCard(place=service.view().card_request.place, card=card), author=DEALER
                    )
            service.command(c.Confirm(), author=DEALER)
        assert service.runner.table.last_record.nets == ({} if way_on == "void" else {1: 50_00})
    assert (faults_in(service.config.journal), boxes(service.config.journal)) == ([], [])


@pytest.mark.parametrize("name", [name for name in JOURNALS if name in ("format1/table", "format2/table")])
def test_a_released_journals_clear_cards_leave_its_bytes(tmp_path, name):
    path = kept_journal(name, tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        salts = [salt for (salt,) in db.execute("SELECT salt FROM sealed")]
        # More than a page of them, written by an SQLite that does not wipe what it moves.
        db.execute("PRAGMA secure_delete = OFF")
        for _ in range(60):
            salts.append(salt := secrets.token_hex(16))
            db.execute("INSERT INTO sealed VALUES (?, 'T1', 'As', ?)", (secrets.token_hex(32), salt))
    assert all(salt.encode() in bytes_in(tmp_path) for salt in salts)
    with TableService(hand_table_config(tmp_path)):
        data = bytes_in(tmp_path)
    assert not [salt for salt in salts if salt.encode() in data]
    with TableService(hand_table_config(tmp_path)) as service:
        assert {each.salt for each in service.runner.recorder._vault.values()} == set(salts)


@pytest.mark.parametrize("loss", ["deleted", "emptied", "begun anew"])
def test_a_table_that_has_had_a_journal_starts_no_new_one_unasked(tmp_path, loss):
    with hand_table(tmp_path) as service:
        config = service.config
        back_up(config.journal, tmp_path / "backup.db")
    config.journal.unlink()
    if loss != "deleted":
        config.journal.touch() if loss == "emptied" else Store(config.journal).close()
    with pytest.raises(StorageError, match=f"has had a journal.*salvage.*delete {config.key_file.path}"):
        TableService(config)
    assert config.journal.exists() == (loss != "deleted")

    if loss == "deleted":
        restore(tmp_path / "backup.db", config.journal, "T1", NOON_MS)
    else:
        config.key_file.path.unlink()
    with TableService(config) as service:
        assert (bool(service.staff.people()), alerts(service)) == (loss == "deleted", [])


def test_the_config_can_keep_the_key_away_from_the_journal(tmp_path):
    file = tmp_path / "table.toml"
    file.write_text('table = "T1"\njournal = "T1.db"\nkeys = "safe"\nrules = "ultimate"\n')
    TableService(config := load_config(file)).close()
    [key] = (tmp_path / "safe").iterdir()
    assert (key.name, key.stat().st_mode & 0o777, key.parent.stat().st_mode & 0o777) == (
        "T1.key",
        0o600,
        0o700,
    )
    with pytest.raises(StorageError, match="has had a journal"):
        TableService(replace(config, journal=tmp_path / "mistyped.db"))
    with pytest.raises(StorageError, match=r"cannot be kept there.*`keys`"):
        TableService(replace(config, keys=file))


@pytest.mark.parametrize("step", ["draft", "confirm"])
def test_a_crash_while_the_first_key_is_made_raises_no_alert(tmp_path, monkeypatch, step):
    def crashing(self, *key):
        if step == "draft":
            made(self)
        raise KeyboardInterrupt

    made = KeyFile.draft
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(KeyFile, step, crashing)
        TableService(hand_table_config(tmp_path))
    with TableService(hand_table_config(tmp_path)) as service:
        assert (alerts(service), service.config.key_file.path.exists()) == ([], True)
    assert faults_in(service.config.journal) == []


def test_a_simulations_journal_may_be_deleted(tmp_path):
    for _ in range(2):
        (tmp_path / "sim.db").unlink(missing_ok=True)
        assert run("simulate", "--db", tmp_path / "sim.db", "--rounds", 1).returncode == 0
    assert "replaced" not in (printed := run("verify", "--db", tmp_path / "sim.db").stdout)
    assert "No fault" in printed


def test_a_dead_computers_table_voids_the_round_that_its_backup_was_in(tmp_path):
    with hand_table(tmp_path, card_source="shuffler") as service:
        deal(service)
        back_up(service.config.journal, tmp_path / "backup.db")
    config = replace(service.config, journal=tmp_path / "spare.db")
    salvage(config.journal, [tmp_path / "backup.db"], "T1", NOON_MS)
    with TableService(config) as service:
        assert service.runner.table.round.trouble == "rewound"
        service.command(c.VoidRound(reason="Restored"), author=DEALER, approver=SUPERVISOR)
        assert (alerts(service), service.view().phase) == (["new_key"], "betting")
    assert faults_in(config.journal) == []
