import json
import shutil

import pytest

from dealer_assist.app.serving import running
from dealer_assist.app.stations import load_station_config, open_station
from dealer_assist.app.table_config import load_config
from dealer_assist.floor import collector
from dealer_assist.floor.registries import held_by
from dealer_assist.install.broker import Broker
from dealer_assist.install.site import Site
from dealer_assist.journal.backups import back_up
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker
from dealer_assist.upkeep.backups import make_backup
from tests.support.commands import json_lines, run
from tests.support.floors import SecuredBrokers, eventually, floor, floor_health, hashes, open_link, push
from tests.support.journals import entries_of, faults_in, forging, play
from tests.support.tables import DEALER, MANAGER, PIN, STAFF, play_by_hand

UID, STOLEN, LATER = (f"E00401500000000{number}" for number in (1, 2, 3))


def rounds_in(journal):
    records = json_lines(run("export", "--db", journal).stdout)
    return [(record["table"], record["epoch"], record["round"]) for record in records]


def holds_all_of(desk, service):
    return set(hashes(service.config.journal)) <= set(hashes(desk.journal))


def kinds(station):
    return sorted(alert.kind for alert in station.runner.table.alerts.values())


def test_from_a_backup_alone_onto_a_bare_computer(config, tmp_path):
    config.chmod(0o666)
    run("backup", "--config", config, "--into", tmp_path / "backups")
    shutil.rmtree(config.parent)
    new = tmp_path / "new" / "table.toml"
    done = run("replace", "--config", new, "--from", tmp_path / "backups")
    assert (done.returncode, new.stat().st_mode & 0o777) == (0, 0o600)
    assert "Chips that were blocked since" in done.stdout
    with TableService(load_config(new)) as service:
        [alert] = service.runner.table.alerts.values()
        assert f"new key is {alert.cause.new}, in place of {alert.cause.old}" in done.stdout
        assert service.staff.authenticate(DEALER.id, PIN) == DEALER
        play_by_hand(service)
    assert "already" in run("replace", "--config", new, "--from", tmp_path / "backups").stderr
    journal = service.config.journal
    assert (rounds_in(journal), faults_in(journal)) == ([("T1", 1, 1), ("T1", 2, 2)], [])


def test_a_backup_writes_nothing_outside_the_configs_folder(config, tmp_path):
    outside = shutil.move(config.parent / "rules" / "house.toml", tmp_path / "house.toml")
    config.write_text(config.read_text().replace("rules/house.toml", "../house.toml"))
    run("backup", "--config", config, "--into", tmp_path / "backups")
    outside.unlink()
    done = run("replace", "--config", tmp_path / "new" / "table.toml", "--from", tmp_path / "backups")
    assert (done.returncode, "lies outside" in done.stdout, outside.exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["house.toml", "journal.db", "contents.json"])
def test_no_link_in_a_backup_is_followed(config, tmp_path, name):
    folder, new = make_backup(config, tmp_path / "backups", "routine", 1).folder, tmp_path / "new"
    (folder / name).symlink_to((folder / name).rename(tmp_path / "private"))
    done = run("replace", "--config", new / "table.toml", "--from", folder.parent)
    assert (done.returncode, "is no regular file" in done.stderr) == (2, True)
    assert not [*new.glob("rules/*"), *new.glob("*.db")]


def test_a_backups_list_adds_no_file_and_sets_no_mode(config, tmp_path):
    listed = make_backup(config, tmp_path / "backups", "routine", 1).folder / "contents.json"
    contents = json.loads(listed.read_text())
    contents["files"].append({"name": "house.toml", "place": "floor.toml"})
    contents["files"] = [each | {"mode": 0o666, "owner": "nobody"} for each in contents["files"]]
    listed.write_text(json.dumps(contents))
    run("replace", "--config", tmp_path / "new" / "table.toml", "--from", listed.parent)
    made = {file.name: file.stat().st_mode & 0o777 for file in (tmp_path / "new").rglob("*.toml")}
    assert made == {"table.toml": 0o600, "house.toml": 0o600}


