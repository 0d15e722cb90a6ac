"""Edges, return tables and the pre-flop chart, for people at a terminal and for programs."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from rich import box, get_console
from rich.table import Column, Table
from rich.text import Text

from dealer_assist.analysis.cache import EXTRA, NOT_COVERED
from dealer_assist.analysis.player_edge import favours_player
from dealer_assist.cli.meter_tables import envy_rows, meter_document, return_rows
from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.pay_tables import lines_of, listed_line
from dealer_assist.odds.coverage import counts_main_game, rules_that_count_losers
from dealer_assist.odds.jackpots import Jackpot, house_edge
from dealer_assist.odds.results import MainGame, MainReturn, SideBet, starting_hand
from dealer_assist.poker.cards import RANKS
from dealer_assist.wording.formats import listing, money, printable, sentence
from dealer_assist.wording.hands import line_name

_OUTCOMES = ("higher", "tie", "lower", "fold")


Sides = Mapping[str, SideBet]  # By the bet's name.


def summary_document(
    rules: Rules, main: MainGame | None, sides: Sides, meter: int | None
) -> dict[str, object]:
    edges = _edges(rules, main, sides)
    document: dict[str, object] = {
        "edges": {name: None if edge is None else float(edge) for name, edge in edges.items()},
        "hit_rates": {bet: float(side.hit_rate) for bet, side in sides.items()},
        "favours_player": favours_player(rules),
        "not_computed": [name for name, edge in edges.items() if edge is None],
    }
    if bet := rules.definition.meter_bet:
        document["meters"] = {bet.name: meter_document(Jackpot(bet, sides[bet.name]), meter)}
    return document


def full_document(rules: Rules, main: MainGame, sides: Sides, meter: int | None) -> dict[str, object]:
    deals = {"main": main.deals} | {bet: side.hands for bet, side in sides.items()}
    return {
        "game": rules.game,
        "rules": rules.fingerprint,
        **summary_document(rules, main, sides, meter),
        "exact": {
            name: {"net": str(-edge * deals[name]), "deals": deals[name]}
            for name, edge in _edges(rules, main, sides).items()
            if edge is not None
        },
        "fold_rate": float(main.share(0)),
        "assumptions": list(_assumptions(rules)),
    }


def print_in_full(rules: Rules, main: MainGame, sides: Sides, meter: int | None) -> None:
    console, named = get_console(), rules.definition.bet_named
    console.print(Text(f"{rules.definition.title}, rules {rules.fingerprint}", "bold"))
    of_sides = (_side_returns(rules, named[bet], side) for bet, side in sides.items())
    for table in (_main_returns(rules, main), *of_sides, main.preflop and _chart(main)):
        if table:
            console.print("", table)
    print_summary(rules, main, sides, meter)


def print_summary(rules: Rules, main: MainGame | None, sides: Sides, meter: int | None) -> None:
    console, game, edges = get_console(), rules.definition, _edges(rules, main, sides)
    if game.meter_bet:
        for table in _meter_tables(rules, game.meter_bet, sides[game.meter_bet.name], meter):
            console.print("", table)

    counts = {bet: (side.hands, f"hits {float(side.hit_rate):.2%}") for bet, side in sides.items()}
    if main:
        counts["main"] = main.deals, f"folds {float(main.share(0)):.2%}"
    table = _table("", ("Bet",), ("House edge", "Player's net", "Over"))
    table.add_column(no_wrap=True)
    for name, edge in edges.items():
        label = Text("Main game" if name == "main" else printable(rules.label(name)))
        if edge is None:
            table.add_row(label, "not computed")
        else:
            deals, rate = counts[name]
            table.add_row(label, _edge(edge), _number(-edge * deals), f"{deals:,}", rate)
    console.print("", table, "", Text("\n".join(_assumptions(rules)), "dim"), sep="\n")

    for name in (name for name, edge in edges.items() if edge is None):
        console.print(Text(_why_missing(rules, name), "yellow"))
    for part in favours_player(rules):
        gives = "may give" if edges.get(part, edges["main"]) is None else "gives"
        warning = f"The {printable(rules.label(part))} pay table {gives} the player an edge"
        if part in sides and house_edge(game.bet_named[part], sides[part]) >= 0:
            warning += " at a full table"
        console.print(Text(f"{warning}. A manager must approve these rules at the table.", "bold red"))


def _edges(rules: Rules, main: MainGame | None, sides: Sides) -> dict[str, Fraction | None]:
    return {"main": main.edge if main else None} | {
        bet.name: house_edge(bet, sides[bet.name]) if bet.name in sides else None
        for bet in rules.definition.side_bets
    }


def _why_missing(rules: Rules, name: str) -> str:
    covered = counts_main_game(rules.definition) if name == "main" else rules_that_count_losers(rules)
    what = "The main game's edge" if name == "main" else f"The edge of {printable(rules.label(name))}"
    return f"{what} could not be computed: it needs {EXTRA}." if covered else f"{what} {NOT_COVERED}."


def _assumptions(rules: Rules) -> Iterator[str]:
    game = rules.definition
    yield "The main edge is per Ante, under best play, with no other seat's cards seen."
    yield "Payouts are neither rounded nor capped."
    stays = "called" if game.layout.board and len(game.streets) == 1 else "played"
    for bet in game.bets:
        label = printable(rules.label(bet.name))
        if bet.role != "side":
            if bet.extra:
                yield f"{printable(bet.extra.label)} is part of the main game."
        elif not rules.outlasts_a_fold(bet):
            yield f"{label} is counted as if every paying hand is {stays}."
        if bet.meter:
            yield f"The edge of {label} is in the long run, without envy."


def _meter_tables(rules: Rules, bet: Bet, side: SideBet, meter: int | None) -> Iterator[Table]:
    jackpot, label = Jackpot(bet, side), printable(rules.label(bet.name))
    returns = _table(f"{label}, on a stake of {money(jackpot.stake)}", ("For a lone player",), ("Return",))
    for row in return_rows(jackpot, meter):
        returns.add_row(*row)
    yield returns
    if bet.extra:
        envy = _table(
            printable(bet.extra.label), (), ("Other players", "Adds", "House edge", "Breaks even at")
        )
        for cells in envy_rows(jackpot):
            envy.add_row(*cells)
        yield envy


def _main_returns(rules: Rules, main: MainGame) -> Table:
    endings: dict[tuple[int, bool, str], dict[Fraction, list[MainReturn]]] = {}
    lines = lines_of(rules.definition.ranking)
    for row in sorted(main.returns, key=lambda row: (*_order(row), lines.index(row.line))):
        ending = endings.setdefault((row.times, row.qualifies or not row.times, row.outcome), {})
        ending.setdefault(row.net, []).append(row)
    words = (rules.label(rules.definition.play), "House", "Seat")
    table = _table("Main game, in Antes", words, ("Net", "Deals", "Return"))
    for (times, qualifies, outcome), by_net in endings.items():
        start = (f"{times}×", "qualifies" if qualifies else "fails") if times else ("Fold", "")
        for net, rows in by_net.items():
            named = (
                "other hands"
                if rows[-1].line in lines[-2:]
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
    return -row.times, not row.qualifies, _OUTCOMES.index(row.outcome)


def _side_returns(rules: Rules, bet: Bet, side: SideBet) -> Table:
    """A share of a meter is taken at its seed."""
    seed = Fraction(bet.meter.seed, bet.limits.max) if bet.meter and bet.limits else 0
    paid: dict[str, tuple[Fraction, int]] = {}
    for row in side.returns:
        if row.wins and (line := listed_line(rules.pays[bet.name], row.line)):
            paid[line] = row.net + row.share * seed, paid.get(line, (0, 0))[1] + row.hands
    lines = (line for line in lines_of(bet.ranking) if line in paid)
    rows = [(sentence(line_name(line)), *paid[line]) for line in lines]
    rest = "A tie, or anything lower" if bet.looks_at == "loser" else "Anything lower"
    rows.append((rest, Fraction(-1), side.hands - sum(hands for _, _, hands in rows)))

    title = printable(rules.label(bet.name)) + (", with the meter at its seed" if bet.meter else "")
    words = ("Losing hand" if bet.looks_at == "loser" else "Hand",)
    table = _table(title, words, ("Net", "Hands", "Chance", "Return"))
    for name, net, hands in rows:
        chance = hands / side.hands
        table.add_row(name, _number(net), f"{hands:,}", f"{chance:.4%}", f"{net * chance:+.6f}")
    table.add_section()
    total = side.share * seed - side.edge
    table.add_row("All", "", f"{side.hands:,}", "", f"{float(total):+.6f}", style="bold")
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
