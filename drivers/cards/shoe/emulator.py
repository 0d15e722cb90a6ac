"""A Bee-Tek shoe keyed to "Manual Burn Cards"."""

from drivers.cards.hands import EmulatedCardSource
from drivers.cards.shoe.codec import Message, encode

_FAILED_READ = Message("failed_read")
_ALARM = Message("alarm", "E3 Card Not Read")


class EmulatedShoe(EmulatedCardSource):
    faults = (
        "unread_card",
        "alarm",
        "two_messages",
        "read_again",
        "warning",
        "garbled",
        "cut_short",
        "unplug",
        "noise",
        "split",
        "late",
        "repeat",
    )
    _next_fault: str | None = None

    def draw(self) -> tuple[str, ...]:
        with self.wire.lock:
            cards = self.felt.draw()
            for card in cards:
                fault, self._next_fault = self._next_fault, None
                for message in _messages(card, fault):
                    self._send(encode(message))
            return cards

    def _suffer(self, fault: str) -> None:
        self._next_fault = fault


def _messages(card: str, fault: str | None) -> tuple[Message, ...]:
    read = Message("card", card)
    return {
        None: (read,),
        "unread_card": (_FAILED_READ,),
        "alarm": (_ALARM,),
        "two_messages": (_FAILED_READ, _ALARM),
        "read_again": (_FAILED_READ, read),
        "warning": (Message("warning", "W0x01"), read),
        "garbled": (Message("garbled", "[Manual Burn Cards]<Ca\xf2d:\x00\xd3>"),),
        "cut_short": (Message("garbled", "[Manual Burn Cards]<Car"),),
    }[fault]
