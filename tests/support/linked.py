"""Tables and a floor that share a meter, with the broker's part done by hand and so in a chosen order."""

from contextlib import contextmanager

from benchmarks.shared_meter import deal_out, do, linked_table, pay
from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import ORIGIN_DIGITS, Batch, journal_subject
from dealer_assist.floor.meter_keeper import MeterKeeper
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.lookups import past_round
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.journals import entries_of
from tests.support.tables import MANAGER, PIN, SUPERVISOR


class Floor:
    """Every call opens its journal anew, as after a restart."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "floor.db"

    def journal(self, name):
        return self.folder / f"{name}.db"

    def table(self, name):
        return TableService(linked_table(self.folder, name, None))

    @contextmanager
    def desk(self):
        with Store(self.path) as store:
            yield Runner(Recorder(store, DESK), Surroundings().now_ms)

    def play(self, name, *hands, paid=True):
        with self.table(name) as service:
            for hand in hands:
                deal_out(service, hand)
                if paid:
                    pay(service)

    def command(self, name, command):
        with self.table(name) as service:
            do(service, command)

    def collect(self, *tables, book=True):
        """Whole journals, by name or path, one after the other."""
        with self.desk() as desk:
            intake = Intake(desk)
            for table in tables:
                entries = entries_of(self.journal(table) if isinstance(table, str) else table)
                subject = journal_subject(entries[0].table_id, entries[0].hash[:ORIGIN_DIGITS])
                intake.take([(subject, Batch(entries=entries).model_dump_json().encode())], 0)
            return MeterKeeper(desk, intake).book() if book else None

    def answer(self, *names):
        standing = self.collect()
        for name in names:
            with self.table(name) as service:
                for told in standing.answers(name, service.runner.table.open_claims):
                    service.runner.submit(told)

    def exchange(self, *names):
        self.collect(*names)
        self.answer(*names)
        self.collect(*names)

    def adjust(self, amount):
        with self.desk() as desk:
            for person in (MANAGER, SUPERVISOR):
                Staff(desk).add(person, PIN)
            [meter] = desk.table.meters
            desk.submit(c.AdjustMeter(meter=meter, amount=amount, reason="Old system"), author=MANAGER)

    def prize(self, name, number):
        with open_for_reading(self.journal(name)) as db:
            return past_round(db, name, number)[0].prizes[1]

    @property
    def state(self):
        with open_for_reading(self.path) as db:
            return recover(db, DESK)[0]

    @property
    def meter(self):
        [meter] = self.state.meters.values()
        return meter

    @property
    def alerts(self):
        return [(alert.kind, alert.amount) for alert in self.state.alerts.values()]
