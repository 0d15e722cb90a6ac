"""A round's page and sheet say what the dealer saw, and how each irregular thing ended."""

import html
import re

import pytest

from dealer_assist.pit.pages import rounds
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.table import commands as c
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import DeviceFault
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.readings import Observe, PayoutsSeen
from tests.support.released import kept_journal, said_of
from tests.support.replays import misquotes, served_prompts
from tests.support.tables import AUDITOR, DEALER, MANAGER, SUPERVISOR, hand_table, play_by_hand


def test_each_step_by_hand_quotes_the_screen_that_was_served(tmp_path):
    """`tests/simulation/test_dealer.py` asks the same of rounds with devices and faults."""
    with hand_table(tmp_path, controls={"stub_count_rounds": 2}) as service:
        served = served_prompts(service)
        for _ in range(3):
            play_by_hand(service)
        correct(service, 3, play=30_00)
        play_by_hand(service)
    wrong, share = misquotes(service.config.journal, "T1", range(1, 5), served)
    assert wrong == []
    assert share > 0.9


def correct(service, number=1, reason="Misread", **amounts):
    correction = c.CorrectRound(round=number, seat=1, amounts=amounts, reason=reason)
    service.command(correction, author=DEALER, approver=SUPERVISOR)


def texts(journal, number=1, table="T1", epoch=None):
    """Of the page, and of the sheet."""
    frame = Frame(AUDITOR, writable=False)
    pages = (
        rounds.page(journal, frame, table, number, epoch, False),
        rounds.sheet(journal, frame, table, number, epoch),
    )
    return [" ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split()) for page in pages]


def told(service, *patterns, number=1):
    for text in texts(service.config.journal, number):
        for pattern in patterns:
            assert re.search(pattern.replace("WHEN", r"at [^.]*\d\d:\d\d:\d\d"), text), text


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service


def test_a_difference_is_owed_until_it_is_paid(service):
    play_by_hand(service)
    correct(service, play=30_00)
    told(service, "Seat 1, Play: 40 → 30", "Seat 1's result: \\+50 → \\+40", "Seat 1 owed 10: still owed")
    service.command(c.MarkPaid(), author=DEALER)
    told(service, f"Seat 1 owed 10: collected, by {DEALER.name} WHEN")
    assert not any("Take 10" in text or "still owed" in text for text in texts(service.config.journal))


def test_differences_that_cancel_or_are_written_off(service):
    play_by_hand(service)
    correct(service, play=30_00)
    correct(service, play=40_00)
    correct(service, play=20_00)
    service.command(c.WriteOff(round=1, seat=1, reason="Left"), author=SUPERVISOR, approver=MANAGER)
    told(
        service,
        "Seat 1 owed 10: set off against another difference",
        "Seat 1 was owed 10: set off against another difference",
        f"Seat 1 owed 20: written off, by {SUPERVISOR.name}, approved by {MANAGER.name}, WHEN: Left",
    )


def test_a_corrected_card_is_named_and_so_is_a_refused_correction(service):
    play_by_hand(service)
    play_by_hand(service)
    for card, approve in (("4c", False), ("4d", True)):
        service.command(
            c.CorrectRound(round=1, cards={"seat1.2": card}, reason="Look"), author=DEALER, ask_pit=True
        )
        told(service, "Not answered yet")
        [ask] = service.runner.table.asks
        service.command(
            c.AnswerAsk(ask=ask, approve=approve, reason="Camera says no" * (not approve)), author=SUPERVISOR
        )
    told(
        service,
        f"4 of clubs.*Refused by {SUPERVISOR.name}: Camera says no, WHEN",
        "Corrected: revision 2. Seat 1, second card: Q of hearts → 4 of diamonds",
    )
    assert "Refused" not in texts(service.config.journal, 2)[0]


@pytest.mark.parametrize(
    ("verdicts", "then", "patterns"),
    [
        (
            ["underpaid", "right"],
            None,
            [f"Underpaid by 5. Mended by {DEALER.name}: the readers saw it right WHEN"],
        ),
        (
            ["underpaid"],
            c.OverridePayout(seat=1, reason="Reader"),
            [f"Underpaid by 5. Overridden by {SUPERVISOR.name} WHEN: Reader"],
        ),
        (["underpaid"], c.VoidRound(reason="Fight"), ["Underpaid by 5. The round was voided by"]),
        (
            ["unverified"],
            None,
            ["Payout not verified", f"Confirmed by {DEALER.name} WHEN. The readers never saw it right"],
        ),
    ],
)
def test_how_a_doubtful_payout_ended(service, verdicts, then, patterns):
    play_by_hand(service, confirm=False)
    for verdict in verdicts:
        check = PayoutCheck(seat=1, verdict=verdict, difference=-5_00 * (verdict == "underpaid"))
        service.runner.submit(PayoutsSeen(checks=(check,)))
    if then:
        service.command(then, author=DEALER, approver=SUPERVISOR)
    if service.runner.table.round.begun:
        service.command(c.Confirm(), author=DEALER)
    told(service, *patterns)
    assert "Payouts checked" not in texts(service.config.journal)[1] or "right" in verdicts


def test_a_device_fault_from_before_the_round(service):
    def device(fault):
        service.runner.submit(Observe(event=e.DeviceChanged(device="Shoe", reads="cards", fault=fault)))

    play_by_hand(service)
    device(DeviceFault(code="jam"))
    play_by_hand(service)
    device(None)
    play_by_hand(service)
    told(service, "Device fault.*It lasted to the end of the round", number=2)
    assert not any("Device fault" in texts(service.config.journal, number)[1] for number in (1, 3))


def test_the_sheet_leaves_nothing_out(service):
    service.command(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER)
    service.command(c.Tap(), author=DEALER)
    for call in range(6):
        service.command(c.CallSupervisor(reason=f"call {call}"), author=DEALER)
    service.command(c.VoidRound(reason="Enough"), author=DEALER, approver=SUPERVISOR)
    notes = [f"note {number} {'and so on ' * 190}end" for number in range(5)]
    for command in (*(c.AddNote(round=1, text=note) for note in notes), *[c.MarkReviewed(round=1)] * 4):
        service.command(command, author=SUPERVISOR)
    told(service, *notes, *(f"call {call}" for call in range(6)), f"Reviewed by {SUPERVISOR.name}, last at")


def test_old_journals_say_how_differences_ended_and_quote_no_screen(tmp_path):
    pages = []
    for name in ("format1/table", "format1/corrected", "format1/first"):
        (tmp_path / name).mkdir(parents=True)
        journal = kept_journal(name, tmp_path / name)
        pages += [texts(journal, r["round"], r["table"], r["epoch"])[0] for r in said_of(name)["records"]]
    for ending in (": (paid|collected), by", ": never recorded as paid", ": still owed"):
        assert any(re.search(ending, page) for page in pages), ending
    assert not any("screen then said" in page for page in pages)
