"""Which meter a table plays for."""

from functools import lru_cache

from dealer_assist.games import Rules
from dealer_assist.games.prizes import Share
from dealer_assist.table.format.meters import MeterTerms


def meter_terms(rules: Rules, currency: str, shared: bool) -> MeterTerms | None:
    return _terms(rules, currency, shared) if rules.definition.meter_bet else None


@lru_cache(maxsize=64)
def _terms(rules: Rules, currency: str, shared: bool) -> MeterTerms | None:
    bet = rules.definition.meter_bet
    if not (bet and bet.meter and bet.limits):
        return None
    shares = {line: prize for line, prize in sorted(rules.pays[bet.name].items()) if isinstance(prize, Share)}
    return MeterTerms(rules=bet.meter, currency=currency, stake=bet.limits.max, shares=shares, shared=shared)
