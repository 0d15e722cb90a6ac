import copy
import unicodedata
from functools import reduce
from pathlib import Path

import pytest
from pydantic import ValidationError

from dealer_assist.analysis.player_edge import favours_player
from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import read_toml
from dealer_assist.files.rules import load_rules
from dealer_assist.games import GAMES, Rules, default_rules, parse_rules
from dealer_assist.games.catalogue import PRESETS, game_named
from dealer_assist.games.deal_plan import deal_plan, draws_of
from tests.support.commands import json_lines, run
from tests.support.house_games import HOUSE_GAMES
from tests.support.journals import faults_in

ULTIMATE = read_toml(PRESETS / "games" / "ultimate.toml")


def changed(**changes):
    """Ultimate's definition with these keys set, or with None left out. `bets__3__spot` is `bets[3].spot`."""
    game = copy.deepcopy(ULTIMATE["game"])
    for path, value in changes.items():
        *parents, key = (int(part) if part.isdigit() else part for part in path.split("__"))
        inner = reduce(lambda outer, name: outer[name], parents, game)
        if value is None:
            del inner[key]
        else:
            inner[key] = value
    return {"game": game}


@pytest.mark.parametrize("game", GAMES)
def test_a_definition_file_is_a_rules_file_too(game):
    assert load_rules(PRESETS / "games" / f"{game}.toml") == default_rules(game)


def test_the_manuals_example_is_a_game_that_can_be_checked_played_and_verified(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "games.md").read_text(encoding="utf-8")
    (file := tmp_path / "my-game.toml").write_text(page.split("```toml")[1].split("```")[0])
    assert "Three Up" in run("rules", "check", file).stdout
    run("simulate", "--rules", file, "--db", journal := tmp_path / "trial.db", "--rounds", 2)
    assert [each["game"] for each in json_lines(run("export", "--db", journal).stdout)] == ["three-up"] * 2
    assert faults_in(journal) == []


def test_a_definition_as_people_type_it_is_the_same_game():
    typed = changed(ranking="Five Card", seat_cards="Face-Down", bets__1__role="ANTE", bets__1__name="Ante")
    typed["game"]["bets"][3] = {key.upper(): value for key, value in typed["game"]["bets"][3].items()}
    assert parse_rules({"Game": typed["game"]}) == default_rules("ultimate")


def test_any_change_of_the_definition_changes_the_fingerprint_and_is_carried_along():
    reordered = changed(bets=ULTIMATE["game"]["bets"][::-1])
    documents = [changed(), reordered, changed(bets__1__unqualified="plays"), changed(bets__3=None)]
    variants = list(map(parse_rules, documents))
    assert len({rules.fingerprint for rules in variants}) == len(documents)
    assert [Rules.model_validate_json(rules.model_dump_json()).definition for rules in variants] == [
        rules.definition for rules in variants
    ]


def test_a_changed_copy_of_rules_has_its_own_fingerprint():
    rules = default_rules("ultimate")
    assert rules.fingerprint != rules.model_copy(update={"side_bet_label": "Trips"}).fingerprint


