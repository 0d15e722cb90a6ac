import subprocess
import sys
from pathlib import Path

from tests.support.commands import json_lines, run

CASES = Path(__file__).parents[1] / "games" / "rounds.jsonl"
LINES = CASES.read_text(encoding="utf-8").splitlines()


def test_the_rounds_that_dealers_get_wrong():
    done = run("settle", CASES, "--json")
    assert done.returncode == 0
    assert len(LINES) == 30
    for case, result in zip(json_lines("\n".join(LINES)), json_lines(done.stdout), strict=True):
        dealer = {key: result["dealer"][key] for key in ("hand", "qualifies")}
        seats = [{key: seat[key] for key in ("seat", "hand", "net")} for seat in result["seats"]]
        assert {"dealer": dealer, "seats": seats} == case["result"], case["note"]


def test_a_result_explains_itself(tmp_path):
    rules = tmp_path / "house.toml"
    rules.write_text('game = "ultimate"\n[payouts]\nsmallest_chip = 1\ncap = 50')
    [result] = json_lines(run("settle", "--json", "--rules", rules, stdin="\ufeff" + LINES[3]).stdout)
    [seat] = result["seats"]
    assert (seat["five"], seat["reason"]) == ("Kd Qd 9d 5d 4d", "flush beats high card")
    assert (seat["cap_deduction"], seat["total"]) == ("3.00", "50.00")
    assert seat["bets"]["blind"] == {
        "stake": "5.00",
        "action": "pay",
        "odds": "3:2",
        "amount": "8.00",
        "rounding": "0.50",
        "reason": "flush",
    }


def test_for_people_a_note_stays_text():
    done = run("settle", stdin=LINES[3].replace("the Blind is", "[/bold]\\u001b[2J"))
    assert "[/bold] [2J" in done.stdout
    assert "Blind PAY 5 3:2 +7.50 flush" in " ".join(done.stdout.split())


def test_every_fault_is_named_and_no_result_slips_into_another_rounds_place():
    lines = [LINES[0], LINES[1][:60], LINES[2], LINES[0].replace("Ks Qh", "Kd Qh")]
    done = run("settle", "--json", stdin="\n".join(lines))
    assert (done.returncode, len(json_lines(done.stdout))) == (2, 1)
    broken, duplicate = done.stderr.splitlines()
    assert broken.startswith("standard input: line 2: is not JSON")
    assert duplicate == "standard input: line 4: duplicate card Kd"


def test_rules_are_listed_shown_and_checked(tmp_path):
    listed = {row["name"]: row["fingerprint"] for row in json_lines(run("rules", "list", "--json").stdout)}
    copy = tmp_path / "copy.toml"
    copy.write_text(run("rules", "show", "ultimate-bonus-a").stdout, encoding="utf-8")
    checked = run("rules", "check", copy, "--no-edges")
    assert (checked.returncode, listed["ultimate-bonus-a"] in checked.stdout) == (0, True)

    copy.write_text(copy.read_text(encoding="utf-8").replace('"9:1"', '"90:1"'), encoding="utf-8")
    refused = run("rules", "check", copy)
    assert refused.returncode == 2
    assert "pays.bonus.four_of_a_kind: pays 30:1, less than the worse hand full_house" in refused.stderr


def test_a_round_of_a_houses_game_asks_for_its_rules():
    done = run("settle", stdin=LINES[3].replace('"ultimate"', '"triple"'))
    assert "its rules with --rules FILE, or its journal with --db PATH" in " ".join(done.stderr.split())


def test_a_quick_start_does_not_undo_the_collectors_threshold_that_a_command_has_chosen():
    program = """import gc
from dealer_assist.cli import _start_quickly
usual = gc.get_threshold()
for chosen in (None, 50_000):
    _start_quickly()
    if chosen:
        gc.set_threshold(chosen)
    gc.collect()
    assert gc.get_threshold()[0] == (chosen or usual[0])"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_one_round_is_settled_without_what_is_slow_to_load():
    program = """import sys, contextlib
from dealer_assist.cli import main
with contextlib.suppress(SystemExit):
    main()
from dealer_assist.games.catalogue import shipped_game
print(shipped_game.cache_info().currsize, *{"typer", "babel", "importlib.metadata"} & set(sys.modules))
from pydantic.plugin._loader import PYDANTIC_ENTRY_POINT_GROUP as group
print(group)"""
    command = [sys.executable, "-c", program, "settle", "--json"]
    result, *rest = subprocess.check_output(command, input=LINES[0], text=True).splitlines()
    assert (json_lines(result), rest) == (
        json_lines(run("settle", CASES, "--json").stdout)[:1],
        ["1", "pydantic"],
    )
