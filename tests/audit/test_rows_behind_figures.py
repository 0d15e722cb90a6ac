"""Every figure of every report, followed by the link that its page gives it."""

from functools import cache
from urllib.parse import parse_qs, parse_qsl, urlsplit

import pytest

from dealer_assist.analysis.cache import main_game
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import TITLES, report
from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import find_rounds
from dealer_assist.pit.pages.report_cells import link_of, report_url
from tests.support.journals import correct, play
from tests.support.released import kept_journal

SUMMARIES = ("days", "shifts", "tables", "games", "bets", "dealers")
CALLED_THERE = {"variance": "amount", "recorded": "drop"}
NO_SUMS = ("hold", "margin", "pace", "low", "high")  # The list has them in its total.


def rounds_found(db, address):
    query = {key: values if key == "flag" else values[0] for key, values in parse_qs(address.query).items()}
    return len(find_rounds(db, RoundFilter.model_validate(query), limit=200).rounds)


def follow_every_figure(db, scope, theory):
    """Gives the keys of those that were not nothing."""

    @cache
    def listed(link):
        address = urlsplit(link)
        behind = Scope.model_validate(dict(parse_qsl(address.query)))
        return report(db, address.path.removeprefix("/reports/"), behind, None, theory)

    followed = set()
    for name in TITLES:
        made = report(db, name, scope, None, theory)
        for tally in made.tallies:
            assert sum(row.cells["count"] for row in tally.rows) == len(made.rows)
            for row in tally.rows:
                assert len(listed(report_url(name, row.scope)).rows) == row.cells["count"]
        for row in (*made.rows, *made.totals):
            for column in made.columns:
                figure, link = row.cells.get(column.key), link_of(row, column)
                if figure is None or column.kind in ("text", "time") or column.key == "shift":
                    continue
                assert link or name not in SUMMARIES, (name, column.key)
                if link and link.startswith("/find"):
                    assert rounds_found(db, urlsplit(link)) == figure, link
                elif link and link.startswith("/reports"):
                    assert_adds_up(listed(link), CALLED_THERE.get(column.key, column.key), figure, link)
                if link and figure:
                    followed.add(column.key)
    return followed


def assert_adds_up(behind, key, figure, link):
    assert sum(total.cells[key] or 0 for total in behind.totals) == figure, (key, link)
    if key == "placed":
        assert len(behind.rows) == figure, link
    elif key not in NO_SUMS:
        assert sum(row.cells[key] for row in behind.rows) == figure, (key, link)


@pytest.mark.parametrize(
    "scope",
    [Scope(), Scope(since="2026-06-15T05:40:00Z", until="2026-06-15T06:20:00Z")],
    ids=["all", "some hours"],
)
def test_on_a_floor_with_two_games_two_currencies_and_a_cap(db, scope):
    assert follow_every_figure(db, scope, theory=False) >= {"rounds", "win", "drop", "placed", "errors"}


def test_with_the_theory_and_a_correction(tmp_path):
    main_game(default_rules("ultimate"))
    path = play(tmp_path / "journal.db", 3, close=False, mishaps=0)
    correct(path, 2)
    with open_for_reading(play(path, 22)) as db:
        assert follow_every_figure(db, Scope(), theory=True) >= {"theoretical", "low", "high", "corrected"}


@pytest.mark.parametrize("name", ["format1/floor", "format2/table"])
def test_in_a_released_journal_that_was_restored(name, tmp_path):
    with open_for_reading(kept_journal(name, tmp_path)) as db:
        assert follow_every_figure(db, Scope(), theory=False) >= {"recorded", "variance", "error_value"}


def test_a_bets_win_opens_that_bet_alone(db):
    made = report(db, "bets", Scope(), theory=False)
    row = next(row for row in made.rows if row.cells["bet"] == "bonus")
    behind = next(column.behind for column in made.columns if column.key == "win")
    assert {each.cells["bet"] for each in report(db, behind, row.scope).rows} == {"bonus"}
