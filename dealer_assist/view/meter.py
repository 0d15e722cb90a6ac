"""The jackpot's meter on a screen."""

from collections.abc import Mapping

from dealer_assist import api
from dealer_assist.table.state import Table
from dealer_assist.wording.games import label_of


def meter_view(table: Table, floor_meters: Mapping[str, int]) -> api.MeterView | None:
    if not ((terms := table.meter_terms) and (bet := table.game.meter_bet)):
        return None
    # The floor's last figure is from before a win that it has not answered.
    heard = None if table.open_claims else floor_meters.get(terms.id)
    amount = table.own_meter.amount if table.own_meter else heard
    return api.MeterView(label=label_of(table.rules, bet.name), amount=amount, stake=terms.stake)
