"""The game's sign: limits, pay tables and house rules."""

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.game import Bet
from dealer_assist.games.pay_tables import LINES
from dealer_assist.money import display_amount
from dealer_assist.table.settings import Settings
from dealer_assist.wording import line_name, sentence


def game_view(rules: Rules, settings: Settings) -> api.GameView:
    game = rules.definition
    return api.GameView(
        name=game.name,
        title=game.title,
        qualifier=game.qualifier,
        streets=tuple(
            api.StreetView(name=street.name, multiples=street.multiples) for street in game.streets
        ),
        limits=tuple(
            api.LimitView(label=rules.label(bet.name), spot=bet.spot, min=limit.min, max=limit.max)
            for bet in game.bets
            if (limit := settings.limits.on(bet.spot))
        ),
        pay_tables=tuple(_pay_table(bet, rules) for bet in game.bets if bet.pays),
        house_rules=_house_rules(rules),
        currency=settings.currency,
        denominations=tuple(sorted(settings.denominations)),
    )


def _pay_table(bet: Bet, rules: Rules) -> api.PayTableView:
    table = rules.pays[bet.name]
    otherwise = f"Other wins pay {bet.pays_at_least}" if bet.pays_at_least else "Other wins push"
    return api.PayTableView(
        label=rules.label(bet.name),
        lines=tuple((sentence(line_name(line)), str(table[line])) for line in LINES if line in table),
        otherwise="Other hands lose" if bet.spot == "side" else otherwise,
    )


def _house_rules(rules: Rules) -> tuple[str, ...]:
    payouts, on_fold = rules.payouts, "still plays" if rules.side_bet_on_fold == "pay" else "is lost"
    lines = [f"{rules.side_bet_label} {on_fold} after a fold"]
    if any(odds.stake > 1 for table in rules.pays.values() for odds in table.values()):
        lines.append(f"Uneven odds round {payouts.rounding} to {display_amount(payouts.smallest_chip)}")
    if payouts.cap:
        lines.append(f"A seat wins at most {display_amount(payouts.cap)} a round")
    return tuple(lines)
