from types import SimpleNamespace

import pytest

from dealer_assist.pit.source import TablePit
from dealer_assist.table import commands as c
from tests.support.pit import ZONE, served, write_history
from tests.support.tables import SUPERVISOR, hand_table, play_by_hand


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    """Forty simulated rounds at T1, then round 41 by hand, in which seat 1 is paid 50."""
    folder = tmp_path_factory.mktemp("pit")
    write_history(folder / "journal.db", 40, mishaps=8)
    with hand_table(folder, gaming_day=ZONE) as service, served(TablePit(service)) as url:
        for alert in tuple(service.runner.table.alerts):
            service.command(c.Acknowledge(alert=alert), author=SUPERVISOR)
        play_by_hand(service)
        yield SimpleNamespace(service=service, url=url)
