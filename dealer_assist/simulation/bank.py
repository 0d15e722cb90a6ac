"""A casino's tagged chips, and the racks that they lie in when they are not on the felt."""

import zlib
from collections import Counter, deque
from collections.abc import Iterable

from dealer_assist.core.money import cut_chips
from dealer_assist.wording.formats import money

_CHIPS_PER_VALUE = 400
_RACK_HOLDS = 100  # Of one value.


class Bank:
    """The same `series` always has the same chips, and two series share none."""

    def __init__(self, denominations: Iterable[int], series: str = "") -> None:
        self.denominations = tuple(sorted(set(denominations)))
        prefix = f"E004{zlib.crc32(series.encode()):08X}"
        self._cage = {
            value: deque(f"{prefix}{index:X}{serial:03X}" for serial in range(_CHIPS_PER_VALUE))
            for index, value in enumerate(self.denominations)
        }
        self.values = {uid: value for value, uids in self._cage.items() for uid in uids}
        self.stolen = f"{prefix}FFFF"  # Never in a rack, and blocked wherever the bank is enrolled.

    def value_of(self, uids: Iterable[str]) -> int:
        """A chip from elsewhere is worth nothing."""
        return sum(self.values.get(uid, 0) for uid in uids)

    def cut(self, amount: int) -> dict[int, int]:
        count, rest = cut_chips(amount, self.denominations)
        if rest:
            raise ValueError(f"no chips make {money(amount)}")
        return count

    def issue(self, value: int) -> str:
        if not self._cage[value]:
            raise ValueError(f"every {money(value)} chip is in use")
        return self._cage[value].popleft()

    def take_back(self, uid: str) -> None:
        self._cage[self.values[uid]].append(uid)


class Rack:
    """The dealer's tray, or the players' pockets. The cage makes up a lack and takes an overflow."""

    def __init__(self, bank: Bank) -> None:
        self._bank = bank
        self._chips: dict[int, deque[str]] = {value: deque() for value in bank.denominations}
        self.from_cage: Counter[int] = Counter()  # Chips by value; negative where more went back.

    @property
    def count(self) -> dict[int, int]:
        return {value: len(uids) for value, uids in self._chips.items()}

    @property
    def gain(self) -> int:
        """The value that came in other than from the cage, less the value that went out."""
        return sum(value * (len(uids) - self.from_cage[value]) for value, uids in self._chips.items())

    def stock(self, count: dict[int, int]) -> None:
        """Bring each value up to this many chips."""
        for value, chips in count.items():
            while len(self._chips[value]) < chips:
                self._chips[value].append(self._bank.issue(value))
                self.from_cage[value] += 1

    def take(self, count: dict[int, int]) -> list[str]:
        self.stock(count)
        return [self._chips[value].popleft() for value, chips in count.items() for _ in range(chips)]

    def put(self, uids: Iterable[str]) -> None:
        """A chip from elsewhere leaves the game."""
        for uid in uids:
            if value := self._bank.values.get(uid):
                if len(self._chips[value]) < _RACK_HOLDS:
                    self._chips[value].append(uid)
                else:
                    self._bank.take_back(uid)
                    self.from_cage[value] -= 1
