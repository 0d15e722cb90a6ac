"""A game's definition as it would be played, for its author to hold against the felt."""

from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet, Limit
from dealer_assist.games.game import Game, LeastHand
from dealer_assist.games.qualifying import hands_named
from dealer_assist.wording.formats import counted, listing, money, printable
from dealer_assist.wording.hands import hand_name

_UNQUALIFIED = {"plays": "plays", "push": "pushes", "pay": "is paid"}
_PAID_FOR = {
    "playing": "on the seat's own hand if it played, win or lose",
    "another_seat": "on the hand of each other seat that has the bet",
}


def definition_tables(rules: Rules) -> Iterator[Table]:
    game, layout = rules.definition, rules.definition.layout
    face_up = f", {layout.house_open} face up" if layout.house_open else ""
    yield _table(
        ("Game", game.name),
        [
            ("Ranking", game.ranking),
            ("Each seat", counted(layout.seat, "card")),
            ("House", counted(layout.house, "card") + face_up),
            ("Board", _names(layout.board)),
            ("Qualifies with", _qualifying_hand(game)),
            ("In words", game.qualifier),
            ("Paying order", _names(rules.label(bet.name) for bet in game.bets)),
        ],
    )
    yield _table(
        ("Street", "Board cards face up", "Times the Ante"),
        (
            (street.label, _names(layout.board[: street.board_cards]), listing(street.multiples, "or"))
            for street in game.streets
        ),
    )
    yield _table(
        ("Main bet", "Role", "Wins", "If the house does not qualify"),
        (
            (bet.label, bet.role, _wins(bet), _UNQUALIFIED[bet.unqualified])
            for bet in game.bets
            if bet.role != "side"
        ),
    )


def side_bet_tables(rules: Rules) -> Iterator[Table]:
    """With the extras, and a meter's terms."""
    game = rules.definition
    if game.side_bets:
        yield _table(
            ("Side bet", "Spot", "Cards", "Ranking", "On a fold", "Limits"),
            (_side_bet_row(bet, rules) for bet in game.side_bets),
        )
    extras = [(b.extra.label, rules.label(b.name), _PAID_FOR[b.extra.paid_for]) for b in game.bets if b.extra]
    if extras:
        yield _table(("Extra", "Beside", "Is paid"), extras)
    if (bet := game.meter_bet) and (meter := bet.meter):
        yield _table(
            ("Meter", meter.name),
            [
                ("Fed by", f"{rules.label(bet.name)}, which is collected before the deal"),
                ("Seed", money(meter.seed)),
                ("Of each stake", f"{meter.to_meter} to the meter, {meter.to_reserve} to the reserve"),
                ("Prizes", "a share of the meter from the cage, any other from the tray"),
            ],
        )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table


def _names(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def _qualifying_hand(game: Game) -> str:
    if game.house_needs == LeastHand():
        return "any hand"
    least = min(hands_named(game), key=lambda hand: hand.ranks)
    return f"{hand_name(least)} ({' '.join(card[0] for card in least.cards)}) or better"


def _wins(bet: Bet) -> str:
    if bet.pays:
        return f"its pay table, else {bet.pays_at_least or 'pushes'}"
    return str(bet.pays_at_least or "1:1")


def _side_bet_row(bet: Bet, rules: Rules) -> tuple[str, ...]:
    counts = {"seat": rules.definition.layout.seat, "board": bet.board_cards, "house": bet.house_cards}
    cards = _names(f"the {holder}'s {count}" for holder, count in counts.items() if count)
    return (
        rules.label(bet.name),
        bet.spot,
        "the losing hand" if bet.looks_at == "loser" else cards,
        bet.ranking,
        "plays" if rules.outlasts_a_fold(bet) else "is taken",
        _limits(bet.limits),
    )


def _limits(limits: Limit | None) -> str:
    if limits is None:
        return "the table's"
    return (
        f"always {money(limits.max)}"
        if limits.min == limits.max
        else f"{money(limits.min)} to {money(limits.max)}"
    )
