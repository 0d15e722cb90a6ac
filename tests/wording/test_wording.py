"""Every code has its sentence, and every sentence goes through gettext."""

import ast
from gettext import NullTranslations
from pathlib import Path
from string import Formatter
from typing import get_args

import pytest

import dealer_assist
from dealer_assist.games import default_rules
from dealer_assist.table.format import causes
from dealer_assist.table.format.records import Alert, AlertKind
from dealer_assist.table.format.stacks import Problem, ProblemKind
from dealer_assist.table.refusals import Facts, Refusal, Why
from dealer_assist.wording.alerts import alert_text
from dealer_assist.wording.devices import fault_words
from dealer_assist.wording.language import Voice, speaking
from dealer_assist.wording.problems import problem_text, trouble_text
from dealer_assist.wording.refusals import REFUSALS, refusal_text

SOURCE = Path(dealer_assist.__file__).parent
RULES = default_rules("ultimate")
AHEAD = causes.FloorAhead(epoch=1, sequence=9)
FACTS = {
    "seat": 3,
    "seats": [1, 2],
    "round": 7,
    "count": 4,
    "amount": 1250_50,
    "amounts": [5_00, 10_00],
    "card": "Kh",
    "role": "manager",
}
FACTS |= {"name": "{name}", "staff_id": "7", "text": "No."}


class Shouting(NullTranslations):
    """Another language: all in capitals, but for the fields."""

    def gettext(self, message):
        return "".join(
            text.upper() + (f"{{{field}}}" if field else "") for text, field, *_ in Formatter().parse(message)
        )

    def pgettext(self, context, message):
        return self.gettext(message)

    def ngettext(self, one, many, count):
        return self.gettext(one if count == 1 else many)


def refusals_in_the_source():
    """Each place that names a refusal, with the facts that it gives."""
    calls = (
        "require Refusal Stale Forbidden SignedOut StillChecking NeedsApproval only_if between_rounds".split()
    )
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in (
                *calls,
                "ReadBack",
                "OutcomeUnknown",
                "kind",
            ):
                named = (each.value for each in node.args if isinstance(each, ast.Constant))
                yield from ((why, {each.arg for each in node.keywords}) for why in named if why in REFUSALS)


def test_every_refusal_is_given_the_facts_that_its_sentence_names():
    assert (list(REFUSALS), FACTS.keys()) == (list(get_args(Why)), Facts.__annotations__.keys())
    raised = list(refusals_in_the_source())
    for why, facts in raised:
        assert {field for _, field, *_ in Formatter().parse(REFUSALS[why]) if field} == facts, why
    blockers = {"rules_not_approved", "deck_left_play", "card_device_down"}
    assert {why for why, _ in raised} | blockers == REFUSALS.keys()


def test_facts_are_written_as_people_read_them():
    texts = [
        refusal_text(Refusal(why, **FACTS)) for why in ("no_such_chip", "still_checking", "signer_too_low")
    ]
    assert texts == [
        "This table has no 1,250.50 chip.",
        "The readers are still checking seats 1 and 2. Confirm again.",
        "{name} is not a manager.",
    ]


ALERTS = [
    (
        Alert(
            kind="chips_moved", seat=2, bet="bonus", amount=5_00, cause=causes.MovedFrom(seat=1, bet="ante")
        ),
        "Seat 2: 5 moved to Bonus after the lock: from seat 1 Ante",
    ),
    (
        Alert(kind="wrong_payout", seat=2, amount=-5_00, cause=causes.WrongPayout(verdict="underpaid")),
        "Seat 2: wrong payout by 5: underpaid",
    ),
    (
        Alert(kind="round_stopped", cause=causes.Stoppage(trouble="jam")),
        "Round stopped: The shuffler jammed during the deal",
    ),
    (
        Alert(kind="tray_variance", amount=-25_00, cause=causes.TrayCounted(shift=2, counted=1_000_00)),
        "The tray is 25 short: shift 2, counted 1,000",
    ),
    (
        Alert(kind="clock_set_back", cause=causes.ClockStepped(minutes=12)),
        "The clock was set back: by 12 min",
    ),
    (Alert(kind="blocked_chip", seat=1, bet="aa", chips=("E1", "E2")), "Seat 1: blocked chip on aa: E1 E2"),
    (
        Alert(kind="cloned_chip", chips=("E1",), cause=causes.TwoTables(rounds=(("A", 1), ("B", 2)))),
        "One chip is in two places: E1 at table A (round 1) and table B (round 2)",
    ),
    (
        Alert(kind="floor", cause=causes.NewEpoch(table="A", epoch=2, cause=AHEAD)),
        "Floor: table A goes on in epoch 2: the floor has entry 1:9, which this journal lacks",
    ),
    (
        Alert(kind="floor", cause=causes.UnreadableMessage(table="A")),
        "Floor: a message of table A cannot be read",
    ),
    (Alert(kind="supervisor_called", detail="{0} <b>"), "The dealer calls the supervisor: {0} <b>"),
]


@pytest.mark.parametrize(("alert", "text"), ALERTS)
def test_an_alert_from_its_facts(alert, text):
    assert alert_text(alert, RULES) == text


def test_another_language_needs_only_a_catalogue(monkeypatch):
    def everything():
        yield from (refusal_text(Refusal(why, **FACTS)) for why in REFUSALS)
        yield from (alert_text(Alert(kind=kind, seat=1, bet="ante"), RULES) for kind in get_args(AlertKind))
        yield from (alert_text(alert, RULES) for alert, _ in ALERTS[:5])
        yield from (problem_text(Problem(kind=kind, right=(1, 2)), RULES) for kind in get_args(ProblemKind))
        yield from map(trouble_text, get_args(causes.TroubleKind))
        for code in get_args(causes.FaultCode):
            for seats in ((), (1, 2)):
                yield from fault_words("", causes.DeviceFault(code=code, seats=seats))

    monkeypatch.setattr(Voice, "catalogue", Shouting())
    with speaking(Voice("loud")):
        shouted = list(everything())
    for given in ("Ante", "Bonus", "Kh", "{name}", "No."):
        shouted = [text.replace(given, "") for text in shouted]
    assert [text for text in shouted if text != text.upper()] == []
    monkeypatch.undo()
    assert next(everything()) == "Auditors can only read."


def test_amounts_and_times_reach_staff_through_one_formatter():
    below = ("core", "games", "wording")  # Whose faults in files are for a terminal.
    paths = [path for path in SOURCE.rglob("*.py") if path.relative_to(SOURCE).parts[0] not in below]
    of_files = ("table/settings.py", "table/chip_looks.py", "files/csv_output.py")
    paths = [path for path in paths if path.relative_to(SOURCE).as_posix() not in of_files]
    texts = {
        path.name: path.read_text(encoding="utf-8") for path in (*paths, *SOURCE.parent.glob("kiosk/**/*.py"))
    }
    assert [name for name, text in texts.items() if "display_amount" in text or "strftime" in text] == []
