"""A later release may reorder and extend a shipped game. What was stored does not change with it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import dealer_assist
from tests.support.released import JOURNALS, kept_journal

NEW_BET = """
[[game.bets]]
name = "early"
label = "Early"
role = "side"
board_cards = 3
pays = { royal_flush = 1000 }
"""
READ_EVERYTHING = """
import json, re, sys
from pathlib import Path
from dealer_assist.audit.verification import verify
from dealer_assist.games import GAMES
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.lookups import past_round
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.pit.pages import rounds
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.table.format.people import Person
from dealer_assist.view import projection

frame, faults, shown = Frame(Person(id="1", name="A", role="auditor"), False), [], []
for path in map(Path, sys.argv[1:]):
    verify(path, lambda fault: faults.append(str(fault)))
    with open_for_reading(path) as db:
        found = find_rounds(db, RoundFilter()).rounds
        table = recover(db, found[0].table)[0]
        shown.append(projection.project(table, "T1").model_dump_json())
        for each in found:
            record, rules = past_round(db, each.table, each.number)
            shown.append(projection.past_round(record, rules, table).model_dump_json())
    shown += (rounds.page(path, frame, each.table, each.number, each.epoch, True) for each in found[-3:])
print(json.dumps({"bets": list(GAMES["ultimate"].bet_named), "faults": faults, "shown": shown}))
"""


def test_the_kept_journals_verify_and_show_the_same_under_a_reordered_and_extended_game(tmp_path):
    package = shutil.copytree(Path(dealer_assist.__file__).parent, tmp_path / "later" / "dealer_assist")
    definition = package / "config" / "games" / "ultimate.toml"
    head, *bets = definition.read_text().split("[[game.bets]]")
    definition.write_text("[[game.bets]]".join((head, *reversed(bets))) + NEW_BET)
    journals = []
    for number, name in enumerate(JOURNALS):
        (folder := tmp_path / str(number)).mkdir()
        journals.append(kept_journal(name, folder))

    def read_with(root):
        path = os.pathsep.join((str(root), *sys.path))
        command = [sys.executable, "-P", "-c", READ_EVERYTHING, *journals]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": path}))

    today, later = read_with(Path(dealer_assist.__file__).parents[1]), read_with(package.parent)
    assert later["bets"] == ["bonus", "blind", "ante", "play", "early"]
    assert later["faults"] == []
    assert later["shown"] == today["shown"] != []
