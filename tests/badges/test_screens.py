import pytest

from dealer_assist.app.serving import running
from dealer_assist.table import commands as c
from dealer_assist.table.format.events import SignedByBadge
from drivers.clock import RealClock
from tests.support.badges import NUMBERS, Pad, badge_table
from tests.support.kiosk import AtKiosk
from tests.support.tables import DEALER, MANAGER, PIN, SUPERVISOR


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setattr("drivers.badges.driver.AWAY_S", 0)
    pad = Pad(clock=RealClock())
    with badge_table(tmp_path, pad) as service, running(service) as url:
        yield pad, service, url


def test_a_shift_at_the_kiosk_by_badge(qtbot, table):
    (pad, service, url), events = table, []
    service.runner.listeners.append(events.extend)

    def touch(number):
        kiosk.see("field:id", "touch your badge")
        pad.emulator.touch(number)

    def slip(kind):
        kiosk.tap("menu")
        kiosk.tap(kind)
        for field, text in (("count.10000", "4"), ("cashier", "a"), ("runner", "b")):
            kiosk.tap(f"field:{field}")
            kiosk.type(text)
        kiosk.do("primary")

    with AtKiosk(qtbot, url) as kiosk:
        touch("5551234")
        kiosk.see("message", "no valid staff badge")
        touch(NUMBERS[DEALER])
        kiosk.see("field:id", DEALER.name)
        kiosk.type(PIN)
        kiosk.do("primary")
        kiosk.see("title", DEALER.name)

        service.command(c.CallSupervisor(reason="A dispute"), author=DEALER)
        kiosk.tap("alerts", "1 alert")
        kiosk.do(service.view(DEALER).alerts[0].acknowledge.id)
        touch(NUMBERS[SUPERVISOR])
        kiosk.see("alerts", "No alerts")

        slip("fill")
        touch(NUMBERS[MANAGER])
        kiosk.see("field:id", MANAGER.name)
        kiosk.type("0000")
        kiosk.do("primary")
        kiosk.see("message", "Wrong id or PIN")
        pad.emulator.touch(NUMBERS[SUPERVISOR])
        kiosk.see("field:id", SUPERVISOR.name)
        kiosk.type(PIN)
        kiosk.do("primary")
        assert service.runner.table.tray.fills

        slip("credit")
        touch(NUMBERS[MANAGER])
        kiosk.see("field:id", MANAGER.name)
        kiosk.sign(SUPERVISOR)  # An id that is typed takes the badge's place.
        assert service.runner.table.tray.credits
    assert [event.badge.alone for event in events if isinstance(event, SignedByBadge)] == [True, False]
