"""The pit console over HTTP: whole pages in a large journal, and the dealer's tap while reports run.

`search` has the query behind each kind of search and report.
Below a scale of 0.04 the small journal holds less than a day, and the one-day ratios mean nothing.
"""

import re
import shutil
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import httpx
import psutil

from benchmarks.felt_check import COMMAND
from benchmarks.hand_taps import timed_taps
from benchmarks.harness import Bench, Measure, median_seconds
from benchmarks.journals import CONFIGURE, TABLE, journal_pair
from dealer_assist.analysis.cache import has_extra, main_game
from dealer_assist.app.table_config import load_config
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.rounds import choices
from dealer_assist.pit.app import pit_app, serving_pit
from dealer_assist.pit.journal_file import journal_file
from dealer_assist.pit.web.gate import REQUESTS_PER_S
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.crew import DEALERS, MANAGER
from dealer_assist.table.commands import TakeTable

_PIN = "2468"
_TURNS, _ROUNDS_A_TURN = 6, 4
_HEAVY = ("days", "dealers", "exceptions/csv", "bets", "shifts/csv")
_CONFIG = f"""table = "{TABLE}"
journal = "table.db"
rules = "ultimate"
port = 0
controls.stub_count_rounds = 0
"""


def measure(bench: Bench) -> Iterator[Measure]:
    small, large = journal_pair(bench)
    if has_extra():
        main_game(CONFIGURE.offer.rules)  # Or the reports would go without their theoretical win.
    yield from _pages(small, large)
    yield from _taps(bench, small)


def _pages(small: Path, large: Path) -> Iterator[Measure]:
    with open_for_reading(small) as db:
        day = f"first_day={choices(db).first_day}&last_day={choices(db).first_day}"
    pages = {
        "search page": "/find?seat=3&hand=pair",
        "round page, settled again": f"/rounds/{TABLE}/1?settle=1",
        "dispute sheet": f"/rounds/{TABLE}/1/sheet",
        "one-day report page": f"/reports/shifts?{day}",
        "one-day exceptions page": f"/reports/exceptions?{day}",
        "one-day CSV": f"/reports/dealers/csv?{day}",
    }
    with ExitStack() as opened:
        browsers, config = [], PitConfig(port=0)
        for path in (small, large):
            pit = opened.enter_context(journal_file(path))
            pit.staff.add(MANAGER, _PIN)
            url = opened.enter_context(serving_pit(pit_app(pit, config), config))
            browsers.append(opened.enter_context(_browser(url)))
        for name, page in pages.items():
            few, many = median_seconds(*(partial(_get, browser, page) for browser in browsers), repeats=15)
            yield Measure(f"{name} ({many * 1000:.0f} ms)", many / few, "x", at_most=2)


def _taps(bench: Bench, journal: Path) -> Iterator[Measure]:
    """A real `serve` process. Two browsers ask for reports over the whole journal, with no pause to read."""
    shutil.copy(journal, bench.scratch / "table.db")
    config = bench.scratch / "table.toml"
    config.write_text(_CONFIG)
    with TableService(load_config(config)) as service:
        for person in (DEALERS[0], MANAGER):
            service.staff.add(person, _PIN)
        if service.runner.table.dealer != DEALERS[0]:
            service.command(TakeTable(), author=DEALERS[0])
        headers = {"Authorization": f"Bearer {service.staff.sign_in(DEALERS[0])}"}

    idle: list[float] = []
    busy: list[float] = []
    with ExitStack() as opened:
        command = [*COMMAND, "serve", "--config", str(config)]
        process = opened.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        opened.callback(process.terminate)
        url = next(
            found[0] for line in process.stdout or () if (found := re.search(r"http://[0-9.:]+", line))
        )
        kiosk = opened.enter_context(
            httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=120)
        )
        browsers = [opened.enter_context(_browser(url)) for _ in range(2)]
        for _ in range(_TURNS):
            with _reporting(browsers):
                busy += timed_taps(kiosk, _ROUNDS_A_TURN)
            idle += timed_taps(kiosk, _ROUNDS_A_TURN)
        resident_mb = psutil.Process(process.pid).memory_info().rss / 1e6
    yield Measure("tap, idle", median(idle) * 1000, "ms")
    yield Measure("tap while reports run", median(busy) / median(idle), "x", at_most=1.5)
    yield Measure(
        "the same, at the 95th percentile", quantiles(busy, n=20)[-1] / quantiles(idle, n=20)[-1], "x"
    )
    yield Measure("the service, after the reports", resident_mb, "MB", at_most=150)


@contextmanager
def _browser(url: str) -> Iterator[httpx.Client]:
    with httpx.Client(base_url=url, headers={"Origin": url}, trust_env=False, timeout=300) as browser:
        browser.post("/sign-in", data={"id": MANAGER.id, "secret": _PIN})
        yield browser


def _get(browser: httpx.Client, page: str) -> None:
    browser.get(page).raise_for_status()


@contextmanager
def _reporting(browsers: list[httpx.Client]) -> Iterator[None]:
    enough = threading.Event()

    def read(browser: httpx.Client) -> None:
        while True:
            for report in _HEAVY:
                _get(browser, f"/reports/{report}?first_day=2000-01-01")
                if enough.wait(len(browsers) / REQUESTS_PER_S):
                    return

    with ThreadPoolExecutor(len(browsers)) as pool:
        readers = [pool.submit(read, browser) for browser in browsers]
        try:
            yield
        finally:
            enough.set()
        for reader in readers:
            reader.result()
