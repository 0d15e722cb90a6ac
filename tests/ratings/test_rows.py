"""Plain rows, from a cursor."""

import pytest

from dealer_assist.audit.plain_rows import ROW_FIELDS
from dealer_assist.core.errors import InputError
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.pit.source import TablePit
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support import jackpots
from tests.support.pit import served, visitor
from tests.support.ratings import GAME, play_at, rows_of
from tests.support.tables import AUDITOR, DEALER, MANAGER, SUPERVISOR, Engine, hand_table


def test_a_copy_that_follows_the_cursor_stays_the_same_as_the_whole(tmp_path):
    copy, cursor = {}, ""

    def after(*orders):
        nonlocal cursor
        for order in orders:
            service.command(order, author=DEALER, approver=SUPERVISOR)
        came, more = [], True
        while more:
            page = session.get("/pit/api/rows", params={"cursor": cursor, "limit": 1}).json()
            came, cursor, more = came + page["rows"], page["cursor"], page["more"]
        copy.update({row["id"]: row for row in came})
        assert copy == {row["id"]: row for row in rows_of(service.store.path)}
        assert all(row.keys() <= set(ROW_FIELDS) for row in came)
        return [(row["kind"], row["status"], row.get("amount") or row["net"]) for row in came]

    with (
        hand_table(tmp_path, GAME) as service,
        served(TablePit(service)) as url,
        visitor(url, AUDITOR) as session,
    ):
        assert after(
            c.SeatPlayer(seat=1, player="7"), c.Fill(count={100_00: 5}), c.Credit(count={5_00: 4})
        ) == [
            ("sitting", "open", "0.00"),
            ("fill", "valid", "500.00"),
            ("credit", "valid", "20.00"),
        ]
        assert after(c.BuyIn(seat=1, amount=50_00)) == [
            ("sitting", "open", "0.00"),
            ("buy_in", "valid", "50.00"),
        ]
        play_at(service)
        assert after(c.CloseSitting(seat=1)) == [("sitting", "left", "25.00")]
        assert after() == []
        correction = c.CorrectRound(round=1, seat=1, amounts={"pair_plus": 20_00}, reason="Dead tag")
        assert after(correction) == [("sitting", "left", "40.00")]
        assert after(c.ReversePaper(paper=1, reason="Typo")) == [("fill", "reversed", "500.00")]
        [fill] = session.get("/pit/api/rows?kind=fill").json()["rows"]
        assert (fill["by"], fill["signed_by"], fill["reversal_signed_by"]) == (
            DEALER.id,
            *[SUPERVISOR.id] * 2,
        )
        assert session.get("/pit/api/rows?cursor=12").status_code == 422


def test_a_cursor_from_before_a_restore_brings_all_rows_again(tmp_path):
    with hand_table(tmp_path, GAME) as service:
        service.command(c.BuyIn(amount=10_00), author=DEALER)
        back_up(path := service.store.path, tmp_path / "backup.db")
        service.command(c.BuyIn(amount=20_00), author=DEALER)
    cursor = rows_of(path)[-1]["cursor"]
    restore(tmp_path / "backup.db", path, None, service.runner.now_ms())
    with TableService(service.config) as service:
        service.command(c.BuyIn(amount=30_00), author=DEALER)
    assert [row["amount"] for row in rows_of(path, cursor)] == ["10.00", "30.00"]
    with pytest.raises(InputError):
        rows_of(path, "last")


def test_a_jackpot_comes_by_its_slip_and_again_when_it_is_withdrawn():
    engine = Engine(jackpots.jackpot_rules())
    path = engine.recorder.store.path
    engine.do(c.SeatPlayer(seat=1, player="7"))
    record = jackpots.play(engine, {1: jackpots.ROYAL})
    [won] = rows_of(path, kinds=["jackpot"])
    assert (won["player"], won["amount"], won["status"], won["signed_by"]) == (
        "7",
        "50001.00",
        "payable",
        MANAGER.id,
    )
    with engine.recorder.store.reading() as db:
        assert db.execute("SELECT sum(net) FROM rating_sums").fetchone()[0] == record.nets[1] + 50_001_00
    engine.approved(c.CorrectRound(round=1, seat=1, amounts={"jackpot": 0}, reason="Late bet"), MANAGER)
    [withdrawn] = rows_of(path, won["cursor"], kinds=["jackpot"])
    assert (withdrawn["id"], withdrawn["status"]) == (won["id"], "withdrawn")