def test_a_shipped_main_game_needs_no_approval_whatever_its_name_and_side_bets():
    rich = {
        "name": "rich",
        "label": "Rich",
        "role": "side",
        "board_cards": 3,
        "pays": {"royal_flush": 700_000},
    }
    assert favours_player(parse_rules(changed(name="bare", bets__3=None))) == ()
    assert favours_player(parse_rules(changed(bets=[rich, *ULTIMATE["game"]["bets"]]))) == ("rich",)


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"name": "My Game"}, "game.name: use up to 32"),
        ({"title": None}, "game.title: is required"),
        ({"title": "\x1b[2J"}, "game.title: use 1 to 60 printable"),
        ({"colour": "green"}, "game.colour: unknown key"),
        ({"ranking": "lowball"}, "game.ranking: "),
        ({"house_needs__ranks": "Z"}, "game.house_needs.ranks: "),
        (
            {"layout__seat": 3},
            "game.layout: a seat has 8 cards to make a hand from, but five_card needs 5 to 7",
        ),
        ({"layout__house_open": 2}, "game.layout: house_open must leave"),
        ({"streets": []}, "game.streets: give 1 to 5"),
        ({"streets__2__board_cards": 6}, "game.streets: board_cards must rise"),
        ({"streets__1__multiples": [4]}, "game.streets: the multiple 4 stands twice"),
        ({"streets__1__multiples": [0]}, "game.streets: each needs multiples"),
        ({"bets__1": None}, "game.bets: need one with the role ante"),
        ({"bets__3__name": "ante"}, "game.bets: two have the name ante"),
        ({"bets__3__name": "cap"}, "game.bets.cap.name: "),
        ({"bets__3__spot": "play"}, "game.bets: two have the spot play"),
        ({"bets__3__pays": None}, "game.bets.bonus.pays: is required"),
        ({"bets__3__pays__flush": None}, "game.bets.bonus.pays.flush: is missing"),
        ({"bets__3__house_cards": 1}, "game.bets.bonus.ranking: the bet has 8 cards"),
        ({"bets__3__board_cards": -1}, "game.bets.bonus.board_cards: "),
        ({"bets__3__limits": {"min": 5, "max": 1}}, "game.bets.bonus.limits: "),
        ({"bets__3__unqualified": "push"}, "game.bets.bonus.role: a side bet is paid by its pay table alone"),
        ({"bets__2__on_fold": "pay"}, "game.bets.blind.on_fold: "),
        ({"bets__2__board_cards": 3}, "game.bets.blind.role: only a side bet"),
        ({"bets": ULTIMATE["game"]["bets"] * 3}, "game.bets: need one"),
        ({"bets": "many"}, "game.bets: write each under a line [[game.bets]]"),
        ({"bets": {"pays": {}}}, "game.bets: write each under a line [[game.bets]]"),
        ({"streets": {"name": "flop"}}, "game.streets: write a list, like [{ name = "),
        ({"streets__0__multiples": 1}, "game.streets.0.multiples: write a list, like [1] or [3, 4]"),
        ({"layout__board": 5}, 'game.layout.board: name each card, like ["flop", '),
        ({"layout": 2}, "game.layout: write it like { seat = "),
        ({"house_needs": "pair"}, "game.house_needs: write it like { hand = "),
        ({"bets__3__limits": 5}, "game.bets.3.limits: write it like { min = "),
        ({"bets__3__pays": [50]}, "game.bets.3.pays: write it like { "),
        ({"bets__3__house_cards": 3}, "game.bets.bonus.house_cards: use 0 to 2, "),
        ({"bets__2__house_cards": 1}, "game.bets.blind.role: only a side bet"),
        ({"title": "Ulti\u200bmate"}, "game.title: use 1 to 60 printable characters, and not U+200B"),
    ],
)
def test_a_bad_definition_names_its_key(changes, fault):
    with pytest.raises(InputError) as refused:
        parse_rules(changed(**changes))
    assert refused.value.faults[0].startswith(fault)


def test_a_key_of_the_game_that_stands_outside_it_is_named():
    with pytest.raises(InputError) as refused:
        parse_rules(changed(bets=None) | {"bets": ULTIMATE["game"]["bets"]})
    assert refused.value.faults == ("bets: belongs to the game: write game.bets", "game.bets: is required")


def needing(ranking, hand, ranks):
    written = read_toml(HOUSE_GAMES["triple" if ranking == "three_card" else "plain-stud"])
    written["game"]["house_needs"] = {"hand": hand, "ranks": ranks}
    return parse_rules(written)


@pytest.mark.parametrize(
    ("ranking", "hand", "impossible", "real"),
    [
        ("five_card", "high_card", "KA AA QA 6 AKQJT A5432 AKQJ98 Z", "AK A 7 75432 AKQJ9"),
        ("five_card", "pair", "AK 444 44KA 44KK", "4 44 44A 22543"),
        ("five_card", "two_pair", "J4 44JJ 2 JJJ", "J JJ4 JJ44 JJ44A 3"),
        ("five_card", "three_of_a_kind", "72 7777 77722", "7 777 777AK"),
        ("five_card", "straight", "4 A2 A5 97", "5 5432A A T9"),
        ("five_card", "flush", "KA AA 6 98765", "7 AK 98764"),
        ("five_card", "full_house", "72 77222 7777", "7 7772 222AA"),
        ("five_card", "four_of_a_kind", "7A 77777", "2 7777A"),
        ("five_card", "straight_flush", "A 4", "K 5"),
        ("five_card", "royal_flush", "K", "A AKQJT"),
        ("three_card", "high_card", "QQ QA 4 QJT A32 Q642", "Q Q64 5"),
        ("three_card", "pair", "4A 444", "4 44A"),
        ("three_card", "flush", "QA 4", "Q"),
        ("three_card", "straight", "2 A2", "3 32A A"),
        ("three_card", "three_of_a_kind", "72", "777"),
        ("three_card", "straight_flush", "2", "A"),
    ],
)
def test_the_ranks_that_the_house_needs_begin_a_real_hand(ranking, hand, impossible, real):
    for ranks in impossible.split():
        with pytest.raises(InputError, match=f'^game.house_needs.ranks: no {hand} begins with "') as refused:
            needing(ranking, hand, ranks)
    example = str(refused.value).split('"')[-2]
    for ranks in (*real.split(), example):
        assert needing(ranking, hand, ranks).definition.house_needs.ranks == ranks


