"""Rules as they are played in a currency without decimals."""

from collections.abc import Iterator

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import smallest_unit, unit_faults
from dealer_assist.games.rules import Rules


def in_currency(rules: Rules, currency: str, smallest_chip: int = 0) -> Rules:
    """Raises `InputError` for amounts that it cannot pay. Rules that name no smallest chip get the one given.

    The rounding stands in the rules, and so in the journal: a round always settles again as it was played.
    """
    if (unit := smallest_unit(currency)) == 1:
        return rules
    if rules.has_uneven_odds and "smallest_chip" not in rules.payouts.model_fields_set:
        payouts = rules.payouts.model_copy(update={"smallest_chip": smallest_chip or unit})
        rules = rules.model_copy(update={"payouts": payouts})
    if faults := unit_faults(_amounts(rules), currency):
        raise InputError(*faults)
    game = rules.definition
    if (bet := game.meter_bet) and bet.meter:
        whole = bet.model_copy(update={"meter": bet.meter.model_copy(update={"whole_units": True})})
        bets = tuple(whole if each.name == bet.name else each for each in game.bets)
        rules = rules.model_copy(update={"definition": game.model_copy(update={"bets": bets})})
    return rules


def _amounts(rules: Rules) -> Iterator[tuple[str, int]]:
    if rules.has_uneven_odds:
        yield "payouts.smallest_chip", rules.payouts.smallest_chip
    yield "payouts.cap", rules.payouts.cap or 0
    for bet in rules.definition.bets:
        if bet.meter and bet.limits:
            yield f"bets.{bet.name}.stake", bet.limits.max
            yield f"bets.{bet.name}.meter.seed", bet.meter.seed
        elif bet.limits:
            yield from ((f"bets.{bet.name}.limits.{end}", amount) for end, amount in bet.limits)
