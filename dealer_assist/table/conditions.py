"""The parts from which a row says when its command can be given."""

from collections.abc import Callable

from dealer_assist.table.phases import Phase
from dealer_assist.table.refusals import Why
from dealer_assist.table.state import Table

Condition = Callable[[Table], Why | None]  # Gives what stands in the way.


def only_if(holds: Callable[[Table], object], otherwise: Why) -> Condition:
    return lambda table: None if holds(table) else otherwise


def during(*phases: Phase) -> Condition:
    return only_if(lambda table: table.phase in phases, "wrong_step")


def between_rounds(otherwise: Why) -> Condition:
    return only_if(lambda table: not table.round.begun, otherwise)
