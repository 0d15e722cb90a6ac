"""Rules, for people at a terminal."""

import json
from collections.abc import Iterator

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.cli.game_tables import definition_tables, side_bet_tables
from dealer_assist.games import GAMES, Rules
from dealer_assist.games.game import Game
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.games.prizes import Share
from dealer_assist.poker.hands import RankingName
from dealer_assist.wording.formats import printable, sentence
from dealer_assist.wording.hands import line_name


def print_rules(rules: Rules) -> None:
    settings = Table("Setting", "Value", box=box.SIMPLE_HEAD, show_edge=False)
    for key, value in rules.model_dump(mode="json", exclude={"game", "pays", "definition"}).items():
        if value is None:
            continue
        nested = {f"{key}.{inner}": each for inner, each in value.items()} if isinstance(value, dict) else {}
        for name, each in (nested or {key: value}).items():
            settings.add_row(name, Text("none" if each is None else json.dumps(each, ensure_ascii=False)))

    heading = Text(f"Valid rules for {rules.definition.title}, fingerprint {rules.fingerprint}\n", "bold")
    console = get_console()
    console.print(heading)
    game, shipped = rules.definition, GAMES.get(rules.game)
    is_shipped = shipped and _main_game(shipped) == _main_game(game)
    for table in (*(() if is_shipped else definition_tables(rules)), *side_bet_tables(rules), *_pays(rules)):
        console.print(table, "")
    console.print(settings)


def _main_game(game: Game) -> Game:
    return game.model_copy(update={"bets": tuple(bet for bet in game.bets if bet.role != "side")})


def _pays(rules: Rules) -> Iterator[Table]:
    """Side by side where they rank hands alike. A meter's prizes are wide, and stand apart."""
    groups: dict[tuple[RankingName, bool], list[str]] = {}
    for name, bet in rules.definition.pay_tables.items():
        groups.setdefault((bet.ranking, bool(bet.meter)), []).append(name)
    for (ranking, _), names in groups.items():
        bets = (Column(Text(printable(rules.label(name))), justify="right") for name in names)
        table = Table("Hand", *bets, box=box.SIMPLE_HEAD, show_edge=False)
        for line in lines_of(ranking):
            prizes = [rules.pays[name].get(line, "") for name in names]
            if any(prizes):
                words = (f"{each} of the meter" if isinstance(each, Share) else str(each) for each in prizes)
                table.add_row(sentence(line_name(line)), *words)
        yield table
