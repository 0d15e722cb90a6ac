"""The demo's players, who are made up."""

from contextlib import suppress

from dealer_assist.practice.staff import BADGES, SUPERVISOR
from dealer_assist.registries.players import Listed, PlayerRegistry
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.patrons import REGULARS
from dealer_assist.table.commands import SeatPlayer
from dealer_assist.table.refusals import Refusal
from dealer_assist.wording.language import say_in

OWN, EXCLUDED = "1000", "1099"
CARDS = BADGES | {"Player": REGULARS[0], "Barred": EXCLUDED}  # For the table's reader.
_FIRST_NAMES = (
    "Ada Bruno Chloé Dev Elena Farid Greta Hugo Inès Jonas Keiko Luca "
    "Mara Nils Olga Paulo Quinn Rosa Samir Tess Ugo Vera Wen Yara"
)


def card_labels() -> dict[str, str]:
    """For each of `CARDS`, a word that fits a small button."""
    return {
        "Dealer": say_in("badge", "Dealer"),
        "Supervisor": say_in("badge", "Supervisor"),
        "Manager": say_in("badge", "Manager"),
        "Lost": say_in("badge", "Lost"),
        "Player": say_in("badge", "Player"),
        "Barred": say_in("badge", "Barred"),
    }


def enrol_players(registry: PlayerRegistry) -> None:
    named = zip(REGULARS, _FIRST_NAMES.split(), strict=True)
    excluded = Listed(EXCLUDED, "Zoe Demo", bar="self_excluded", reason="At her own request")
    players = [
        Listed(OWN, "Demo Player"),
        *(Listed(number, f"{name} Demo") for number, name in named),
        excluded,
    ]
    registry.add(players, SUPERVISOR, from_list=True)


def rate_own_seat(service: TableService, seat: int) -> None:
    with suppress(Refusal):  # It is rated already, or the table is closed.
        service.command(SeatPlayer(seat=seat, player=OWN), author=service.runner.table.dealer or SUPERVISOR)
