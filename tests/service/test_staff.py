"""Accounts, lock-out and sign-ins."""

import subprocess
import sys
from pathlib import Path

import pytest

from dealer_assist.app.serving import running
from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format.registries import SIGN_IN_MS
from dealer_assist.table.refusals import Forbidden, SignedOut
from tests.support.commands import run
from tests.support.refusals import refused
from tests.support.tables import DEALER, MANAGER, PIN, SUPERVISOR, hand_table


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service


def let_pass(service, ms):
    then = service.runner.now_ms() + ms
    service.runner.now_ms = lambda: then


def test_a_sign_in_expires(service):
    token = service.staff.sign_in(DEALER)
    assert service.staff.person_for(token) == DEALER
    let_pass(service, SIGN_IN_MS)
    with pytest.raises(SignedOut):
        service.staff.person_for(token)


def test_disabling_ends_sign_ins_but_never_of_the_only_manager(service):
    token = service.staff.sign_in(DEALER)
    service.staff.disable(DEALER.id, MANAGER)
    with pytest.raises(SignedOut):
        service.staff.person_for(token)
    with pytest.raises(SignedOut):
        service.staff.authenticate(DEALER.id, PIN)
    with pytest.raises(InputError, match="only manager"):
        service.staff.disable(MANAGER.id, MANAGER)


def test_a_new_role_bites_in_open_sign_ins_and_waiting_requests(service):
    token = service.staff.sign_in(DEALER)
    service.command(c.Fill(count={5_00: 20}), author=DEALER, ask_pit=True)
    service.staff.change(DEALER.id, name="Married Name", by=MANAGER)
    assert service.staff.person_for(token).name == "Married Name" and service.runner.table.asks
    service.staff.change(DEALER.id, role="auditor", by=MANAGER)
    assert not service.runner.table.asks and service.runner.table.endings[-1].answer.lapse == "role"
    with refused(Forbidden, "Auditors can only read"):
        service.command(c.Tap(), author=service.staff.person_for(token))


def test_the_last_active_manager_is_not_demoted(service):
    service.staff.change(SUPERVISOR.id, role="manager")
    service.staff.disable(SUPERVISOR.id)
    with pytest.raises(InputError, match="only manager"):
        service.staff.change(MANAGER.id, role="supervisor")
    service.staff.enable(SUPERVISOR.id)
    service.staff.change(MANAGER.id, role="supervisor")
    assert service.staff.authenticate(SUPERVISOR.id, PIN).role == "manager"


def test_the_file_holds_no_secret_or_token_and_the_journal_no_hash(service):
    service.staff.set_secret(DEALER.id, "correct horse")
    token = service.staff.sign_in(DEALER)
    with service.store.reading() as db:
        dump = list(db.iterdump())
    assert not any("correct horse" in line or token in line for line in dump)
    assert {line.split()[2] for line in dump if "$argon2id$" in line} == {'"staff"'}


def test_the_commands_change_an_account_and_the_managers_own_pin(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text('table = "T1"\njournal = "T1.db"\nrules = "ultimate"\nport = 0\n')

    def staff(*arguments):
        return run("staff", *arguments, "--config", config, stdin=f"{PIN}\n" * 3)

    staff("first-manager", "m1", "Manager")
    assert staff("change", "m1", "--name", "Renamed", "--as", "m1").stdout == "m1 is changed.\n"
    own = staff("set-pin", "m1", "--as", "m1")
    assert (own.returncode, own.stderr) == (
        0,
        "PIN of m1:New PIN or password for m1:Repeat for confirmation:",
    )
    assert "has a new PIN" in own.stdout
    assert "Renamed" in staff("list", "--as", "m1").stdout


def test_the_commands_make_the_first_manager_and_work_with_the_service_down_or_up(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text('table = "T1"\njournal = "T1.db"\nrules = "ultimate"\nport = 0\n')

    def staff(*arguments, typed):
        return run("staff", *arguments, "--config", config, stdin=typed)

    # As it is installed, and so at the full cost of a hash.
    first = [Path(sys.executable).with_name("dealer-assist"), "staff", "first-manager", "m1", "Manager"]
    subprocess.run([*first, "--config", config], input=b"1357\n1357\n", check=True, start_new_session=True)
    assert b"$argon2id$v=19$m=19456,t=2," in (tmp_path / "T1.db").read_bytes()
    assert staff("first-manager", "m2", "Second", typed="1357\n1357\n").returncode == 2
    added = staff("add", "D1", "[red]Dealer", "--role", "dealer", "--as", "m1", typed="1357\n2468\n2468\n")
    assert added.stdout.strip() == "d1 is added as dealer."
    with TableService(load_config(config)) as service, running(service) as url:
        config.write_text(config.read_text().replace("port = 0", f"port = {url.rpartition(':')[2]}"))
        assert "[red]Dealer" in staff("list", "--as", "m1", typed="1357\n").stdout
        refused = staff("disable", "m1", "--as", "d1", typed="2468\n")
        assert (refused.returncode, "Only a manager" in refused.stderr) == (2, True)
