"""How a window words and draws things: as its view says. Several windows can share a thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from dealer_assist.api import ChipView
from dealer_assist.wording.language import PLAIN, Voice, speaking

_chips: ContextVar[tuple[ChipView, ...]] = ContextVar("chips", default=())


class Manner(NamedTuple):
    voice: Voice = PLAIN
    chips: tuple[ChipView, ...] = ()

    @contextmanager
    def kept(self) -> Iterator[None]:
        token = _chips.set(self.chips)
        try:
            with speaking(self.voice):
                yield
        finally:
            _chips.reset(token)


def chip_look(value: int) -> ChipView | None:
    return next((chip for chip in _chips.get() if chip.value == value), None)
