import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.journal.database import open_for_reading
from dealer_assist.service.table_service import TableService
from dealer_assist.table.refusals import Refusal, SignedOut
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in
from tests.support.tables import DEALER, MANAGER, PIN, SUPERVISOR


def recover(config, staff_id, *more, pin="9753"):
    return run("staff", "recover-pin", staff_id, "--config", config, *more, stdin=f"{pin}\n{pin}\n")


def test_the_only_manager_gets_a_new_pin_on_the_record_and_with_an_alert(config, monkeypatch):
    monkeypatch.setenv("SUDO_USER", "tech")
    with TableService(load_config(config)) as service:
        token = service.staff.sign_in(MANAGER)
        assert "another Dealer Assist process" in recover(config, MANAGER.id).stderr
    assert recover(config, MANAGER.id).returncode == 0
    with TableService(load_config(config)) as service:
        assert service.staff.authenticate(MANAGER.id, "9753") == MANAGER
        with pytest.raises(Refusal):
            service.staff.authenticate(MANAGER.id, PIN)
        with pytest.raises(SignedOut):
            service.staff.person_for(token)
        [alert] = service.view(SUPERVISOR).alerts
        assert alert.text.endswith("without a sign-in: for Test Manager (301), by the computer's user tech")
        assert service.view(DEALER).alerts == ()
    with open_for_reading(service.config.journal) as db:
        assert "pin_recovered" in [row.cells["kind"] for row in report(db, "exceptions", Scope()).rows]
    assert faults_in(service.config.journal) == []


def test_it_is_no_way_round_the_other_managers(config):
    with TableService(load_config(config)) as service:
        service.staff.change(SUPERVISOR.id, role="manager")
    assert "is no active manager. These are: 201, 301" in recover(config, DEALER.id).stderr
    assert "Another manager can set it" in recover(config, MANAGER.id).stderr
    assert "4 to 256" in recover(config, MANAGER.id, "--anyway", pin="1").stderr
    assert not entries_of(service.config.journal, "WHERE body LIKE '%new secret%' OR kind = 'alert_raised'")
    assert recover(config, MANAGER.id, "--anyway").returncode == 0
    config.write_text(config.read_text() + '[floor]\nservers = "127.0.0.1:1"\n')
    assert "change them there" in recover(config, MANAGER.id, "--anyway").stderr
