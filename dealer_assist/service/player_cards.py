"""A player's card at the reader. It waits for the dealer to name a seat, and then lapses."""

from dealer_assist.journal.players import holder_of, state_of
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import Event, SittingClosed, SittingEvent
from dealer_assist.table.readings import CardShown
from dealer_assist.table.sittings.numbers import card_number

WAITS_MS = 60_000


class PlayerCards:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self.waiting: str | None = None  # The card's player.
        self._read_ms = 0
        runner.listeners.append(self._follow)

    def touched(self, read: str) -> bool:
        """Says whether the registry knows it. Any other card may be a badge, and must stay off the record."""
        runner, number = self._runner, card_number(read)
        with runner.lock:
            with runner.recorder.store.reading() as db:
                state, player = state_of(db, number), holder_of(db, number)
            if state is None or state.card_of == number:
                return False
            self.waiting, self._read_ms = player.number, runner.now_ms()
            runner.announce()
            runner.submit(CardShown(number=number))
        return True

    def look(self) -> None:
        """To be called now and then."""
        with self._runner.lock:
            if self.waiting and abs(self._runner.now_ms() - self._read_ms) >= WAITS_MS:
                self.waiting = None
                self._runner.announce()

    def _follow(self, events: list[Event]) -> None:
        seated = (
            each for each in events if isinstance(each, SittingEvent) and not isinstance(each, SittingClosed)
        )
        if any(each.rated.player == self.waiting for each in seated):
            self.waiting = None
