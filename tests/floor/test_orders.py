"""Orders from the floor's console, over TLS with each one's own broker user, and a link that stalls."""

import asyncio
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor import collector, orders, uplink
from dealer_assist.floor.broker import connected
from dealer_assist.floor.messages import Answer, Order, Status, to_table
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import OutcomeUnknown, Refusal
from tests.support.floors import eventually, floor, opened, table, tile
from tests.support.pit import chromium, served, sign_in, visitor
from tests.support.refusals import refused
from tests.support.relay import Relay
from tests.support.tables import DEALER, PIN, SUPERVISOR

HOURS_MS = 3 * 3_600_000
BRIEF_S = 0.2
expect.set_options(timeout=180_000)


@pytest.fixture
def pit(tmp_path, secured):
    """T1 is in a round, behind `cable`. Its clock is three hours slow."""
    with Relay(secured.nodes[0].port) as cable, ExitStack() as started:
        pit = SimpleNamespace(cable=cable, link=secured.link("floor"), stop_collector=started.close)

        def start_collector():
            pit.desk = started.enter_context(floor(tmp_path / "floor.db", pit.link))

        pit.start_collector = start_collector
        start_collector()
        pit.desk.staff.add(SUPERVISOR, PIN)
        eventually(lambda: not pit.desk.collector.fault)
        link = FloorLink(**secured.section("T1") | {"servers": f"tls://127.0.0.1:{cable.port}"})
        with table(tmp_path, "T1", link) as pit.t1:
            pit.t1.runner.now_ms = lambda: time.time_ns() // 1_000_000 - HOURS_MS
            opened(pit.t1).command(
                c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}), author=DEALER
            )
            pit.t1.command(c.Tap(), author=DEALER)
            eventually(pit.t1.staff.people)
            yield pit


@contextmanager
def brief_life(*modules):
    """So that a stall need not last as long as an order does."""
    with pytest.MonkeyPatch.context() as patch:
        for module in modules:
            patch.setattr(module, "ORDER_LIFE_S", BRIEF_S)
        yield


def ask_for_a_void(pit):
    """Gives the approval."""
    pit.t1.command(c.VoidRound(reason="Misdeal"), author=DEALER, ask_pit=True)
    [ask] = eventually(lambda: (seen := tile(pit.desk, "T1")) and seen.asks)
    return c.AnswerAsk(ask=ask.id, approve=True)


def is_void(pit):
    return pit.t1.runner.table.round.number == 2


def outcomes(pit):
    return [order.outcome for order in tile(pit.desk, "T1").orders]


def test_in_a_browser_an_approval_expires_on_a_stalled_link_and_works_on_a_good_one(pit):
    with served(pit.desk) as url, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(180_000)
        page.goto(url)
        sign_in(page, SUPERVISOR)
        ask_for_a_void(pit)
        expect(page.locator("#summons")).to_contain_text("Void round")
        expect(page.locator(".ask .age")).to_have_text("just now")
        approve, order = page.get_by_role("button", name="Approve"), page.locator(".order")
        approve.click(trial=True)
        with pit.cable.stalled(), brief_life(collector, orders):
            approve.click()
            expect(order).to_contain_text("Not known yet: Approve “Void round")
            expect(order.get_by_role("button")).to_have_count(0)
            page.goto(f"{url}/chips")
        expect(page.locator("#summons")).to_contain_text("Not carried out: Approve “Void round")
        assert not is_void(pit)

        page.locator("#summons a").click()
        order.get_by_role("button", name="Dismiss").click()
        expect(order).to_have_count(0)
        approve.click()
        expect(page.locator("#tile-T1 .news")).to_contain_text(f"Approved by {SUPERVISOR.name}")
        assert is_void(pit)
        assert outcomes(pit) == []


def test_an_order_whose_answer_is_lost_is_found_done_by_the_next_collector(pit):
    approval = ask_for_a_void(pit)
    with pit.cable.stalled("out"), brief_life(orders):
        with pytest.raises(OutcomeUnknown):
            pit.desk.command("T1", approval, SUPERVISOR, "void")
        eventually(lambda: is_void(pit))
        pit.stop_collector()
        pit.start_collector()
        pit.desk.dismiss("T1", "void")
        assert outcomes(pit) == ["unknown"]
        with served(pit.desk) as url, visitor(url, SUPERVISOR) as console:
            again = {"id": "void", "command": approval.model_dump()}
            answer = console.post("/pit/api/tables/T1/commands", json=again)
            assert (answer.status_code, answer.json()["code"]) == (504, "unknown")
            assert "nothing was done" in console.post("/live/follow-clock", data={"table": "T1"}).text
    eventually(lambda: outcomes(pit) == ["done"])
    pit.stop_collector()
    with pit.cable.stalled():
        pit.start_collector()
        pit.desk.command("T1", approval, SUPERVISOR, "void")  # Not "nothing was done".
        with refused(Refusal, "given to another command"):
            pit.desk.command("T1", c.FollowClock(), SUPERVISOR, "void")


def test_a_table_of_an_earlier_release_does_it_late_and_the_console_says_so(pit, monkeypatch):
    monkeypatch.setattr(uplink, "Status", lambda clock, wall_ms, **known: Status(**known))
    monkeypatch.setattr(uplink.Uplink, "_is_late", lambda *_: False)
    approval = ask_for_a_void(pit)
    eventually(lambda: pit.desk.collector.heartbeats["T1"].status.clock is None)
    with pit.cable.stalled(), brief_life(orders):
        with refused(Refusal, "may or may not"):
            pit.desk.command("T1", approval, SUPERVISOR, "void")
        assert [(order.outcome, order.expires) for order in tile(pit.desk, "T1").orders] == [
            ("unknown", False)
        ]
    eventually(lambda: outcomes(pit) == ["done"])
    assert is_void(pit)


def test_a_table_judges_orders_of_its_last_run_and_of_an_earlier_collector(pit):
    approval, status = ask_for_a_void(pit), pit.desk.collector.heartbeats["T1"].status
    last_run = status.clock.later(3600).model_copy(update={"run": "the one before"})

    async def why_not(client, id, expires=None):
        order = Order(id=id, origin=status.origin, author=SUPERVISOR.id, command=approval, expires=expires)
        reply = await client.request(to_table("T1", "order"), order.model_dump_json().encode(), 120)
        return (refusal := Answer.model_validate_json(reply.data).refused) and refusal.why

    async def converse():
        async with connected(pit.link, "floor") as client:
            assert await why_not(client, "a", last_run) == "order_expired"
            with brief_life(uplink):
                with pit.cable.stalled("back"):
                    undated = asyncio.create_task(why_not(client, "b"))
                    await asyncio.sleep(2 * BRIEF_S)
                assert await undated == "order_expired"
            while why := await why_not(client, "c"):
                assert why == "order_expired"
                await asyncio.sleep(0.2)
            assert await why_not(client, "c", last_run) is None

    asyncio.run(converse())
    assert is_void(pit)
