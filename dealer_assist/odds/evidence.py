"""A test that may be looked at after every round.

Each suspicion gives each round a likelihood ratio whose mean is 1 if the suspicion is false. By Ville's
inequality, their product from a given round on ever reaches K with a chance of at most 1 / K, however often
one looks. The bar is set so that this holds for all suspicions and all starting rounds together.
"""

from collections.abc import Hashable, Mapping, Sequence
from math import ceil, log
from typing import Generic, NamedTuple, TypeVar

SITTING_ROUNDS = 200
_Suspicion = TypeVar("_Suspicion", bound=Hashable)


class Run(NamedTuple, Generic[_Suspicion]):
    suspicion: _Suspicion
    rounds: slice  # Of those given to the test.
    log_ratio: float

    @property
    def power_of_ten(self) -> int:
        return int(self.log_ratio / log(10))


class SequentialTest(NamedTuple):
    window: int  # No run may reach further back than so many rounds.
    stride: int  # A run starts at the first round of so many, by the table's round numbers.
    suspicions: int  # All that are tested side by side.
    false_alerts: float  # The most that is allowed, as a chance in one sitting.

    @property
    def bar(self) -> float:
        starts = ceil((self.window + SITTING_ROUNDS) / self.stride) + 1
        return log(self.suspicions * starts / self.false_alerts)

    def first_round(self, latest: int, after: int = 0) -> int:
        """The earliest round that may count, with rounds up to `after` used up by an earlier alert."""
        return ceil(max(latest - self.window, after) / self.stride) * self.stride + 1

    def strongest(
        self, numbers: Sequence[int], log_ratios: Sequence[Mapping[_Suspicion, float]]
    ) -> Run[_Suspicion] | None:
        """The strongest run that clears the bar. The rounds come in order, from `first_round` on."""
        best: Run[_Suspicion] | None = None
        runs: dict[_Suspicion, tuple[int, float]] = {}
        stretch, bar = None, self.bar
        for place, (number, ratios) in enumerate(zip(numbers, log_ratios, strict=True)):
            if (number - 1) // self.stride != stretch:
                stretch = (number - 1) // self.stride
                runs = {suspicion: run for suspicion, run in runs.items() if run[1] > 0}
            for suspicion, ratio in ratios.items():
                start, total = runs.get(suspicion, (place, 0))
                runs[suspicion] = start, (total := total + ratio)
                if total > bar:
                    best, bar = Run(suspicion, slice(start, place + 1), total), total
        return best
