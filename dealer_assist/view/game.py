"""The game's sign: limits, pay tables and house rules."""

from collections.abc import Iterator

from dealer_assist import api
from dealer_assist.games import Rules
from dealer_assist.games.bets import Bet
from dealer_assist.games.pay_tables import lines_of
from dealer_assist.odds.coverage import is_like_holdem
from dealer_assist.table.settings import Settings
from dealer_assist.wording.formats import listing, money, sentence
from dealer_assist.wording.games import game_text, label_of, prize_text
from dealer_assist.wording.hands import line_name
from dealer_assist.wording.language import N_, remembered, say, say_counted

_RANKED_APART = {
    "five_card": N_("{bet} uses {cards}, as a five-card hand"),
    "three_card": N_("{bet} uses {cards}, as a three-card hand"),
    "two_card": N_("{bet} uses {cards}"),
}
_PAID_FOR = {
    "playing": N_("On the {bet} of a seat that played, win or lose"),
    "another_seat": N_("To each other seat with a {bet} bet"),
}


@remembered
def game_view(rules: Rules, settings: Settings) -> api.GameView:
    game = rules.definition
    return api.GameView(
        name=game.name,
        title=game_text(game.title),
        qualifier=game_text(game.qualifier),
        streets=tuple(
            api.StreetView(name=street.name, multiples=street.multiples) for street in game.streets
        ),
        limits=tuple(
            api.LimitView(label=label_of(rules, bet.name), spot=bet.spot, min=limit.min, max=limit.max)
            for bet in game.bets
            if (limit := settings.limits.on(bet))
        ),
        pay_tables=tuple(table for bet in game.bets for table in _pay_tables(bet, rules)),
        house_rules=tuple(_house_rules(rules)),
        currency=settings.currency,
        denominations=tuple(sorted(settings.denominations)),
        chips=tuple(api.ChipView(**dict(look)) for look in settings.chips),
        meter_terms=tuple(_meter_terms(rules, settings)),
        play_is_watched=is_like_holdem(game),
    )


def _pay_tables(bet: Bet, rules: Rules) -> Iterator[api.PayTableView]:
    def view(name: str, otherwise: str) -> api.PayTableView:
        table = rules.pays[name]
        listed = (line for line in lines_of(bet.ranking) if line in table)
        lines = tuple((sentence(line_name(line, bet.ranking)), prize_text(table[line])) for line in listed)
        return api.PayTableView(label=label_of(rules, name), lines=lines, otherwise=otherwise)

    if bet.pays:
        yield view(bet.name, _otherwise(bet))
    if bet.extra:
        yield view(bet.extra.name, say(_PAID_FOR[bet.extra.paid_for], bet=label_of(rules, bet.name)))


def _otherwise(bet: Bet) -> str:
    if bet.meter:
        return say("Shares are of the meter. Other hands lose")
    if bet.role == "side":
        return say("Other hands lose")
    return (
        say("Other wins pay {odds}", odds=bet.pays_at_least) if bet.pays_at_least else say("Other wins push")
    )


def _meter_terms(rules: Rules, settings: Settings) -> Iterator[tuple[str, str]]:
    if (bet := rules.definition.meter_bet) and (meter := bet.meter):
        yield say("Never below"), money(meter.seed)
        yield say("Of each stake"), prize_text(meter.to_meter)
        yield say("To the reserve"), prize_text(meter.to_reserve)
        yield say("Kept by"), say("The floor") if settings.shared_meter else say("This table")


def _cards_used(bet: Bet, rules: Rules) -> str:
    game, shared = rules.definition, []
    if bet.board_cards:
        some = say_counted("the first board card", "the first {count} board cards", bet.board_cards)
        shared.append(say("the board") if bet.board_cards == len(game.layout.board) else some)
    if bet.house_cards:
        some = say_counted("the house's first card", "the house's first {count} cards", bet.house_cards)
        shared.append(say("the house's cards") if bet.house_cards == game.layout.house else some)
    cards = listing([say("the seat's cards"), *shared]) if shared else say("only the seat's cards")
    message = N_("{bet} uses {cards}") if bet.ranking == game.ranking else _RANKED_APART[bet.ranking]
    return say(message, bet=label_of(rules, bet.name), cards=cards)


def _house_rules(rules: Rules) -> Iterator[str]:
    for bet in rules.definition.side_bets:
        if bet.meter:
            yield say("{bet} is collected before the deal", bet=label_of(rules, bet.name))
        if bet.looks_at == "loser":
            yield say(
                "{bet} uses the losing hand, the seat's or the house's. A tie loses",
                bet=label_of(rules, bet.name),
            )
        elif not rules.definition.shares_the_seats_hand(bet):
            yield _cards_used(bet, rules)
        message = (
            N_("{bet} still plays after a fold")
            if rules.outlasts_a_fold(bet)
            else N_("{bet} is lost after a fold")
        )
        yield say(message, bet=label_of(rules, bet.name))
    payouts = rules.payouts
    if rules.has_uneven_odds:
        up = payouts.rounding == "up"
        message = N_("Uneven odds round up to {chip}") if up else N_("Uneven odds round down to {chip}")
        yield say(message, chip=money(payouts.smallest_chip))
    if payouts.cap:
        yield say("A seat wins at most {amount} a round", amount=money(payouts.cap))
