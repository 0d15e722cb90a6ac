"""The phases of a round. A table keeps none: it is in the first phase whose condition its state meets."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from dealer_assist.table.state import Table

Phase = Literal[
    "closed",
    "betting",
    "closing",
    "dealing",
    "doubt",
    "entering",
    "deciding",
    "counting",
    "paying",
    "stopped",
]
# Players bet as soon as they see their cards, also while others are still dealt or entered.
BETS_OPEN: tuple[Phase, ...] = ("betting", "dealing", "entering", "deciding")


class PhaseRow(NamedTuple):
    holds: Callable[["Table"], object]
    # Where an undisturbed round goes from here, and by what. The tests hold the engine to it.
    leads_to: Mapping[Phase, str]


def _is_closed(table: "Table") -> bool:
    uncounted = table.settings.controls.count_tray and table.tray is None
    return not table.round.stage and (uncounted or table.dealer is None)


PHASES: Mapping[Phase, PhaseRow] = {
    "stopped": PhaseRow(lambda table: table.round.trouble, {}),
    "closing": PhaseRow(
        lambda table: table.round.closing,
        {
            "betting": "held",
            "dealing": "cards are due",
            "entering": "cards are turned",
            "deciding": "held, or no card is due",
        },
    ),
    "doubt": PhaseRow(lambda table: table.round.doubts, {}),
    "closed": PhaseRow(_is_closed, {"betting": "the tray is counted"}),
    "betting": PhaseRow(
        lambda table: not table.round.stage, {"closing": "no more bets", "closed": "the table closes"}
    ),
    "paying": PhaseRow(lambda table: table.round.result, {"betting": "every seat is confirmed"}),
    "dealing": PhaseRow(
        lambda table: table.cards_to_draw > 0, {"entering": "cards are turned", "deciding": "none is turned"}
    ),
    "entering": PhaseRow(
        lambda table: table.places_to_enter,
        {"deciding": "a street's cards are known", "counting": "all are known"},
    ),
    "counting": PhaseRow(lambda table: table.showdown, {"paying": "the stub is right, or not due"}),
    "deciding": PhaseRow(lambda table: True, {"closing": "a tap, or the next card"}),
}
