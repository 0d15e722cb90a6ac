"""A barred player is seated like any other, so that nothing shows at the table. The pit is told."""

from dealer_assist.table.decision import Decision
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import BarredPlayer
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.sittings import PlayerState
from dealer_assist.table.readings import CardShown


def tell_if_barred(decision: Decision, player: PlayerState, seat: int | None) -> None:
    """Of no round, or that round would be flagged where the dealer can see it."""
    if bar := player.bar_on(decision.table.day):
        cause = BarredPlayer(player=player.number, bar=bar)
        decision.raise_alert(Alert(kind="barred_player", seat=seat, cause=cause))


def see_card(decision: Decision, reading: CardShown) -> None:
    player = decision.context.player_behind(reading.number)
    seats = (seat for seat, sitting in decision.table.sittings.items() if sitting.player == player.number)
    tell_if_barred(decision, player, next(seats, None))


def follow_bars(decision: Decision, change: e.RegistryChanged) -> None:
    """For those who sit already. The registry itself is written only after the decision."""
    changed = {state.number: state for state in change.players}
    for seat, sitting in decision.table.sittings.items():
        known, own = decision.context.player_behind(sitting.player), changed.get(sitting.player)
        number = own.card_of if own and own.card_of else known.number
        player = changed.get(number) or decision.context.player_behind(number)
        if player.bar_on(decision.table.day) != known.bar_on(decision.table.day):
            tell_if_barred(decision, player, seat)
