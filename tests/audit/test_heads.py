"""Heads as people copy them, and what is said of one that does not fit."""

import pytest

from dealer_assist.audit.verification import verify
from dealer_assist.core.errors import InputError
from tests.support.commands import run
from tests.support.journals import entries_of, faults_in, forging, play


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    """A short journal, and the head of its closing report."""
    path = play(tmp_path_factory.mktemp("heads") / "journal.db", 1, mishaps=0)
    return path, entries_of(path, "WHERE kind = 'table_closed'")[0].event().report.head


def written(form, head):
    epoch, sequence, digits = head.split(":")
    return form.format(
        head=head,
        place=f"{epoch}:{sequence}",
        hash=digits,
        short=digits[:16],
        capitals=digits.upper(),
        wrapped=f"{digits[:9]}\r\n{digits[9:40]}\r\n{digits[40:]}",
        grouped=" ".join(digits[at : at + 4] for at in range(0, 64, 4)),
        slipped=digits[:5] + ("0" if digits[5] != "0" else "1") + digits[6:],
        dropped=digits[:5] + digits[6:],
    )


@pytest.mark.parametrize(
    "form",
    [
        "Journal head: {head}",
        "Journal head {head}",
        "Journal\u00a0head:\u00a0{head}\u200b",
        "Journal head: {place}:{short}…",
        "Head of table T1: {head}",
        "T1:{head}",
        "t1 {place}:{capitals}",
        "Tl:{head}",
        "T9: {head}",
        '"T1": "{head}",',
        "15 Jun 2026, 21:40:03\tT1\t1\t{head}",
        "Table T1, shift 1. Printed by A. Face, 15 Jun 2026, 21:40:03.\nJournal head {head}\nDealer",
        "{place}:{short} added by the day shift",
        "{place}:{wrapped}",
        "{place} : {grouped}",
        "1:99999:{hash}",
    ],
)
def test_a_head_is_found_however_it_was_copied(closed, form):
    path, head = closed
    summary = verify(path, pytest.fail, [written(form, head)])
    assert summary.held == (f"T1:{head}",)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("Journal head", "is not a head"),
        ("{hash}", "is not a head"),
        ("{head}0", "is not a head"),
        ("{head}\n{place}:9e1bcdcc", "'1:[0-9]+:9e1bcdcc' is not a head"),
        ("{head}\nJournal head: {place}:O{hash}", "is not a head"),
        ("{place}:{slipped}", "a digit or two"),
        ("{place}:{dropped}", "a digit or two"),
    ],
)
def test_a_slip_in_copying_neither_passes_nor_accuses(closed, form, words):
    with pytest.raises(InputError, match=words):
        faults_in(closed[0], [written(form, closed[1])])


def test_a_hash_that_was_changed_in_the_journal_is_not_taken_for_a_slip(journal):
    head = str(entries_of(journal)[29].head)
    with forging(journal) as connection:
        connection.execute("UPDATE journal SET hash = ? WHERE sequence = 30", [written("{slipped}", head)])
    assert {"changed", "head"} <= {fault.kind for fault in faults_in(journal, [head])}


@pytest.mark.parametrize(
    ("label", "table", "words"),
    [
        ("Journal head: ", None, "cut short or rewritten"),
        ("Head of table t1: ", "T1", "cut short or rewritten"),
        ("T9:", "T9", "has no table T9"),
    ],
)
def test_only_the_journal_of_its_table_is_blamed_for_a_missing_head(closed, label, table, words):
    path, head = closed
    [fault] = faults_in(path, [f"{head}\n{label}1:5:{'ab' * 32}"])
    assert (fault.kind, fault.table) == ("head", table) and words in fault.message
    assert ("rewritten" in fault.message) == (table != "T9")


def test_the_command_says_which_table_holds_a_head(closed):
    path, head = closed
    done = run("verify", "--db", path, "--head", f"Journal head: {head}", "--head", f"T7:{head}")
    assert done.returncode == 0 and done.stdout.count(f"The journal holds T1:{head}") == 1
