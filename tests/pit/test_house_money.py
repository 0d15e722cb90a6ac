"""The console draws a table's own chips, and shows no decimals where its currency has none."""

from dealer_assist.audit.report_model import Column, Row, Scope
from dealer_assist.pit.pages import rounds
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.pages.report_cells import text_of
from tests.support.jackpots import NOTHING, jackpot_rules, play
from tests.support.tables import AUDITOR, Engine


def test_a_round_is_replayed_with_its_tables_chips():
    engine = Engine(jackpot_rules(), chips=[{"value": 5, "colour": "#123456", "label": "<V>"}])
    play(engine, {1: NOTHING})
    page = rounds.page(engine.recorder.store.path, Frame(AUDITOR, False), "T1", 1, None, False)
    assert 'class="chip own" color="#123456"' in page and ">&lt;V&gt;</text>" in page
    assert "chip of-5" not in page


def test_only_an_estimate_is_rounded_to_its_currency():
    def shown(key, currency):
        row = Row(cells={key: 1_234_56, "currency": currency}, scope=Scope())
        return text_of(row, Column(key=key, label="", kind="amount"), None)

    assert [shown("theoretical", "XPF"), shown("theoretical", "EUR"), shown("win", "XPF")] == [
        "1,235",
        "1,234.56",
        "1,234.56",
    ]
