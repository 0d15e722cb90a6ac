"""Rules, for people at a terminal."""

import json

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.cli.game_tables import definition_tables
from dealer_assist.games import GAMES, Rules
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.wording.formats import printable, sentence
from dealer_assist.wording.hands import line_name


def print_rules(rules: Rules) -> None:
    bets = (Column(Text(printable(rules.label(bet))), justify="right") for bet in rules.pays)
    pays = Table("Hand", *bets, box=box.SIMPLE_HEAD, show_edge=False)
    for line in dict.fromkeys((*lines_of(rules.definition.ranking), *lines_of("five_card"))):
        odds = [str(table.get(line, "")) for table in rules.pays.values()]
        if any(odds):
            pays.add_row(sentence(line_name(line)), *odds)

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
    if rules.definition not in GAMES.values():
        for table in definition_tables(rules):
            console.print(table, "")
    if rules.pays:
        console.print(pays, "")
    console.print(settings)