def test_texts_may_hold_any_space_and_are_the_same_however_their_accents_are_coded():
    def coded(form):
        text = unicodedata.normalize(form, "Été\u00a0doré\u202f!")
        keys = "title qualifier streets__0__name streets__0__label bets__0__label layout__board__4".split()
        return parse_rules(changed(name="summer", **dict.fromkeys(keys, text)) | {"side_bet_label": text})

    assert coded("NFD").fingerprint == coded("NFC").fingerprint
    assert game_named(unicodedata.normalize("NFD", "été doré"), [coded("NFC").definition]).name == "summer"


def test_a_released_games_label_keeps_its_fingerprint_as_it_was_typed():
    assert parse_rules({"game": "ultimate", "side_bet_label": "Dore\u0301"}).fingerprint == "8377d1d0b122d5c5"


@pytest.mark.parametrize("key", ["side_bet_label", "side_bet_on_fold"])
def test_a_game_with_a_side_bet_needs_its_settings(key):
    with pytest.raises(InputError, match=f"^{key}: "):
        parse_rules({"game": "ultimate", key: None})
    with pytest.raises(ValidationError, match=key):
        Rules(**default_rules("ultimate").model_dump(mode="json", exclude={key}))


def test_the_definition_is_always_that_of_the_game_named():
    rules, holdem = default_rules("ultimate"), GAMES["casino-holdem"]
    assert rules.model_copy(update={"game": "casino-holdem"}).definition == holdem
    for update in ({"game": "snap"}, {"definition": holdem}):
        with pytest.raises(InputError, match="but the definition is of"):
            rules.model_copy(update=update)
    with pytest.raises(ValidationError, match="but the definition is of casino-holdem"):
        Rules(**rules.model_dump(mode="json"), definition=holdem)
    with pytest.raises(InputError, match="but the definition is of ultimate"):
        parse_rules({"game": "casino-holdem", "definition": ULTIMATE["game"]})
    with pytest.raises(InputError, match=r"^definition: "):
        parse_rules({"game": "ultimate", "definition": "casino-holdem"})


def test_rules_are_parsed_again_from_their_own_fields():
    rules = default_rules("casino-holdem")
    assert parse_rules({key: getattr(rules, key) for key in Rules.model_fields}) == rules


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_the_schema_requires_nothing_that_a_dump_leaves_out(mode):
    assert set(Rules.model_json_schema(mode=mode)["required"]) <= set(default_rules("ultimate").model_dump())


def test_a_released_game_is_known_by_its_letters_unless_another_fits_better():
    assert parse_rules({"game": "Ultimate Poker 2"}) == default_rules("ultimate")
    second = parse_rules(changed(name="second", title="Ultimate Poker 2")).definition
    assert game_named("ultimate poker 2", [second]) is second
    assert game_named("Ultimate Poker", [second]) is GAMES["ultimate"]


def test_a_game_without_a_side_bet_takes_no_label_for_one():
    with pytest.raises(InputError, match="side_bet_label: Ultimate Poker has no bet on the spot side"):
        parse_rules(changed(bets__3=None) | {"side_bet_label": "Trips"})


@pytest.mark.parametrize(
    ("game", "in_packets", "dealing", "draws"),
    [
        ("ultimate", True, {}, "b1+b2+b3+b4+b5 21+22 51+52 h1+h2"),
        ("ultimate", True, {"flop_end": "last"}, "b5+b4+b3+b2+b1 21+22 51+52 h1+h2"),
        ("ultimate", False, {"board": "first"}, "b1 b2 b3 b4 b5 21 22 51 52 h1 h2"),
        ("ultimate", False, {"burn": True}, "21 22 51 52 h1 h2 | x1 b1 b2 b3 | x2 b4 b5"),
        ("casino-holdem", False, {"cards": "one_at_a_time"}, "21 51 h1 22 52 h2 b1 b2 b3 | b4 b5"),
        ("triple", True, {}, "21+22+23 51+52+53 h1+h2+h3"),
        ("triple", False, {"cards": "one_at_a_time", "burn": True}, "21 51 h1 22 52 h2 23 53 h3"),
    ],
)
def test_the_order_of_the_deal_as_a_dealer_would_write_it_down(game, in_packets, dealing, draws):
    """The simulation deals by the same plan as the engine, so the plan is held against this alone."""
    written = read_toml(HOUSE_GAMES[game]) if game in HOUSE_GAMES else {"game": game}
    plan, text, stage = deal_plan(parse_rules(written | {"dealing": dealing}), in_packets, (2, 5)), [], 1
    for draw in draws_of(plan, in_packets):
        text += ["|"] * (draw[0].drawn_at > stage) + ["+".join(slot.place for slot in draw)]
        stage = draw[0].drawn_at
    short = {"board": "b", "house": "h", "burn": "x", "seat": "", ".": ""}
    assert reduce(lambda line, name: line.replace(name, short[name]), short, " ".join(text)) == draws
