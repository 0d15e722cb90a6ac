import pytest

from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import StorageError
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.service.table_service import TableService
from dealer_assist.table.format.events import RegistryChanged
from dealer_assist.table.format.registries import ChipsState
from tests.support.tables import SUPERVISOR, hand_table_config

ONE, TWO = "E004015000000001", "E004015000000002"


@pytest.fixture
def service(tmp_path):
    with TableService(hand_table_config(tmp_path)) as service:
        yield service


def test_each_change_is_on_the_record_once(service):
    events, chips = [], service.chips
    service.runner.listeners.append(events.extend)
    assert chips.chip(ONE).status == "unknown"
    assert [chips.enrol({ONE: 25_00, TWO: 5_00}) for _ in range(2)] == [2, 0]
    assert [chips.block([ONE, ONE.lower()], "Stolen", SUPERVISOR) for _ in range(2)] == [1, 0]
    assert (chips.enrol({ONE: 25_00}), chips.chip(ONE).status) == (0, "blocked")
    assert events == [
        RegistryChanged(
            registry="chips",
            change="enrolled",
            subjects=(TWO, ONE),
            detail="1 × 5, 1 × 25",
            chips=(ChipsState(count=1, value=5_00), ChipsState(count=1, value=25_00)),
        ),
        RegistryChanged(registry="chips", change="blocked", subjects=(ONE,), detail="Stolen"),
    ]


def test_only_a_blocked_chip_changes_its_value(service):
    chips = service.chips
    chips.enrol({ONE: 25_00})
    with pytest.raises(InputError, match="is enrolled as 25, not 100"):
        chips.enrol({TWO: 100_00, ONE: 100_00})
    with pytest.raises(InputError, match=f"{TWO}: is not enrolled"):
        chips.block([ONE, TWO], "Wrong value", SUPERVISOR)
    chips.block([ONE], "Wrong value", SUPERVISOR)
    chips.enrol({ONE: 100_00})
    chips.unblock([ONE], "Mended", SUPERVISOR)
    assert (chips.chip(ONE).value, chips.chip(ONE).status) == (100_00, "valid")


def test_a_change_that_cannot_be_recorded_is_not_made(service):
    with service.store.reading() as db:
        db.execute("PRAGMA query_only = ON")
    with pytest.raises(StorageError):
        service.chips.enrol({ONE: 25_00})
    assert service.chips.chip(ONE).status == "unknown"


def test_a_chip_is_looked_up_on_disk_once(service):
    service.chips.enrol({ONE: 25_00})
    queries = []
    with service.store.reading() as db:
        db.conn.set_trace_callback(queries.append)
    assert {service.chips.chip(ONE).value for _ in range(10)} == {25_00}
    assert len(queries) == 1


def test_a_table_on_a_floor_can_only_block(service):
    service.chips.enrol({ONE: 25_00})
    chips = ChipRegistry(service.runner, kept_at_floor=True)
    assert chips.block([ONE], "Stolen", SUPERVISOR) == 1
    for change in (lambda: chips.enrol({TWO: 5_00}), lambda: chips.unblock([ONE], "Found", SUPERVISOR)):
        with pytest.raises(InputError, match="on a floor"):
            change()
