"""Edges, return tables and the pre-flop chart, for people at a terminal and for programs."""

from collections.abc import Iterator
from fractions import Fraction

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.games import Rules
from dealer_assist.games.pay_tables import LINES
from dealer_assist.luck.guard import favours_player
from dealer_assist.luck.kept import EXTRA
from dealer_assist.odds.results import MainGame, MainReturn, SideBet, starting_hand
from dealer_assist.poker.cards import RANKS
from dealer_assist.wording import line_name, listing, printable, sentence

_OUTCOMES = ("higher", "tie", "lower", "fold")


def summary_document(rules: Rules, main: MainGame | None, side: SideBet) -> dict[str, object]:
    name = rules.definition.bet_on["side"].name
    return {
        "edges": {"main": float(main.edge) if main else None, name: float(side.edge)},
        "hit_rates": {name: float(side.hit_rate)},
        "favours_player": favours_player(rules),
        "not_computed": [] if main else ["main"],
    }


def full_document(rules: Rules, main: MainGame, side: SideBet) -> dict[str, object]:
    name = rules.definition.bet_on["side"].name
    return {
        "game": rules.game,
        "rules": rules.fingerprint,
        **summary_document(rules, main, side),
        "exact": {
            "main": {"net": str(-main.edge * main.deals), "deals": main.deals},
            name: {"net": str(-side.edge * side.hands), "deals": side.hands},
        },
        "fold_rate": float(main.share(0)),
        "assumptions": list(_assumptions(rules)),
    }


def print_in_full(rules: Rules, main: MainGame, side: SideBet) -> None:
    console = get_console()
    console.print(Text(f"{rules.definition.title}, rules {rules.fingerprint}", "bold"))
    for table in (_main_returns(rules, main), _side_returns(rules, side), main.preflop and _chart(main)):
        if table:
            console.print("", table)
    print_summary(rules, main, side)


def print_summary(rules: Rules, main: MainGame | None, side: SideBet) -> None:
    table = _table("", ("Bet",), ("House edge", "Player's net", "Over"))
    table.add_column()
    if main:
        net, folds = _number(-main.edge * main.deals), f"folds {float(main.share(0)):.2%}"
        table.add_row("Main game", _edge(main.edge), net, f"{main.deals:,}", folds)
    else:
        table.add_row("Main game", "not computed")
    net, hits = _number(-side.edge * side.hands), f"hits {float(side.hit_rate):.2%}"
    table.add_row(Text(printable(rules.side_bet_label)), _edge(side.edge), net, f"{side.hands:,}", hits)

    console = get_console()
    console.print("", table, "", Text("\n".join(_assumptions(rules)), "dim"), sep="\n")
    if not main:
        console.print(Text(f"The main game's edge could not be computed: it needs {EXTRA}.", "yellow"))
    for bet in favours_player(rules):
        gives = "gives" if main or rules.definition.bet_named[bet].spot == "side" else "may give"
        warning = f"The {printable(rules.label(bet))} pay table {gives} the player an edge."
        console.print(Text(f"{warning} A manager must approve these rules at the table.", "bold red"))


def _assumptions(rules: Rules) -> Iterator[str]:
    yield "The main edge is per Ante, under best play, with no other seat's cards seen."
    yield "Payouts are neither rounded nor capped."
    if rules.side_bet_on_fold == "take":
        stays = "called" if len(rules.definition.streets) == 1 else "played"
        yield f"{printable(rules.side_bet_label)} is counted as if every paying hand is {stays}."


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


def _side_returns(rules: Rules, side: SideBet) -> Table:
    table = _table(printable(rules.side_bet_label), ("Hand",), ("Net", "Hands", "Chance", "Return"))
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
