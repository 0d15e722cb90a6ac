"""The one script of a round: bets, the deal by its plan, each street's decisions, and the payout."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Protocol

from dealer_assist.games.deal_plan import Slot, draws_of
from dealer_assist.games.game import Game
from dealer_assist.poker import Card
from dealer_assist.simulation.players import Players, Wagers

Bets = Mapping[int, Mapping[str, int]]  # By seat and the bet's name.


class RoundOver(Exception):
    """The round has ended, perhaps as a void."""


class Crew(Protocol):
    """Those who carry the script out: at a felt and a screen, or straight into the engine.

    Each call returns once its stage is done, or raises `RoundOver`.
    """

    def bet(self, stage: int, wagers: Wagers) -> Bets:
        """Put these chips down and close the step. Gives all the bets that now stand."""

    def deal(self, stage: int) -> Mapping[str, Card]:
        """Make each `next_draw`, and turn what is due. Gives all the cards by place, as they truly lie."""

    def pay(self) -> None: ...


def drive_round(crew: Crew, game: Game, players: Players, wagers: Wagers) -> None:
    with suppress(RoundOver):
        bets = crew.bet(0, wagers)
        for stage, street in enumerate(game.streets, 1):
            bets = crew.bet(stage, players.decisions(game, street, crew.deal(stage), bets))
        crew.deal(len(game.streets) + 1)
        crew.pay()


def next_draw(plan: tuple[Slot, ...], in_packets: bool, stage: int, out: Container[str]) -> tuple[str, ...]:
    """The places of the next packet or card that is due by this stage, if there is one."""
    due = (
        draw for draw in draws_of(plan, in_packets) if draw[0].drawn_at <= stage and draw[0].place not in out
    )
    return tuple(slot.place for slot in next(due, ()))
