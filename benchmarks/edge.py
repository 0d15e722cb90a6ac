"""`edge` from an empty cache of results, once compiled, and how often the 95% band holds a simulated win."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from random import Random
from statistics import fmean

from benchmarks.harness import Bench, Measure
from dealer_assist.analysis.cache import main_game
from dealer_assist.games import GAMES, Deal, Rules, SeatDeal, default_rules, settle
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.poker import DECK
from dealer_assist.simulation.strategies import Sight, sensible

_EDGE = (sys.executable, "-c", "from dealer_assist.cli import main; main()", "edge", "--json", "--game")
_STAKES = (
    (10_00, 5_00),
    (10_00, 10_00),
    (25_00, 0),
    (10_00, 5_00),
    (5_00, 5_00),
    (20_00, 1_00),
)  # Ante, side.


def measure(bench: Bench) -> Iterator[Measure]:
    _edge("ultimate", bench, "compiling")
    for game in GAMES:
        wall_s, processor_s = _edge(game, bench, "results")
        yield Measure(f"{game}: edge", wall_s, "s")
        yield Measure(f"{game}: edge, processor time", processor_s, "s", at_most=20)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield Measure("edge: peak memory", peak_mb, "MB", at_most=1000)

    random = Random(1)
    for game in GAMES:
        rules = default_rules(game)
        nets = [round_net(rules, random) for _ in range(bench.scaled(60_000, at_least=5_000))]
        for rounds in (20, 200, 1000):
            below, above = outside_the_band(rules, nets, rounds, 4000, random)
            for side, share in (("below", below), ("above", above)):
                yield Measure(
                    f"{game}: {rounds} rounds {side} the band", 100 * share, "%", at_least=1.5, at_most=3.5
                )


def _edge(game: str, bench: Bench, cache: str) -> tuple[float, float]:
    os.environ["DEALER_ASSIST_CACHE"] = str(bench.scratch / cache)
    start_s, before = time.perf_counter(), os.times()
    subprocess.run((*_EDGE, game), check=True, capture_output=True)
    return time.perf_counter() - start_s, sum(os.times()[2:4]) - sum(before[2:4])


def round_net(rules: Rules, random: Random) -> int:
    """The players' gain on one round at six seats, played by rules of thumb and settled as at a table."""
    game, deck, seats = rules.definition, tuple(random.sample(DECK, 7 + 2 * len(_STAKES))), []
    for seat, (ante, side) in enumerate(_STAKES, 1):
        own = deck[5 + 2 * seat : 7 + 2 * seat]
        choices = (
            sensible(Sight(game, street, own, deck[: street.board_cards]), random) for street in game.streets
        )
        stakes = {"ante": ante, "blind": ante, "side": side, "play": ante * next(filter(None, choices), 0)}
        bets = {bet.name: stakes[bet.spot] for bet in game.bets if stakes[bet.spot]}
        seats.append(SeatDeal(seat=seat, cards=own, bets=bets))
    return sum(settle(Deal(board=deck[:5], house=deck[5:7], seats=tuple(seats)), rules).nets.values())


def outside_the_band(
    rules: Rules, nets: list[int], rounds: int, trials: int, random: Random
) -> tuple[float, float]:
    """The shares of totals below and above it, taken from their own mean since the play is not best."""
    staked = [
        tuple(side if bet.spot == "side" else ante for bet in rules.definition.bets) for ante, side in _STAKES
    ]
    scatter = Scatter()
    scatter.add(main_game(rules).swings, Staking([staked] * rounds))
    low, high = scatter.band()
    mean = rounds * fmean(nets)
    totals = [sum(random.choices(nets, k=rounds)) - mean for _ in range(trials)]
    return fmean(total < low for total in totals), fmean(total > high for total in totals)
