"""`edge` from an empty cache of results, once compiled, and how often the 95% band holds a simulated win."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import islice
from random import Random
from statistics import fmean

from benchmarks.harness import Bench, Measure
from dealer_assist.analysis.cache import main_game
from dealer_assist.files.rules import load_rules
from dealer_assist.games import GAMES, Deal, Rules, SeatDeal, settle
from dealer_assist.games.game import Game
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.wagers import staked_on, wagers_of
from dealer_assist.poker import DECK
from dealer_assist.simulation.strategies import Sight, sensible

_EDGE = (sys.executable, "-c", "from dealer_assist.cli import main; main()", "edge", "--json", "--rules")
_EVERY_SIDE_BET = "ultimate-jackpot"
_PRESETS = (*GAMES, _EVERY_SIDE_BET)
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
    took = {}
    for preset in _PRESETS:
        wall_s, took[preset] = _edge(preset, bench, "results")
        yield Measure(f"{preset}: edge", wall_s, "s")
        most_s = {"three-card-poker": 1.5, _EVERY_SIDE_BET: 30}.get(preset, 20)
        yield Measure(f"{preset}: edge, processor time", took[preset], "s", at_most=most_s)
    for preset, most in ((_EVERY_SIDE_BET, 1.5), ("caribbean-stud", 3)):
        yield Measure(f"{preset}: edge, against ultimate", took[preset] / took["ultimate"], "×", at_most=most)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    yield Measure("edge: peak memory", peak_mb, "MB", at_most=1000)

    random = Random(1)
    for preset in _PRESETS:
        rules = load_rules(preset)
        nets = [round_net(rules, random) for _ in range(bench.scaled(60_000, at_least=5_000))]
        for rounds in (20, 200, 1000):
            below, above = outside_the_band(rules, nets, rounds, 4000, random)
            for side, share in (("below", below), ("above", above)):
                yield Measure(
                    f"{preset}: {rounds} rounds {side} the band", 100 * share, "%", at_least=1.5, at_most=3.5
                )


def _edge(preset: str, bench: Bench, cache: str) -> tuple[float, float]:
    os.environ["DEALER_ASSIST_CACHE"] = str(bench.scratch / cache)
    start_s, before = time.perf_counter(), os.times()
    subprocess.run((*_EDGE, preset), check=True, capture_output=True)
    return time.perf_counter() - start_s, sum(os.times()[2:4]) - sum(before[2:4])


def _opening_bets(game: Game) -> list[dict[str, int]]:
    seats = []
    for ante, side in _STAKES:
        stakes = {bet.name: side if bet.role == "side" else ante for bet in game.bets if bet.role != "play"}
        if side and (bet := game.meter_bet) and bet.limits:
            stakes[bet.name] = bet.limits.max
        seats.append({name: stake for name, stake in stakes.items() if stake})
    return seats


def round_net(rules: Rules, random: Random) -> int:
    """What the tray loses on one round at six seats, played by rules of thumb and settled as at a table."""
    game, layout, seats = rules.definition, rules.definition.layout, []
    deck = iter(random.sample(DECK, len(layout.board) + layout.house + layout.seat * len(_STAKES)))
    board, house = tuple(islice(deck, len(layout.board))), tuple(islice(deck, layout.house))
    for seat, bets in enumerate(_opening_bets(game), 1):
        own = tuple(islice(deck, layout.seat))
        sights = (Sight(game, street, own, board[: street.board_cards], house) for street in game.streets)
        if times := next(filter(None, (sensible(sight, random) for sight in sights)), 0):
            bets[game.play] = times * bets[game.ante]
        seats.append(SeatDeal(seat=seat, cards=own, bets=bets))
    deal = Deal(board=board, house=house, seats=tuple(seats))
    return sum(settle(deal, rules, meter_may_follow=True).nets.values())


def outside_the_band(
    rules: Rules, nets: list[int], rounds: int, trials: int, random: Random
) -> tuple[float, float]:
    """The shares of totals below and above it, taken from their own mean since the play is not best."""
    staked = staked_on(wagers_of(rules.definition), _opening_bets(rules.definition))
    scatter = Scatter()
    scatter.add(main_game(rules).swings, Staking([staked] * rounds))
    low, high = scatter.band()
    mean = rounds * fmean(nets)
    totals = [sum(random.choices(nets, k=rounds)) - mean for _ in range(trials)]
    return fmean(total < low for total in totals), fmean(total > high for total in totals)
