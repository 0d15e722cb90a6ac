import shutil

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.service.table_service import TableService
from tests.support.tables import play_by_hand, staff_and_open


@pytest.fixture
def config(tmp_path):
    """Of a table with house rules, which has dealt a round."""
    folder = tmp_path / "old"
    (folder / "rules").mkdir(parents=True)
    shutil.copy(PRESETS / "rules" / "ultimate.toml", folder / "rules" / "house.toml")
    path = folder / "table.toml"
    path.write_text('table = "T1"\njournal = "T1.db"\nrules = "rules/house.toml"\nport = 0\n')
    with TableService(load_config(path)) as service:
        staff_and_open(service)
        play_by_hand(service)
    return path
