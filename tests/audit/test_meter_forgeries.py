"""A forger who rebuilds the hash chain, against `verify`'s own sums of the meters."""

import json
import shutil

import pytest

from benchmarks.shared_meter import ROYAL, STRAIGHT_FLUSH
from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.backups import back_up
from dealer_assist.journal.entries import GENESIS, INSERT_ENTRY
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.table import commands as c
from tests.support import jackpots
from tests.support.journals import edited, entries_of, faults_in, forging
from tests.support.linked import Floor
from tests.support.tables import MANAGER, NOON_MS, PIN, SUPERVISOR, Engine

LOSER = "2c 5d 7h 9s Kd"


@pytest.fixture(scope="module")
def journals(tmp_path_factory):
    floor = Floor(tmp_path_factory.mktemp("meters"))
    floor.play("T1", LOSER, LOSER, STRAIGHT_FLUSH, LOSER)
    floor.play("T3", LOSER)
    floor.collect("T3")
    floor.adjust(30_000_00)
    floor.exchange("T1")
    floor.play("T3", ROYAL)
    floor.exchange("T3")

    engine = Engine(jackpots.jackpot_rules(side_bets=["jackpot"]))
    for person in (MANAGER, SUPERVISOR):
        Staff(Runner(engine.recorder, lambda: NOON_MS)).add(person, PIN)
    engine.do(c.AdjustMeter(amount=30_000_00, reason="Old system"), MANAGER)
    for hand in (jackpots.NOTHING, jackpots.ROYAL, jackpots.NOTHING):
        jackpots.play(engine, {1: hand})
    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"jackpot": 0}, reason="No bet"), MANAGER)
    engine.approved(c.CorrectRound(round=2, cards={"seat1.2": "Kd"}, reason="Misread"), MANAGER)
    back_up(engine.recorder.store.path, lone := floor.folder / "lone.db")
    return {
        "lone": (lone, "T1"),
        "linked": (floor.journal("T1"), "T1"),
        "desk": (floor.path, DESK),
        "sent": (floor.path, "T1"),
    }


def where(kind, index=0, **fields):
    def find(entries):
        fits = (e for e in entries if e.kind == kind and fields.items() <= json.loads(e.body).items())
        return entries.index(list(fits)[index])

    return find


def moved(reason, index=0):
    return where("meter_moved", index, reason=reason)


def put(*path, to):
    def edit(body):
        for key in path[:-1]:
            body = body[key]
        body[path[-1]] = to

    return lambda entry: [edited(entry, edit)]


def drop(entry):
    return []


def twice(entry):
    return [entry, entry]


def signed_by(staff_id):
    return lambda entry: [entry._replace(author=staff_id)]


RULES, MISSING = "not what its rules make", "a movement of the meter is missing"
FORGERIES = [
    ("lone", where("meter_staked"), put("change", 1, to=50), "not those of the locked bets"),
    ("lone", where("meter_staked"), put("terms", "rules", "to_meter", to="1%"), "names another meter"),
    ("lone", where("meter_staked", -1), put("change", 1, to=-900), "what revision 2 changes of its stakes"),
    ("lone", where("meter_staked", -1), put("round", to=3), "round 3, which has no such revision"),
    ("lone", moved("stakes"), put("amount", to=99), RULES),
    ("lone", moved("stakes"), drop, MISSING),
    ("lone", moved("stakes"), twice, RULES),
    ("lone", moved("seed"), put("amount", to=1), RULES),
    ("lone", where("meter_opened"), put("terms", "stake", to=1), RULES),
    ("lone", moved("prize"), put("amount", to=-1), RULES),
    ("lone", moved("reseed"), put("reserve", to=0), RULES),
    ("lone", moved("returned"), drop, RULES),
    ("lone", where("meter_answered"), put("amount", to=90_000_00), RULES),
    ("lone", where("meter_claimed", -1), put("replaces", to=""), "not what revision 2 gives"),
    ("lone", moved("adjustment"), signed_by(SUPERVISOR.id), "without a manager's signature"),
    ("lone", moved("adjustment"), signed_by("nobody"), "without a manager's signature"),
    ("lone", moved("adjustment"), put("amount", to=-1), RULES),
    ("linked", where("meter_staked"), drop, "did not get what this round's stakes owe it"),
    ("linked", where("meter_staked"), twice, "not those of the locked bets"),
    ("linked", where("meter_claimed"), put("shares", "1", to="100%"), "that the cards do not give"),
    ("linked", where("meter_claimed"), drop, "not what its result gives"),
    ("linked", where("meter_claimed"), twice, "does not take the place"),
    ("linked", where("round_ended", 2), put("record", "claim", to="x"), "another claim or keeper"),
    ("linked", where("meter_answered"), twice, "a claim that was not open"),
    ("linked", where("meter_answered"), drop, "another meter than its keeper gave"),
    ("linked", where("round_corrected"), drop, "which has no such revision"),
    ("linked", where("round_corrected"), put("record", "deal", "meter", to=1), "than its keeper gave"),
    ("linked", where("round_corrected"), put("record", "deal", "house", 0, to="2c"), "only the meter's"),
    ("linked", where("round_corrected"), put("record", "dealer", to="x"), "only the meter's amount"),
    ("sent", where("meter_answered"), put("amount", to=99_000_00), "at 99,000, but the floor booked 80,004"),
    ("desk", moved("stakes", 1), drop, "was passed over"),
    ("desk", moved("stakes", 1), twice, "again, or one that is not in this journal"),
    ("desk", moved("stakes", 1), put("source", "hash", to="0" * 16), "or one that is not in this journal"),
    ("desk", moved("stakes", 1), put("source", to=None), RULES),
    ("desk", moved("stakes", 1), put("amount", to=0), RULES),
    ("desk", moved("prize"), put("stood_at", to=60_000_00), RULES),
    ("desk", moved("prize"), drop, "was passed over"),
    ("desk", moved("reseed"), drop, MISSING),
    ("desk", moved("adjustment"), signed_by(SUPERVISOR.id), "without a manager's signature"),
]  # fmt: skip


def test_the_true_journals_have_no_fault(journals):
    assert [faults_in(path) for path in {path for path, _ in journals.values()}] == [[]] * 3


@pytest.mark.parametrize(("journal", "find", "forge", "message"), FORGERIES)
def test_a_forgery_is_named(journals, tmp_path, journal, find, forge, message):
    true, table = journals[journal]
    path = shutil.copy(true, tmp_path / "forged.db")
    entries = entries_of(path, f"WHERE table_id = '{table}' ORDER BY sequence")
    at, previous = find(entries), GENESIS
    entries[at : at + 1] = forge(entries[at])
    with forging(path) as connection:
        connection.execute("DELETE FROM journal WHERE table_id = ?", (table,))
        for sequence, entry in enumerate(entries, 1):
            entry = entry._replace(sequence=sequence, previous=previous)
            connection.execute(INSERT_ENTRY, entry._replace(hash=(previous := entry.digest())))
    found = [fault.message for fault in faults_in(path) if fault.kind == "meter"]
    assert any(message in each for each in found), found
