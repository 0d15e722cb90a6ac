"""Turns the shoe's messages into reports. With no sequence numbers, only a clean new card is certain."""

from drivers.cards.one_way import OneWayDriver
from drivers.cards.shoe.codec import Message, MessageParser
from drivers.cards.source import Card, Garbled, Report, Unread
from drivers.clock import Clock
from drivers.links import Link


class ShoeDriver(OneWayDriver[Message]):
    def __init__(self, link: Link, clock: Clock) -> None:
        super().__init__(link, MessageParser(), clock)
        self._last_card: str | None = None

    def _interpret(self, message: Message) -> list[Report]:
        if message.kind == "card":
            last, self._last_card = self._last_card, message.text
            # A repeated frame looks just like a deck that holds a card twice.
            return [Card(message.text, "perhaps" if message.text == last else None)]
        return [Garbled() if message.kind == "garbled" else Unread()]
