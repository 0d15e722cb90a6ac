import pytest

from tests.support.kiosk import kiosk_at
from tests.support.tables import hand_table


@pytest.fixture
def service(tmp_path):
    """An open table of Ultimate with no hardware."""
    with hand_table(tmp_path) as service:
        yield service


@pytest.fixture
def kiosk(qtbot, service):
    with kiosk_at(qtbot, service) as kiosk:
        yield kiosk
