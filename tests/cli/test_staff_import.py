"""Accounts from a list."""

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.registries.staff_lists import read_staff
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.people import Person
from tests.support.card_tables import table_file
from tests.support.commands import run
from tests.support.tables import DEALER, MANAGER, PIN

pytestmark = pytest.mark.filterwarnings("ignore::getpass.GetPassWarning")

ZOE, LEO = (
    Person(id="a7", name="Zoé Roux", role="dealer"),
    Person(id="008", name="Léo Petit", role="supervisor"),
)
FRENCH = """Matricule;Nom;Prénom;Fonction;Statut;Tél
A7;Roux;Zoé;Croupière;actif;1
008;Petit;Léo;Chef de table;;
9;Blanc;Max;croupier;parti;
"""


@pytest.fixture
def config(tmp_path):
    path = table_file(tmp_path, "")
    with TableService(load_config(path)) as service:
        for person in (MANAGER, DEALER):
            service.staff.add(person, PIN)
    return path


def imported(config, text, *options, typed=""):
    (file := config.with_name("staff.csv")).write_text(text, encoding="cp1252")
    return run(
        "staff", "import", file, "--config", config, "--as", MANAGER.id, *options, stdin=f"{PIN}\n{typed}"
    )


def accounts(config):
    with TableService(load_config(config)) as service:
        return dict(service.staff.people())


def test_each_types_a_pin_now_or_stays_disabled_until_one_is_set(config):
    assert "Nothing was done" in imported(config, FRENCH, "--check").stdout
    assert len(accounts(config)) == 2
    done = imported(config, FRENCH, "--ask-pins", typed="12\n4711\n4712\n4711\n4711\n\n")
    assert "New: 2. Changed: 0. Known already: 0. Not active, so left out: 1." in done.stdout
    assert "in the console: 008\n" in done.stdout and "Passed over the column 'Tél'" in done.stderr
    assert "New: 0. Changed: 0. Known already: 2." in imported(config, FRENCH).stdout
    with TableService(load_config(config)) as service:
        assert (LEO, False) in service.staff.people()
        assert service.staff.authenticate("a7", "4711") == ZOE


def test_an_account_changes_only_with_update_and_never_ones_own(config):
    text = f"id,name,role,active\n{DEALER.id},New Name,supervisor,no\n5,Ann,auditor,yes\n"
    before = accounts(config)
    assert "With --update, " in imported(config, text).stderr
    assert "your own account" in imported(config, f"{text}{MANAGER.id},M,dealer,yes", "--update").stderr
    assert accounts(config) == before
    assert "dealer becomes supervisor, active becomes disabled" in imported(config, text, "--update").stdout
    assert accounts(config)[Person(id=DEALER.id, name="New Name", role="supervisor")] is False


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name,role,PIN\n1,Ann,dealer,4711", "PINs do not belong in a list: delete the column 'PIN'"),
        ("id,name,role\n1,Ann,chef", "line 2: 'chef' is not a role"),
        ("id,name,role\n../1,Ann,dealer", "is not an id"),
        ("id,name,role\n1,,dealer", "is not a name"),
        ("id,name,role\n1,Ann,dealer\n1,Bob,dealer", "line 3: the id 1 is given otherwise on line 2"),
        ("id,name,role,status\n1,Ann,dealer,on leave", "is not a status"),
    ],
)
def test_a_faulty_list_names_its_cause_and_no_pin(tmp_path, text, cause):
    (file := tmp_path / "staff.csv").write_text(text)
    with pytest.raises(InputError, match=cause) as refused:
        read_staff(file)
    assert "4711" not in "".join(refused.value.faults).replace(str(file), "")
