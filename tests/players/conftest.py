import pytest

from tests.support.tables import hand_table


@pytest.fixture
def service(tmp_path):
    with hand_table(tmp_path) as service:
        yield service
