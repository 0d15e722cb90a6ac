"""A player's page over HTTP, in two journals. In the larger, that player too has ten times the rounds."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from time import sleep

import httpx

from benchmarks.harness import Bench, Measure, median_seconds
from dealer_assist.analysis.cache import has_extra, main_game
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.ratings import Whose, sums_by
from dealer_assist.journal.store import Store
from dealer_assist.pit.app import pit_app, serving_pit
from dealer_assist.pit.journal_file import journal_file
from dealer_assist.simulation.crew import MANAGER
from dealer_assist.simulation.history import History
from dealer_assist.simulation.patrons import Patrons
from dealer_assist.simulation.players import Players
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings

_PIN, _PLAYER = "2468", "1"
# The quickest game to deal and to weigh. Once that is done, a page costs the same in any game.
_CONFIGURE = Configure(offer=Offer(rules=default_rules("three-card-poker")), settings=Settings())
_PAGES = {
    "a player's page, all time": f"/players/{_PLAYER}?first_day=",
    "a player's page, one day": f"/players/{_PLAYER}?first_day=2025-01-01&last_day=2025-01-01",
    "their rounds": f"/find?player={_PLAYER}",
}


def measure(bench: Bench) -> Iterator[Measure]:
    rounds = bench.scaled(10_000, at_least=200)
    journals = [_build(bench.scratch / f"{count}.db", count) for count in (rounds, 10 * rounds)]
    if has_extra():
        main_game(_CONFIGURE.offer.rules)
    with ExitStack() as opened:
        browsers, config = [], PitConfig(port=0)
        for path in journals:
            with open_for_reading(path) as db:
                [(sums, sittings)] = sums_by(db, Whose((_PLAYER,)), ("player",)).values()
            yield Measure(f"the player's rounds, in {sittings:,} sittings", sums.rounds)
            pit = opened.enter_context(journal_file(path))
            pit.staff.add(MANAGER, _PIN)
            url = opened.enter_context(serving_pit(pit_app(pit, config), config))
            browser = httpx.Client(base_url=url, headers={"Origin": url}, trust_env=False, timeout=300)
            browsers.append(opened.enter_context(browser))
            browser.post("/sign-in", data={"id": MANAGER.id, "secret": _PIN})
            while "data-pending" in _get(
                browser, f"/players/{_PLAYER}?first_day="
            ):  # Each round is weighed once.
                sleep(1)
        for name, page in _PAGES.items():
            few, many = median_seconds(*(partial(_get, browser, page) for browser in browsers), repeats=15)
            yield Measure(f"{name} ({many * 1000:.0f} ms)", many / few, "x", at_most=2)


def _build(path: Path, rounds: int) -> Path:
    with Store(path) as store:
        players, patrons = Players(Random(0), (3, 7)), Patrons(0, [str(each) for each in range(1, 5)])
        History(Recorder(store, "bench"), _CONFIGURE, players=players, patrons=patrons).play(rounds)
    return path


def _get(browser: httpx.Client, page: str) -> str:
    return browser.get(page).raise_for_status().text
