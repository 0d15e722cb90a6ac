"""How far a miss can be believed: of the readers as a whole, and of each chip."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from dealer_assist.table.format.registries import ChipRating

_FEWEST_MISSES = 5  # In a row, before a chip is gone. If it is back after so many, it had dropped out.
DROPOUT_S = 1.6  # Any chip may be silent this long: it may be weak, or under a hand.
_LONGEST_DROPOUT_S = 5.0

# The accepted chances that a chip is missed by every scan of a close, and that one at rest is called gone.
_RISK_UNSEEN, _RISK_GONE, _RISK_FAINT_GONE = 1e-3, 1e-8, 1e-6
_WORST_MISS_RATE = 0.3
_RATED_READS = 2000

_FAINT_RATE = 0.25  # Above the readers' own.
_SUSPECT_GAPS, _WEAK_GAPS, _WEAK_DROPOUTS = 3, 12, 3
_CHIP_READS = 200  # Then a chip's counts are halved, so that old ones fade.
_KEPT_CHIPS = 8192


@dataclass(slots=True)
class Habits:
    """Of one chip, while it lay still."""

    reads: int = 0
    gaps: int = 0  # Runs of misses. Their share of the reads is the chance of a miss.
    dropouts: int = 0
    dropout_s: float = 0.0  # Their usual length.
    faint: bool = False
    weak: bool = False  # Beyond doubt.

    @property
    def suspect(self) -> bool:
        return self.weak or self.faint or self.dropouts > 0

    @property
    def patience_s(self) -> float:
        longest_s = min(1.3 * self.dropout_s, _LONGEST_DROPOUT_S) if self.weak else 0
        return max(longest_s, DROPOUT_S)

    @property
    def telling_misses(self) -> int:
        """So many in a row are no longer chance."""
        if not self.faint:
            return _FEWEST_MISSES
        rate = min(max(self.gaps / self.reads, 0.5), 0.75)
        return math.ceil(math.log(_RISK_FAINT_GONE) / math.log(rate))


class Reliability:
    def __init__(self, weak: Mapping[str, ChipRating]) -> None:
        self._chips = {
            uid: Habits(each.reads, each.gaps, each.dropouts, each.dropout_ms / 1000, each.faint, weak=True)
            for uid, each in weak.items()
        }
        self.knows_weak_chips = bool(weak)
        self.news: dict[str, ChipRating | None] = {}  # Not yet on the record. None for a sound chip.
        self._reads = self._gaps = 0
        self._rate_readers(0.02)

    def of(self, uid: str) -> Habits:
        """The sound chips that were seen longest ago are forgotten."""
        habits = self._chips[uid] = self._chips.pop(uid, Habits())
        if len(self._chips) > _KEPT_CHIPS:
            for old in list(islice((old for old, each in self._chips.items() if not each.weak), 100)):
                del self._chips[old]
        return habits

    def note_read(self, uid: str, habits: Habits, misses: int, silent_s: float) -> None:
        """A chip is read where it lay, after so many misses."""
        habits.reads += 1
        if not habits.suspect:  # A weak chip must not make the dealer wait for the sound ones.
            self._reads, self._gaps = self._reads + 1, self._gaps + bool(misses)
            if self._reads >= _RATED_READS:
                self._rate_readers(self._gaps / self._reads)
                self._reads, self._gaps = self._reads // 2, self._gaps // 2
        if misses and silent_s <= _LONGEST_DROPOUT_S:
            habits.gaps += 1
            if misses >= self.misses_to_gone:
                habits.dropouts += 1
                habits.dropout_s += (silent_s - habits.dropout_s) / habits.dropouts
        if misses or habits.faint:
            self._rate_chip(uid, habits)
        if habits.reads >= _CHIP_READS:
            habits.reads //= 2
            habits.gaps //= 2
            habits.dropouts //= 2
            if habits.weak and not (habits.faint or habits.dropouts):
                habits.weak, self.news[uid] = False, None

    def _rate_chip(self, uid: str, habits: Habits) -> None:
        habits.faint = habits.gaps >= max(_SUSPECT_GAPS, (self._miss_rate + _FAINT_RATE) * habits.reads)
        proven = (habits.faint and habits.gaps >= _WEAK_GAPS) or habits.dropouts >= _WEAK_DROPOUTS
        if proven and not habits.weak:
            habits.weak = self.knows_weak_chips = True
            self.news[uid] = ChipRating(
                reads=habits.reads,
                gaps=habits.gaps,
                dropouts=habits.dropouts,
                dropout_ms=round(1000 * habits.dropout_s),
                faint=habits.faint,
            )

    def _rate_readers(self, rate: float) -> None:
        """The worse they do, the more scans it takes to believe that a chip is not there."""
        self._miss_rate = min(max(rate, 1e-3), _WORST_MISS_RATE)
        per_scan = math.log(self._miss_rate)
        self.scans_to_trust = max(2, math.ceil(math.log(_RISK_UNSEEN) / per_scan))
        self.misses_to_gone = max(_FEWEST_MISSES, math.ceil(math.log(_RISK_GONE) / per_scan))
