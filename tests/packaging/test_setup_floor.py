"""The files that `setup floor` writes, under a real broker with TLS."""

import shutil
import stat
import time

import pytest

from dealer_assist.app.desk import Desk, collecting
from dealer_assist.app.stations import load_station_config
from dealer_assist.simulation.broker import LocalBroker
from tests.support.setups import faults, set_up


@pytest.fixture
def floor(tmp_path, computer):
    (tmp_path / "floor").mkdir()
    set_up(config := tmp_path / "floor" / "floor.toml", "--host", "127.0.0.1", "--table", "T7", role="floor")
    return config


def test_a_table_joins_with_the_floors_file_and_doctor_follows_the_broker(floor, config):
    nats = floor.parent / "nats"
    broker = LocalBroker(nats, (nats / "broker.conf").read_text())
    assert "come from the floor" in set_up(config, "--join", floor.with_name("join-T7.toml")).stdout
    for path in (floor, config):
        text = path.read_text().replace(":4222", f":{broker.port}").replace("port = 8480", "port = 0")
        path.write_text(text.replace('host = "0.0.0.0"', "port = 0"))
    assert "Broker" in faults("--config", config)
    with broker, Desk(load_station_config(floor)) as desk, collecting(desk):
        while "no collector" in (found := faults("--config", floor)).get("Broker", ""):
            time.sleep(0.1)
        assert (list(found), list(faults("--config", config))) == (["Backup"], ["Backup"])
        config.write_text(config.read_text().replace('password = "', 'password = "0'))
        assert "Authorization Violation" in faults("--config", config)["Broker"]


def test_a_second_run_keeps_the_certificate_and_passwords_and_no_secret_is_open(floor):
    def written():
        return {
            path: path.read_bytes()
            for path in floor.parent.rglob("*")
            if path.suffix in (".toml", ".pem", ".key", ".conf")
        }

    before, users = written(), floor.parent / "nats" / "users.conf"
    floor.with_name("join-T7.toml").unlink()
    assert set_up(floor, "--host", "127.0.0.1", "--table", "T8,T7", role="floor").returncode == 0
    after = written()
    assert {path.name for path in after if after[path] != before.get(path)} == {"users.conf", "join-T8.toml"}
    assert set(before[users].splitlines()) < set(after[users].splitlines())
    assert {stat.S_IMODE(path.stat().st_mode) for path in after} == {0o600}


def test_a_damaged_file_from_the_floor_leaves_a_joined_table_as_it_was(floor, config):
    set_up(config, "--join", joining := floor.with_name("join-T7.toml"), "--no-start")
    trusted = config.with_name("ca.pem").read_text()
    joining.write_text(joining.read_text().replace("MII", "?", 1))
    assert "not a readable PEM" in set_up(config, "--join", joining).stderr
    assert config.with_name("ca.pem").read_text() == trusted


def test_another_tables_file_a_bad_name_and_a_broker_elsewhere_are_refused(floor, config):
    set_up(config)
    assert (
        "is for table T7, and this is T1" in set_up(config, "--join", floor.with_name("join-T7.toml")).stderr
    )
    assert "not the config of a floor" in set_up(config, role="floor").stderr
    assert "--table: use up to 32" in set_up(floor, "--table", "../T9", role="floor").stderr
    assert "--host: write a host name" in set_up(floor, "--host", "pit:4222", role="floor").stderr
    shutil.rmtree(floor.parent / "nats")
    assert "not on this computer" in set_up(floor, "--table", "T9", role="floor").stderr
