import json
import subprocess

import pytest

from benchmarks import faulty_rounds
from benchmarks.felt_check import differs
from dealer_assist.journal.database import open_for_reading
from tests.support.commands import PROGRAM, json_lines, run


def simulate(db, *options):
    done = run("simulate", "--db", db, "--json", *options)
    assert (done.returncode, done.stderr) == (0, "")
    return json_lines(done.stdout)


def deals(records):
    return [(record["board"], record["dealer"], record["seats"]) for record in records]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    options = ("--rounds", 4, "--seed", 7, "--table", "T9", "--truth", folder / "truth.jsonl")
    return folder, simulate(folder / "t.db", *options)


def test_the_records_are_the_export_and_settle_again(played):
    folder, records = played
    assert [(r["table"], r["round"], r["status"]) for r in records] == [
        ("T9", n, "settled") for n in (1, 2, 3, 4)
    ]
    exported = run("export", "--db", folder / "t.db").stdout
    assert json_lines(exported) == records
    results = [record["result"] for record in records]
    assert json_lines(run("settle", "--json", stdin=exported).stdout) == results
    assert json_lines(run("settle", "--json", folder / "truth.jsonl").stdout) == results


def test_nobody_can_sign_in_to_a_simulated_journal(played):
    with open_for_reading(played[0] / "t.db") as db:
        assert db["staff"].count == 0


def test_a_seed_gives_the_same_rounds_and_play_goes_on_with_new_ones(played, tmp_path):
    again = simulate(tmp_path / "t.db", "--rounds", 2, "--seed", 7)
    assert deals(again) == deals(played[1][:2])
    (third,) = simulate(tmp_path / "t.db", "--rounds", 1, "--seed", 7)
    assert third["round"] == 3
    assert third["board"] != again[0]["board"]


def test_play_goes_on_after_a_kill_with_another_game_and_source(tmp_path):
    db = tmp_path / "t.db"
    command = [*PROGRAM, "simulate", "--db", db, "--rounds", "1000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        acknowledged = [json.loads(process.stdout.readline()) for _ in range(2)]
        process.kill()
    later = simulate(db, "--rounds", 3, "--game", "casino-holdem", "--cards", "shoe")
    exported = json_lines(run("export", "--db", db).stdout)
    assert exported[:2] == acknowledged
    assert exported[-3:] == later
    assert [record["round"] for record in exported] == list(range(1, len(exported) + 1))
    assert later[-1]["game"] == "casino-holdem"
    assert run("verify", "--db", db).returncode == 0


def test_people_get_a_line_a_round_and_a_summary(tmp_path):
    lines = run("simulate", "--db", tmp_path / "t.db", "--rounds", 2).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [["Round", "1"], ["Round", "2"], ["2", "settled,"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--game", "snap"), "--game: 'snap' is not a game"),
        (("--table", "a b"), "--table: use up to 32"),
        (("--truth", "{db}"), "would overwrite the journal"),
        (("--truth", "{db}/none/truth"), "--truth:"),
        (("--db", "{db.parent}"), "unable to open"),
    ],
)
def test_bad_options_are_named(tmp_path, options, message):
    db = tmp_path / "t.db"
    done = run("simulate", "--db", db, *(option.format(db=db) for option in options))
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(("seed", "cards"), [(0, "shuffler"), (2, "shoe"), (4, "scanner")])
def test_faulty_rounds_are_settled_as_they_lay(tmp_path, cards, seed):
    played = faulty_rounds.play(tmp_path, cards, "ultimate", 8, seed)
    assert [measure for measure in faulty_rounds.judge(played) if not measure.met] == []


def test_the_comparison_sees_a_wrong_card_bet_or_status(played):
    folder, (record, *_) = played
    truth = json_lines((folder / "truth.jsonl").read_text())[0]
    seat, *others = record["seats"]
    assert not differs(record, truth)
    assert differs(record | {"dealer": seat["cards"]}, truth)
    assert differs(record | {"seats": [seat | {"bets": seat["bets"] | {"ante": "1.00"}}, *others]}, truth)
    assert differs(record, truth | {"status": "void"})
