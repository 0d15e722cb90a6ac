import json
from collections import Counter

import pytest

from dealer_assist.games import default_rules, settle
from dealer_assist.journal.entries import select_entries
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.simulation.history import ROUND_MS, History
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings


def history(path, rounds, game="ultimate", settings=None, **options):
    configure = Configure(offer=Offer(rules=default_rules(game)), settings=settings or Settings())
    with Store(path) as store:
        play = History(Recorder(store, "t1"), configure, **options)
        play.play(rounds)
        play.close_table()
        with store.reading() as db:
            return list(select_entries(db, "ORDER BY id"))


@pytest.mark.parametrize("game", ["ultimate", "casino-holdem"])
@pytest.mark.parametrize("source", ["shuffler", "shoe", "hand"])
def test_every_table_gets_whole_rounds(tmp_path, game, source):
    settings = Settings(card_source=source, chip_readers=source != "hand")
    entries = history(tmp_path / "t.db", 12, game, settings, mishaps=10)
    records = [entry.event().record for entry in entries if entry.kind == "round_ended"]
    assert [record.number for record in records] == list(range(1, 13))
    assert all(settle(r.deal, default_rules(game)) == r.result for r in records if r.status == "settled")


def test_a_long_history_holds_what_a_pit_boss_looks_for(tmp_path):
    entries = history(tmp_path / "t.db", 100, mishaps=15, start_ms=0)
    kinds = Counter(entry.kind for entry in entries)
    wanted = (
        "round_corrected alert_raised alert_acknowledged card_entered bought_in device_changed table_closed"
    )
    assert all(kinds[kind] for kind in wanted.split())
    records = [json.loads(entry.body)["record"] for entry in entries if entry.kind == "round_ended"]
    assert {record["status"] for record in records} == {"settled", "void"}
    assert len({record["dealer"] for record in records}) == 3
    times = [entry.at_ms for entry in entries]
    assert times == sorted(times)
    assert times[-1] == pytest.approx(100 * ROUND_MS, rel=0.1)


def test_a_seed_gives_the_same_journal(tmp_path):
    def unsigned(name, seed):
        """Each journal has a key of its own, and so hashes of its own."""
        entries = history(tmp_path / name, 3, seed=seed)
        return [entry[:-2] for entry in entries if entry.kind not in ("head_signed", "table_closed")]

    first, again, other = unsigned("first.db", 1), unsigned("again.db", 1), unsigned("other.db", 2)
    assert first == again != other
