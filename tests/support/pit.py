"""A pit console over a table with some history, and ways to call it."""

import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from dealer_assist.files.pit_section import PitConfig
from dealer_assist.games import default_rules
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.pit.app import pit_app, serving_pit
from dealer_assist.simulation.history import ROUND_MS, History
from dealer_assist.table.format.records import Alert
from dealer_assist.table.readings import Configure, Offer, RaiseAlert
from dealer_assist.table.settings import Settings
from tests.support.http import NO_ROOTS
from tests.support.tables import PIN, blank_journal

ZONE = {"time_zone": "Asia/Tokyo"}
LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text()
# The shell opens a page for a quarter of the work.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")


def write_history(path, rounds, table="T1", game="ultimate", mishaps=1.0):
    """Rounds that end about now, and a closing."""
    settings = Settings.model_validate({"gaming_day": ZONE})
    configure = Configure(offer=Offer(rules=default_rules(game)), settings=settings)
    start_ms = time.time_ns() // 1_000_000 - (rounds + 5) * ROUND_MS
    with Store(blank_journal(path)) as store:
        history = History(Recorder(store, table), configure, start_ms=start_ms, mishaps=mishaps)
        history.play(rounds)
        history.close_table()
    return path


def raise_alerts(service, count):
    """Routine ones, in one commit."""
    with service.store.transaction():
        for number in range(count):
            service.runner.submit(RaiseAlert(alert=Alert(kind="large_cash", amount=10_000_00 + number * 100)))


@contextmanager
def served(pit, **options):
    config = PitConfig(port=0, **options)
    with serving_pit(pit_app(pit, config), config) as url:
        yield url


@contextmanager
def visitor(url, person=None, **options):
    """Sends what a browser on the console's own pages would, and for the JSON API a bearer token."""
    headers, options = {"Origin": url}, {"verify": NO_ROOTS} | options
    with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=180, **options) as session:
        if person:
            credentials = {"id": person.id, "secret": PIN}
            session.post("/sign-in", data=credentials)
            token = session.post("/pit/api/sign-in", json=credentials).json()["token"]
            session.headers["Authorization"] = f"Bearer {token}"
        yield session


def certificate(folder):
    files = {"certificate": folder / "pit.pem", "key": folder / "pit.key"}
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pit -days 2"
    rest = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", files["certificate"], "-keyout", files["key"]]
    subprocess.run([*request.split(), *rest], check=True, capture_output=True)
    return files


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    assert program, "the pit console's tests need Chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser
        browser.close()


def sign_in(page, person):
    page.get_by_label("Staff id").fill(person.id)
    page.get_by_label("PIN or password").fill(PIN)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="Sign out").wait_for()
