"""Each search, a round's story and each one-day report, at 250,000 rounds against 25,000."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from benchmarks.harness import Bench, Measure, median_seconds
from benchmarks.journals import CONFIGURE, TABLE, journal_pair
from dealer_assist.analysis.cache import has_extra, main_game
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import TITLES, report
from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import choices, find_rounds
from dealer_assist.table.format.events import BetsLocked

Question = Callable[[Database], object]


def measure(bench: Bench) -> Iterator[Measure]:
    small, large = journal_pair(bench)
    if has_extra():
        main_game(CONFIGURE.offer.rules)  # Or the reports would go without their theoretical win.
    # The large journal begins with the small one, so these ask about its oldest rounds.
    with open_for_reading(small) as db:
        questions = dict(_questions(db))
    for name, question in questions.items():
        few, many = median_seconds(*(partial(_ask, path, question) for path in (small, large)), repeats=15)
        yield Measure(f"{name} ({many * 1000:.1f} ms)", many / few, "x", at_most=2)


def _ask(path: Path, question: Question) -> None:
    """On a fresh connection, as each request of the console is."""
    with open_for_reading(path) as db:
        question(db)


def _questions(db: Database) -> Iterator[tuple[str, Question]]:
    story = story_of(db, TABLE, 1)
    first = story.summary
    stacks = next(step.event.stacks for step in story.steps if isinstance(step.event, BetsLocked))
    filters = {
        "newest": {},
        "time": {"until": datetime.fromtimestamp(first.ended_ms / 1000 + 7200, UTC)},
        "gaming day": {"first_day": first.day, "last_day": first.day},
        "table and shift": {"table": TABLE, "shift": 1},
        "round": {"round": 1},
        "dealer": {"dealer": first.dealer},
        "seat": {"seat": 7},
        "common hand": {"hand": "two_pair"},
        "rare hand": {"hand": "royal_flush"},
        "dealer, seat and hand": {"dealer": first.dealer, "seat": 3, "hand": "flush"},
        "amount": {"amount": "40"},
        "amount never bet": {"amount": "12.34"},
        "large payout": {"min_payout": "1000"},
        "chip": {"chip": stacks[0].chips[0].uid},
        **{
            f"flag {flag}": {"flag": [flag]}
            for flag in ("void", "corrected", "by_hand", "alert", "large_payout")
        },
    }
    for name, wanted in filters.items():
        yield f"search: {name}", partial(find_rounds, wanted=RoundFilter(**wanted))
    yield "search form", choices
    yield "one round, settled again", lambda db: settle_again(story_of(db, TABLE, 1))
    for name in TITLES:
        yield (
            f"report: {name}",
            partial(report, name=name, scope=Scope(first_day=first.day, last_day=first.day)),
        )
