"""Accounts from a list."""

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.cli import lists
from dealer_assist.core.errors import InputError
from dealer_assist.registries.staff_lists import read_staff
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.people import Person
from tests.support.card_tables import table_file
from tests.support.commands import run
from tests.support.tables import DEALER, MANAGER, PIN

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
    ("heading", "cell"),
    [("Employment Status", "terminated"), ("Account Status", "disabled"), ("Disabled", "yes")],
)
def test_a_leaver_is_not_active(tmp_path, heading, cell):
    (file := tmp_path / "staff.csv").write_text(
        f"Badge,Name,Role,{heading}\n1,Al,dealer,\n2,Bo,dealer,{cell}"
    )
    assert [each.active for each in read_staff(file).people] == [True, False]


def test_at_a_terminal_an_import_asks_before_it_passes_anything_over(config, monkeypatch):
    monkeypatch.setattr(lists, "_is_at_a_terminal", lambda: True)
    (file := config.with_name("list.csv")).write_text(
        "uid,value,id,name,role\nE004015012340001,5,a,Al,dealer"
    )
    for kind, done in (("chips", "Enrolled: 1."), ("staff", "New: 1.")):
        command = kind, "import", file, "--config", config, "--as", MANAGER.id
        declined = run(*command, stdin=f"n\n{PIN}\n")
        assert declined.returncode and "Import all the same?" in declined.stderr
        assert done in run(*command, stdin=f"y\n{PIN}\n").stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,name,role,PIN\n1,Ann,dealer,4711", "PINs do not belong in a list: delete the column 'PIN'"),
        ("id,name,role,PIN number\n1,Ann,dealer,4711", "delete the column 'PIN number'"),
        ("id,name,role,Mot de passe initial\n1,Ann,dealer,4711", "PINs do not belong"),
        ("id,name,role,Leaving date\n1,Ann,dealer,4711", "under 'Leaving date' could be a status"),
        ("id,name,role,HR status\n1,Ann,dealer,T", "could be a status"),
        ("id,name,role,Note\n1,Ann,dealer,resigned in May", "could be a status"),
        ("Leavers\nid,name,role\n1,Ann,dealer", "everybody's status"),
        ("id,name,role,Active (0=yes)\n1,Ann,dealer,1", "in the heading"),
        ('id,name,role,a,b\n1,Ann,dealer,,"x\n2,Bo,dealer"', "swallows it"),
        ("id,name,role\n1,Ann,chef", "line 2: 'chef' is not a role"),
        ("id,name,role\n../1,Ann,dealer", "line 2: id: use up to 32"),
        ("id,name,role\n1,,dealer", "line 2: name: use 1 to 60"),
        ("id,name,role\n1,Ann,dealer\n1,Bob,dealer", "line 3: the id 1 is given otherwise on line 2"),
        ("id,name,role,status\n1,Ann,dealer,on leave", "is not a status"),
    ],
)
def test_a_faulty_list_names_its_cause_and_no_pin(tmp_path, text, cause):
    (file := tmp_path / "staff.csv").write_text(text)
    with pytest.raises(InputError, match=cause) as refused:
        read_staff(file)
    assert "4711" not in "".join(refused.value.faults).replace(str(file), "")
