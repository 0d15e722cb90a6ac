"""`players`, its lists, and the players of `simulate`."""

from collections import Counter
from datetime import date

import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.registries.player_lists import read_players
from dealer_assist.registries.players import Listed
from tests.support.commands import json_lines, run
from tests.support.journals import entries_of, faults_in, play
from tests.support.tables import MANAGER, PIN

CONFIG = """table = "T1"
journal = "T1.db"
rules = "ultimate"
"""
FRENCH = """N° client;Prénom;Nom;Carte;Statut;Date de fin;Motif
0042;Jeanne;Dupont;04A1B2C3;;;
0042;Jeanne;Dupont;04A1B2C4;;;
77;Paul;Martin;;Auto-exclu;2099-06-30;À sa demande
"""


def listed(folder, text):
    (folder / "list.csv").write_text(text, encoding="utf-8")
    return folder / "list.csv"


def test_a_list_gives_names_cards_and_bars(tmp_path):
    assert read_players(listed(tmp_path, FRENCH)).players == [
        Listed("42", "Jeanne Dupont", ("4A1B2C3", "4A1B2C4")),
        Listed("77", "Paul Martin", bar="self_excluded", until=date(2099, 6, 30), reason="À sa demande"),
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Self-excluded players\nnumber,name\n1,Dupont", "everybody's status"),
        ("number,name,Excluded\n1,Dupont,yes", "could be a bar"),
        ("number,name,note\n1,Dupont,self-exclusion", "could be a bar"),
        ("number,name,reason\n1,Dupont,Cheating", "no status"),
        ("number,name,status\n1,Dupont,gold", "not a status"),
        ("number,name,status,until\n1,Dupont,barred,03/04/2031", "not a day"),
        ("number,name\n6.04E+15,Dupont", "rounded"),
        ("number,name\nDupont,1", "a player's number"),
        ("number,name\n1,Dupont\n01,Martin", "otherwise on line 2"),
        ("number,name,card\n1,Dupont,9\n2,Martin,9", "stands for player 1 too"),
    ],
)
def test_a_list_that_could_lose_a_bar_or_mix_up_players_is_refused(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault) as raised:
        read_players(listed(tmp_path, text))
    assert "Dupont" not in str(raised.value)


def test_from_import_to_erasure(tmp_path):
    config = tmp_path / "table.toml"
    config.write_text(CONFIG)
    assert not run(
        "staff", "first-manager", MANAGER.id, "M", "--config", config, stdin=f"{PIN}\n" * 2
    ).returncode

    def players(*arguments):
        done = run("players", *arguments, "--config", config, "--as", MANAGER.id, stdin=f"{PIN}\n")
        return done.stdout if done.returncode == 0 else done.stderr

    assert "New: 2. Changed: 0." in players("import", listed(tmp_path, FRENCH))
    assert "Player 5 is added." in players("add", "5", "[b]Ann[/b]")
    assert "Player 42 is barred until 2099-01-01." in players(
        "bar", "04A1B2C4", "--reason", "Capped", "--until", "2099-01-01"
    )
    assert "may play again" in players("lift", "77", "--reason", "Upheld")
    assert "The number stays barred" in players("erase", "42")
    assert "no player 43" in players("erase", "43")
    assert all(text in players("list") for text in ("(erased)", "[b]Ann[/b]", "Paul Martin"))
    [barred] = json_lines(players("list", "--barred", "--json"))
    assert (barred["number"], barred["name"], barred["reason"]) == ("42", "", "")


def test_rating_simulated_players_changes_no_card_or_bet(tmp_path):
    def seats(name, *flags):
        done = run("simulate", "--db", tmp_path / name, "--rounds", 4, "--seed", 3, "--json", *flags)
        return [seat for record in json_lines(done.stdout) for seat in record["seats"]]

    rated, unrated = seats("rated.db"), seats("unrated.db", "--unrated")
    assert any("player" in seat for seat in rated)
    assert [{key: seat[key] for key in seat.keys() - {"player", "sitting"}} for seat in rated] == unrated


def test_simulated_players_pause_move_leave_and_buy_in(tmp_path):
    path = play(tmp_path / "T1.db", 120, seed=1, mishaps=0, rated=True)
    events = [each.event() for each in entries_of(path, "WHERE kind GLOB 'sitting_*' OR kind = 'bought_in'")]
    assert Counter(each.KIND for each in events).keys() == {
        "bought_in", *(f"sitting_{what}" for what in ("opened", "paused", "moved", "closed"))
    }  # fmt: skip
    buyers = {
        each.rated and each.rated.player.startswith("guest") for each in events if each.KIND == "bought_in"
    }
    assert (buyers, faults_in(path)) == ({None, True, False}, [])
