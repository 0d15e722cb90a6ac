from dealer_assist.files.rules import load_rules
from dealer_assist.view.card_cues import card_moves
from dealer_assist.wording.language import Voice, speaking
from tests.support.house_games import HOUSE_GAMES
from tests.support.tables import Engine


def cue(engine):
    with speaking(Voice("pseudo")):
        return card_moves(engine.table).translate(str.maketrans("‹›", "<>", "·"))


def test_several_moves_are_one_message():
    for rules, text in (
        ("casino-holdem", "<Deal the hands, then the <flop>>"),
        (load_rules(HOUSE_GAMES["plain-stud"]), "<Deal the hands, then turn the house's open card>"),
    ):
        engine = Engine(rules, card_source="hand")
        engine.bet(1, ante=10)
        engine.tap()
        assert cue(engine) == text


def test_the_message_does_not_depend_on_how_the_cards_are_listed():
    engine = Engine(card_source="shuffler")
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.draw("Kd 9c 5s 3h 2d", "Ks Qh", "9d 7c")
    engine.tap()
    assert cue(engine) == "<Turn the <flop>>"
    engine.tap()
    assert cue(engine) == "<Show the <<turn> and <river>>>"
