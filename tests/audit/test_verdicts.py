"""A win beside its band, when several are compared."""

from statistics import NormalDist

import pytest

from dealer_assist.analysis.cache import main_game
from dealer_assist.audit.report_model import Scope
from dealer_assist.audit.reports import report
from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.odds.band import Scatter, Staking
from dealer_assist.odds.results import LargePayout, Swings
from dealer_assist.pit.pages import reports
from dealer_assist.pit.pages.charts import Figure, chart
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.pages.report_periods import Choice
from tests.support.journals import forging, play
from tests.support.tables import AUDITOR


def scatter_of(variance, large=()):
    scatter = Scatter()
    scatter.add(Swings(same_seat=[[variance]], two_seats=[[0]], large_payouts=large), Staking([[(1,)]] * 100))
    return scatter


@pytest.mark.parametrize("among", [1, 10, 200])
def test_the_band_widens_with_the_number_compared(among):
    reach = 10 * NormalDist().inv_cdf(1 - 0.025 / among)
    assert scatter_of(1).band(among) == pytest.approx((-reach, reach), rel=1e-3)


def test_among_many_tables_one_jackpot_is_luck():
    # It comes to one table in 1,250, so to one of a hundred more than once in 20.
    scatter = scatter_of(1 + 8e-6 * 5000**2, [LargePayout(chance=8e-6, shared=False, nets=(5000,))])
    assert scatter.band()[1] < 100 < 4900 < scatter.band(100)[1] < 5200


@pytest.fixture(scope="module")
def three_tables(tmp_path_factory):
    main_game(default_rules("ultimate"))
    path = tmp_path_factory.mktemp("luck") / "floor.db"
    for seed, (table, rounds) in enumerate((("T1", 20), ("T2", 20), ("T10", 2))):
        play(path, rounds, table, seed=seed, mishaps=0)
    return path


@pytest.mark.parametrize(
    ("end", "times", "verdict", "words"),
    [
        ("low", 0.5, "within", "Each of 2 tables lies within its 95% band"),
        (
            "low",
            1.02,
            "low",
            "T2 may be luck, which among 2 tables puts at least one outside 10% of the time",
        ),
        ("high", 1.02, "high", "1 of 2 tables lies outside its 95% band"),
        ("low", 9, "far_below", "lower than luck readily explains, even allowing for 2 tables compared: T2"),
        ("high", 2, "far_above", "higher than luck readily explains"),
    ],
)
def test_the_table_outside_its_band_is_marked_and_judged(three_tables, end, times, verdict, words):
    with open_for_reading(three_tables) as db:
        win = round(report(db, "tables", Scope()).rows[1].cells[end] * times)
    with forging(three_tables) as connection:
        connection.execute("UPDATE rounds SET win = ? * (number = 1) * (table_id = 'T2')", (win,))
    with open_for_reading(three_tables) as db:
        assert [row.cells["verdict"] for row in report(db, "tables", Scope()).rows] == [
            "within",
            verdict,
            None,
        ]
    page = reports.page(three_tables, Frame(AUDITOR, False), "tables", Choice.of({}))
    assert words in page and "Too few rounds for a verdict: 1 table" in page
    assert (f'<tr class="{verdict}">' in page, page.count(' marked"')) == (True, verdict != "within")


@pytest.mark.parametrize("over_time", [False, True])
def test_a_chart_never_leaves_out_what_is_marked(over_time):
    figures = [Figure(f"T{n}", n, "", mark="Unusually low" * (n == 1)) for n in range(1, 100)]
    drawn = chart("Win", figures, over_time)
    assert "T1" in [bar.figure.label for bar in drawn.bars] and len(drawn.bars) < len(figures)
    assert drawn.title.endswith("and 1 more outside the band")
