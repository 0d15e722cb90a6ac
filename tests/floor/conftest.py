import pytest

from dealer_assist.simulation.broker import LocalBroker
from tests.support.floors import SecuredBrokers, open_link


@pytest.fixture
def broker(tmp_path):
    with LocalBroker(tmp_path / "broker") as broker:
        yield broker


@pytest.fixture
def link(broker):
    return open_link(broker)


@pytest.fixture
def secured(tmp_path):
    with SecuredBrokers(tmp_path, ["T1", "T2"]) as brokers:
        yield brokers
