"""Edges, return tables and the pre-flop chart, for people at a terminal and for programs."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.analysis.cache import EXTRA, NOT_COVERED
from dealer_assist.analysis.player_edge import favours_player
from dealer_assist.games import Rules
from dealer_assist.odds.coverage import LINES, counts_main_game
from dealer_assist.odds.results import MainGame, MainReturn, SideBet, starting_hand
from dealer_assist.poker.cards import RANKS
from dealer_assist.wording.formats import listing, printable, sentence
from dealer_assist.wording.hands import line_name

_OUTCOMES = ("higher", "tie", "lower", "fold")


Sides = Mapping[str, SideBet]  # By the bet's name.


def summary_document(rules: Rules, main: MainGame | None, sides: Sides) -> dict[str, object]:
    return {
        "edges": {"main": float(main.edge) if main else None}
        | {bet: float(s.edge) for bet, s in sides.items()},
        "hit_rates": {bet: float(side.hit_rate) for bet, side in sides.items()},
        "favours_player": favours_player(rules),
        "not_computed": [] if main else ["main"],
    }


def full_document(rules: Rules, main: MainGame, sides: Sides) -> dict[str, object]:
    return {
        "game": rules.game,
        "rules": rules.fingerprint,
        **summary_document(rules, main, sides),
        "exact": {
            "main": {"net": str(-main.edge * main.deals), "deals": main.deals},
            **{
                bet: {"net": str(-side.edge * side.hands), "deals": side.hands} for bet, side in sides.items()
            },
        },
        "fold_rate": float(main.share(0)),
        "assumptions": list(_assumptions(rules)),
    }


def print_in_full(rules: Rules, main: MainGame, sides: Sides) -> None:
    console = get_console()
    console.print(Text(f"{rules.definition.title}, rules {rules.fingerprint}", "bold"))
    of_sides = (_side_returns(rules.label(bet), side) for bet, side in sides.items())
    for table in (_main_returns(rules, main), *of_sides, main.preflop and _chart(main)):
        if table:
            console.print("", table)
    print_summary(rules, main, sides)


def print_summary(rules: Rules, main: MainGame | None, sides: Sides) -> None:
    table = _table("", ("Bet",), ("House edge", "Player's net", "Over"))
    table.add_column()
    if main:
        net, folds = _number(-main.edge * main.deals), f"folds {float(main.share(0)):.2%}"
        table.add_row("Main game", _edge(main.edge), net, f"{main.deals:,}", folds)
    else:
        table.add_row("Main game", "not computed")
    for bet, side in sides.items():
        net, hits = _number(-side.edge * side.hands), f"hits {float(side.hit_rate):.2%}"
        table.add_row(Text(printable(rules.label(bet))), _edge(side.edge), net, f"{side.hands:,}", hits)

    console = get_console()
    console.print("", table, "", Text("\n".join(_assumptions(rules)), "dim"), sep="\n")
    if not main:
        why = (
            f"could not be computed: it needs {EXTRA}" if counts_main_game(rules.definition) else NOT_COVERED
        )
        console.print(Text(f"The main game's edge {why}.", "yellow"))
    for bet in favours_player(rules):
        gives = "gives" if main or bet in sides else "may give"
        warning = f"The {printable(rules.label(bet))} pay table {gives} the player an edge."
        console.print(Text(f"{warning} A manager must approve these rules at the table.", "bold red"))


def _assumptions(rules: Rules) -> Iterator[str]:
    yield "The main edge is per Ante, under best play, with no other seat's cards seen."
    yield "Payouts are neither rounded nor capped."
    stays = "called" if len(rules.definition.streets) == 1 else "played"
    for bet in rules.definition.side_bets:
        if not rules.outlasts_a_fold(bet):
            yield f"{printable(rules.label(bet.name))} is counted as if every paying hand is {stays}."


def _main_returns(rules: Rules, main: MainGame) -> Table:
    endings: dict[tuple[int, bool, str], dict[Fraction, list[MainReturn]]] = {}
    for row in sorted(main.returns, key=_order):
        ending = endings.setdefault((row.times, row.qualifies or not row.times, row.outcome), {})
        ending.setdefault(row.net, []).append(row)
    words = (rules.label(rules.definition.play), "House", "Seat")
    table = _table("Main game, in Antes", words, ("Net", "Deals", "Return"))
    for (times, qualifies, outcome), by_net in endings.items():
        start = (f"{times}×", "qualifies" if qualifies else "fails") if times else ("Fold", "")
        for net, rows in by_net.items():
            named = (
                "other hands"
                if rows[-1].line in LINES[-2:]
                else listing((line_name(row.line) for row in rows), "or")
            )
            hand = f", {named}" if len(by_net) > 1 else ""
            deals = sum(row.deals for row in rows)
            share = f"{float(net * deals / main.deals):+.6f}"
            table.add_row(*start, outcome + hand if times else "", _number(net), f"{deals:,}", share)
    table.add_section()
    table.add_row("All", "", "", "", f"{main.deals:,}", f"{float(-main.edge):+.6f}", style="bold")
    return table


def _order(row: MainReturn) -> tuple[int, ...]:
    return -row.times, not row.qualifies, _OUTCOMES.index(row.outcome), LINES.index(row.line)


def _side_returns(label: str, side: SideBet) -> Table:
    table = _table(printable(label), ("Hand",), ("Net", "Hands", "Chance", "Return"))
    rows = [(sentence(line_name(row.line)), row.net, row.hands) for row in side.returns if row.net > 0]
    rows.append(("Anything lower", Fraction(-1), side.hands - sum(hands for _, _, hands in rows)))
    for name, net, hands in rows:
        chance = hands / side.hands
        table.add_row(name, _number(net), f"{hands:,}", f"{chance:.4%}", f"{net * chance:+.6f}")
    table.add_section()
    table.add_row("All", "", f"{side.hands:,}", "", f"{float(-side.edge):+.6f}", style="bold")
    return table


def _chart(main: MainGame) -> Table:
    ranks = RANKS[::-1]
    table = _table("Before the flop: suited above the diagonal", ("",), tuple(ranks))
    table.padding = 0
    betting = 0
    for down, one in enumerate(ranks):
        cells = []
        for across, other in enumerate(ranks):
            values = main.preflop[starting_hand(one + "s", other + "sh"[across <= down])]
            best = max(sorted(values), key=values.__getitem__)
            betting += bool(best) * (6 if across == down else 4 if across > down else 12)
            cells.append(Text(f" {best}×", "bold green") if best else Text("  ·", "dim"))
        table.add_row(one, *cells)
    table.caption = f"Bets {betting} of 1,326 hands, and checks the rest (·)."
    return table


def _table(title: str, words: tuple[str, ...], numbers: tuple[str, ...]) -> Table:
    columns = (Column(name, justify="right", no_wrap=True) for name in numbers)
    return Table(
        *words,
        *columns,
        title=Text(title, "bold") if title else None,
        title_justify="left",
        caption_justify="left",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=(0, 1, 0, 0),
    )


def _edge(edge: Fraction) -> Text:
    return Text(f"{float(edge):.7%}", "bold red" if edge < 0 else "bold")


def _number(value: Fraction) -> str:
    return f"{value.numerator:,}" if value.denominator == 1 else f"{float(value):,.4f}".rstrip("0")
