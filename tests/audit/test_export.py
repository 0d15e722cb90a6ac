import csv
import io
from decimal import Decimal

import pytest

from dealer_assist.files.csv_output import amount_cell, write_csv
from tests.support.commands import json_lines, run
from tests.support.journals import entries_of, forging


def test_every_ended_round_once_in_its_latest_revision(floor, records):
    assert [(record["table"], record["round"]) for record in records] == [
        *(("T1", number) for number in range(1, 91)),
        *(("T2", number) for number in range(1, 51)),
    ]
    corrected = {
        (entry.table_id, entry.round) for entry in entries_of(floor, "WHERE kind = 'round_corrected'")
    }
    assert corrected
    assert {(record["table"], record["round"]) for record in records if record["revision"] > 1} == corrected
    assert {(record["status"], "result" in record) for record in records} == {
        ("settled", True),
        ("void", False),
    }


def test_settle_gives_each_records_result_again(floor, records):
    exported = run("export", "--db", floor).stdout
    results = json_lines(run("settle", "--json", "--db", floor, stdin=exported).stdout)
    assert results == [record["result"] for record in records if record["status"] == "settled"]
    refused = run("settle", "--json", stdin=exported)
    assert (refused.returncode, "fingerprint" in refused.stderr) == (2, True)


def test_the_csv_for_a_french_spreadsheet_has_the_same_figures(floor):
    plain, french = (
        run("export", "--db", floor, "--format", "csv", *more).stdout for more in ((), ("--locale", "fr"))
    )
    assert french.startswith("\ufefftable;epoch;")
    rows = csv.DictReader(io.StringIO(plain)), csv.DictReader(io.StringIO(french), delimiter=";")
    for ours, theirs in zip(*rows, strict=True):
        assert theirs["net"] == ours["net"].replace(".", ",")
        assert theirs["day"].split("/") == ours["day"].split("-")[::-1]
        assert theirs["ended_at (UTC)"][11:] == ours["ended_at"][11:-1]


def test_the_csv_adds_up_to_the_records(floor, records):
    rows = list(csv.DictReader(io.StringIO(run("export", "--db", floor, "--format", "csv").stdout)))
    assert {(row["table"], int(row["round"])) for row in rows} == {(r["table"], r["round"]) for r in records}
    assert {"pay", "push", "take", "return", "deduct"} == {row["action"] for row in rows}
    seats = [seat for record in records if "result" in record for seat in record["result"]["seats"]]
    assert sum(Decimal(row["net"]) for row in rows) == sum(Decimal(seat["total"]) for seat in seats)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@x", " =1", "\t=1", "\r=1", "a;=1", "a\n=1", '"=1'])
def test_text_never_becomes_a_formula(text):
    out = io.StringIO()
    write_csv(out, [[text, amount_cell(-750), "half-way, Zoë"]])
    [[cell, amount, plain]] = csv.reader(io.StringIO(out.getvalue(), newline=""))
    assert (cell.replace("'", ""), amount, plain) == (text, "-7.50", "half-way, Zoë")
    assert cell[0] not in "=+-@\t\r"
    assert ";=" not in cell and "\n=" not in cell


def test_a_damaged_record_stops_the_export_with_its_place(journal):
    with forging(journal) as connection:
        connection.execute("UPDATE journal SET body = '{}' WHERE kind = 'round_ended' AND round = 1")
    done = run("export", "--db", journal)
    assert (done.returncode, "of table T1 is damaged" in done.stderr) == (2, True)