def test_the_backups_of_two_journals_are_not_chosen_between(config, tmp_path):
    into = tmp_path / "backups"
    older, real = (make_backup(config, into, "routine", at_ms).folder for at_ms in (1, 2))
    config.write_text(config.read_text().replace("T1.db", "new.db"))
    TableService(load_config(config)).close()
    mistaken = make_backup(config, into, "routine", 3).folder
    for command in (("replace", "--from"), ("salvage", "--from"), ("restore",)):
        said = run(*command, into, "--config", config).stderr
        assert [str(each) in said for each in (older, real, mistaken)] == [False, True, True]
    assert "Chips that were blocked since" in run("restore", real, "--config", config).stdout


def test_what_no_copy_had_is_not_called_a_change_from_outside(config, tmp_path):
    backup, new = make_backup(config, tmp_path / "backups", "routine", 1), tmp_path / "new" / "table.toml"
    with forging(backup.journal) as connection:
        connection.execute("DELETE FROM staff WHERE id = ?", (DEALER.id,))
    run("replace", "--config", new, "--from", backup.folder)
    with TableService(load_config(new)) as service:
        said = " ".join(alert.text for alert in service.view(MANAGER).alerts)
    assert ("rebuilt" in said, "no copy had account 101" in said, "outside" in said) == (True, True, False)


def test_only_one_journal_of_this_table_will_do(config, tmp_path):
    new = (
        shutil.copytree(config.parent, tmp_path / "new", ignore=shutil.ignore_patterns("T1.*")) / config.name
    )
    own, other = config.with_name("T1.db"), play(tmp_path / "other.db", 1)
    for sources, message in (
        ((), "No record of T1"),
        (("--from", play(tmp_path / "T2.db", 1, "T2")), "holds no entry of T1"),
        (("--from", own, "--from", other), "another journal of T1"),
    ):
        assert message in run("replace", "--config", new, *sources).stderr
    assert not new.with_name("T1.db").exists()


def test_from_the_floor_alone_from_its_file_and_from_an_old_backup(config, tmp_path, monkeypatch):
    def bare(name):
        return (
            shutil.copytree(config.parent, tmp_path / name, ignore=shutil.ignore_patterns("T1.*"))
            / config.name
        )

    def has_it_all(new):
        assert set(hashes(config.with_name("T1.db"))) < set(hashes(new.with_name("T1.db")))
        assert rounds_in(new.with_name("T1.db")) == [("T1", 1, 1), ("T1", 1, 2)]
        with TableService(load_config(new)) as service:
            assert [service.chips.chip(uid).status for uid in (UID, STOLEN)] == ["valid", "blocked"]
            assert (service.staff.authenticate(MANAGER.id, "1357"), kinds(service)) == (MANAGER, ["new_key"])
        assert faults_in(service.config.journal) == []

    with SecuredBrokers(tmp_path, ["T1", "T2"]) as brokers:
        config.write_text(config.read_text() + brokers.toml("T1"))
        run("backup", "--config", config, "--into", tmp_path / "backups")
        new = bare("new")
        TableService(load_config(new)).close()  # A first attempt, which began a journal of its own.
        with floor(tmp_path / "floor.db", brokers.link("floor")) as desk:
            for person in STAFF:
                desk.staff.add(person, PIN)
            desk.chips.enrol({UID: 25_00, STOLEN: 25_00})
            eventually(lambda: not desk.collector.fault)
            push(play(tmp_path / "T2.db", 1, "T2", mishaps=0), brokers.link("T2"))
            with TableService(load_config(config)) as old, running(old):
                play_by_hand(old)
                eventually(lambda: old.chips.chip(UID).value and holds_all_of(desk, old))
                assert "still online" in run("replace", "--config", new).stderr
            monkeypatch.setattr(collector, "_OFFLINE_AFTER_S", 0)
            desk.staff.set_secret(MANAGER.id, "1357")
            desk.chips.block([STOLEN], "Stolen", MANAGER)
            eventually(lambda: held_by(desk.store) == desk.runner.recorder.head)

            done, with_backup = run("replace", "--config", new), bare("with backup")
            assert (done.returncode, "Entries from the floor" in done.stdout) == (0, True)
            assert "blocked since" not in done.stdout
            has_it_all(new)
            run("replace", "--config", with_backup, "--from", tmp_path / "backups")
            has_it_all(with_backup)
            back_up(desk.journal, tmp_path / "floor-copy.db")

            with TableService(load_config(new)) as service, running(service):
                desk.chips.enrol({LATER: 5_00})
                play_by_hand(service)
                eventually(lambda: service.chips.chip(LATER).value and holds_all_of(desk, service))
                assert (floor_health(service).ok, kinds(service)) == (True, ["new_key"])
                assert kinds(desk) == ["floor", "new_key"]
                [pinned] = (each for each in desk.runner.table.alerts.values() if each.kind == "new_key")
                assert f"new key is {pinned.cause.new}" in done.stdout
            taken = entries_of(
                service.config.journal, "WHERE epoch = 2 AND kind = 'registry_changed' ORDER BY id"
            )
            assert [entry.event().subjects for entry in taken] == [(MANAGER.id,), (STOLEN,), (LATER,)]
        assert run("verify", "--db", service.config.journal, "--witness", desk.journal).returncode == 0
        assert faults_in(desk.journal) == []

        by_file, copy = bare("by file"), tmp_path / "floor-copy.db"
        assert "replace --config" in run("restore", copy, "--config", by_file).stderr
        assert "does not answer" in run("replace", "--config", by_file, "--from", copy).stderr
        run("replace", "--config", by_file, "--from", copy, "--without-floor")
        has_it_all(by_file)


