"""The console, `setup`, `doctor`, the demo and the chip readers."""

from concurrent.futures import ThreadPoolExecutor

from dealer_assist.api.practice import TouchCard
from dealer_assist.app.table_config import load_config
from dealer_assist.pit.source import TablePit
from dealer_assist.practice.demo import demo_table
from dealer_assist.practice.patrons import CARDS
from dealer_assist.practice.session import Session
from dealer_assist.practice.staff import DEALER as DEMO_DEALER
from drivers.emulation.felt import Spot
from tests.support import setups
from tests.support.badges import Pad, badge_table
from tests.support.floors import eventually
from tests.support.pit import served, visitor
from tests.support.tables import MANAGER, RELIEF


def test_a_manager_enrols_blocks_and_unblocks_on_the_staff_page(tmp_path):
    pad, path = Pad(), f"/staff/{RELIEF.id}"
    with (
        badge_table(tmp_path, pad) as service,
        served(TablePit(service)) as url,
        visitor(url, MANAGER) as manager,
        ThreadPoolExecutor() as pool,
    ):
        identify = service.staff.badges.identify
        assert manager.post(f"{path}/badge", data={"secret": "86753091"}).status_code == 303
        refused = manager.post(f"/staff/{MANAGER.id}/badge", data={"secret": "86753091"}).text
        assert ("block it first" in refused, "86753091" in refused) == (True, False)
        for card in (None, "86753092"):
            waiting = pool.submit(manager.post, f"{path}/badge", data={"table": "T1"})
            eventually(service.touches._live)
            pad.touch(card) if card else pad.wait(21)
            assert ("No badge touched" in waiting.result().text) == (card is None)
        assert identify("86753091").holder == identify("86753092").holder == RELIEF.id
        for block in (True, False):
            form = {"badge": identify("86753092").id, "block": block, "reason": "Lost"}
            manager.post(f"{path}/badge/block", data=form)
            assert [identify(each).blocked for each in ("86753091", "86753092")] == [False, block]
            assert ("Blocked badge" in manager.get("/staff").text) == block


def test_setup_writes_the_reader_and_doctor_misses_it(tmp_path):
    config, port = tmp_path / "table.toml", str(tmp_path / "no-such-port")
    assert "USB ids" in setups.set_up(config, "--badges", "keyboard", "--badges-port", port).stderr
    setups.set_up(config, "--badges", "Keyboard", "--badges-port", "16c0:27DB:A1")
    setups.set_up(config, "--currency", "usd")
    assert load_config(config).badges.usb.model_dump() == {
        "vendor": 0x16C0,
        "product": 0x27DB,
        "serial_number": "A1",
    }
    setups.set_up(config, "--badges", "id12", "--badges-port", port)
    assert port in setups.faults("--config", config)["Badge reader"]
    setups.set_up(config, "--badges", "none")
    assert load_config(config).badges is None


def test_the_demo_has_cards_to_touch_and_a_badge_on_the_felt_is_no_chip(tmp_path):
    with demo_table(tmp_path / "demo.db", "ultimate", past_rounds=0, real_time=False) as table:
        service, emulated, session = table.service, table.emulated, Session(table, "", seed=1)
        for card in ("Lost", "Player"):
            emulated.wait(2)
            session.make(TouchCard(card=card))
        emulated.wait(1)
        assert [alert.kind for alert in service.runner.table.alerts.values()] == ["blocked_badge"]
        assert service.player_cards.waiting == CARDS["Player"]

        badge, stray = "E0070000000000B1", "E0070000000000B2"
        service.staff.badges.enrol(DEMO_DEALER.id, badge)
        emulated.felt.put(Spot(4, "ante"), [badge, stray])
        emulated.wait(4)
        seen = {chip.uid for stack in service.runner.felt() for chip in stack.chips}
        assert (badge in seen, stray in seen) == (False, True)