def test_the_floors_enrolment_lifts_no_block_on_a_new_computer(config, tmp_path):
    with TableService(load_config(config)) as service:
        service.chips.enrol({STOLEN: 25_00})
        service.chips.block([STOLEN], "Stolen", MANAGER)
    with LocalBroker(tmp_path / "broker") as broker, floor(tmp_path / "floor.db", open_link(broker)) as desk:
        desk.chips.enrol({STOLEN: 25_00})
        eventually(lambda: not desk.collector.fault)
        push(service.config.journal, open_link(broker))
        eventually(lambda: holds_all_of(desk, service))
    service.config.journal.unlink()
    run("replace", "--config", config, "--from", desk.journal)
    with TableService(load_config(config)) as service:
        assert service.chips.chip(STOLEN).status == "blocked"
    assert faults_in(service.config.journal) == []


def test_the_floors_own_computer(tmp_path):
    config, new = tmp_path / "floor.toml", tmp_path / "new" / "floor.toml"
    config.write_text('journal = "floor.db"\n[floor]\nservers = "127.0.0.1:1"\n[collector]\n')
    run("staff", "first-manager", MANAGER.id, MANAGER.name, "--config", config, stdin=f"{PIN}\n{PIN}\n")
    run("staff", "recover-pin", MANAGER.id, "--config", config, stdin="1357\n1357\n")
    run("backup", "--config", config, "--into", tmp_path / "backups")
    done = run("replace", "--config", new, "--from", tmp_path / "backups")
    assert (done.returncode, "has no broker" in done.stdout, "setup floor" in done.stdout) == (0, True, True)
    with open_station(load_station_config(new)) as desk:
        assert (desk.staff.authenticate(MANAGER.id, "1357"), kinds(desk)) == (MANAGER, ["pin_recovered"])
    assert faults_in(desk.journal) == []


def test_a_floor_gets_its_broker_back(tmp_path):
    old, new = (Site("floor", tmp_path / name / "floor.toml") for name in ("old", "new"))
    old.config.parent.mkdir()
    flags = ("--host", "127.0.0.1", "--table", "T1", "--manager", "m1", "--manager-name", "Ada")
    run("setup", "floor", "--yes", "--config", old.config, *flags, stdin=f"{PIN}\n{PIN}\n")
    run("backup", "--config", old.config, "--into", tmp_path / "backups")
    old.config.with_name("floor.db").unlink()
    done = run("replace", "--config", new.config, "--from", tmp_path / "backups")
    assert (done.returncode, "no table need join again" in done.stdout) == (0, True)
    run("setup", "floor", "--yes", "--config", new.config, "--table", "T1")
    for name in ("join-T1.toml", "nats/server.key", "nats/server.pem", "nats/users.conf"):
        assert (new.config.parent / name).read_bytes() == (old.config.parent / name).read_bytes()
    assert Broker(new).config.read_text() == Broker(old).config.read_text().replace(
        str(old.broker), str(new.broker)
    )
