"""Tables and floors around a real NATS server."""

import asyncio
import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from dealer_assist.app.desk import Desk, collecting
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.serving import running
from dealer_assist.app.table_config import load_config
from dealer_assist.audit.verification import verify
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.floor import sync
from dealer_assist.floor.broker import connected, jetstream
from dealer_assist.floor.broker_users import broker_user
from dealer_assist.games import default_rules
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.runtime.background import repeating
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.broker import LocalBroker, free_port
from dealer_assist.simulation.history import History
from dealer_assist.table import commands as c
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.settings import Settings
from dealer_assist.wording.alerts import alert_detail
from tests.support.tables import DEALER, OPENING_COUNT, SUPERVISOR, blank_journal, hand_table_config


def eventually(condition, limit_s=120):
    deadline = time.monotonic() + limit_s
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return found


def _history(recorder, seed=0):
    configure = Configure(offer=Offer(rules=default_rules("ultimate")), settings=Settings())
    return History(recorder, configure, seed)


def play(path, table, rounds, seed=0):
    with Store(blank_journal(path)) as store:
        _history(Recorder(store, table), seed).play(rounds)
    return path


def dealing(service):
    """Rounds without end, so that some are always on their way to the floor."""
    with service.runner.lock:
        history = _history(service.runner.recorder)
    return repeating("dealing", lambda: history.play(1), pause_s=0.4)


def deal_until_killed(config):
    with TableService(load_config(Path(config))) as service, running(service), dealing(service):
        sys.stdin.read()


def ask_broker(link, question):
    """`question` gets JetStream."""

    async def ask():
        async with connected(link, "test") as client:
            return await question(jetstream(client))

    return asyncio.run(ask())


@contextmanager
def forgotten_by(broker):
    """The broker loses all that it stores inside the block, as in a power cut."""
    store, copy = broker.folder / "jetstream", broker.folder / "earlier"
    broker.kill()
    shutil.copytree(store, copy)
    broker.start()
    yield
    broker.kill()
    shutil.rmtree(store)
    copy.rename(store)
    broker.start()


def open_link(broker):
    return FloorLink(servers=broker.url)


def push(path, link, everything=False):
    return asyncio.run(sync.push(path, link, everything, lambda entries: None))


def pull(path, link):
    return asyncio.run(sync.pull(path, link, lambda entries: None))


def hashes(*paths):
    """Of the tables' entries, in the order of their chains."""
    query = "SELECT table_id, epoch, sequence, hash FROM journal WHERE table_id != 'floor'"
    rows = []
    for path in paths:
        with open_for_reading(path) as db:
            rows += db.execute(query)
    return sorted(rows)


def holds_all(desk, *services):
    return hashes(desk.journal) == hashes(*(service.config.journal for service in services))


def tile(desk, name):
    return next((tile for tile in desk.tiles() if tile.table == name), None)


def alerts(station):
    table = station.runner.table
    return [
        alert_detail(alert, lambda: table.rules) for alert in table.alerts.values() if alert.kind == "floor"
    ]


def floor_health(service):
    return next(device for device in service.view().devices if device.kind == "floor")


def opened(service):
    service.command(c.TakeTable(), author=DEALER)
    service.command(c.OpenTable(count=OPENING_COUNT), author=DEALER, approver=SUPERVISOR)
    return service


def faults(path):
    found = []
    verify(path, found.append)
    return [str(fault) for fault in found]


@contextmanager
def floor(path, link, **options):
    with Desk(FloorConfig(journal=path, port=0, floor=link, **options)) as desk, collecting(desk):
        yield desk


@contextmanager
def table(folder, name, link, **options):
    """A served table with no hardware."""
    config = replace(hand_table_config(folder, **options), id=name, journal=folder / f"{name}.db", floor=link)
    with TableService(config) as service, running(service):
        yield service


class SecuredBrokers:
    """The shipped server configs, with only their paths and addresses changed."""

    def __init__(self, folder, users, nodes=1):
        self.ca = folder / "server.pem"
        request = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=broker -days 2"
        )
        outputs = [
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            folder / "server.key",
            "-out",
            self.ca,
        ]
        subprocess.run([*request.split(), *outputs], check=True, capture_output=True)
        shipped = files("dealer_assist") / "config" / "nats"
        listed = "\n".join(broker_user(user, f"secret of {user}") for user in ("floor", *users))
        routes, self.nodes = [free_port() for _ in range(nodes)], []
        for number, route in enumerate(routes, 1):
            home, text = (
                folder / f"node{number}",
                (shipped / ("cluster.conf" if nodes > 1 else "single.conf")).read_text(),
            )
            changes = {
                f"broker-{n}.example:6222": f"127.0.0.1:{port}" for n, port in enumerate(routes, 1)
            } | {
                '"broker-1"': f'"broker-{number}"',
                "0.0.0.0:6222": f"127.0.0.1:{route}",
                "0.0.0.0": "127.0.0.1",
                "/etc/nats/ca.pem": str(self.ca),
                "/etc/nats": str(folder),
                "/var/lib/nats": str(home),
            }
            for old, new in changes.items():
                text = text.replace(old, new)
            self.nodes.append(LocalBroker(home, text))
            users_file = (shipped / "users.conf").read_text().replace("$REPLACE_THIS_WITH_THE_USERS", listed)
            (home / "users.conf").write_text(users_file)

    def section(self, user):
        servers = [f"tls://127.0.0.1:{node.port}" for node in self.nodes]
        return {"servers": servers, "user": user, "password": f"secret of {user}", "ca": str(self.ca)}

    def link(self, user):
        return FloorLink(**self.section(user))

    def toml(self, user):
        return "[floor]\n" + "".join(
            f"{key} = {json.dumps(value)}\n" for key, value in self.section(user).items()
        )

    def __enter__(self):
        for node in self.nodes:
            node.start()
        return self

    def __exit__(self, *_):
        for node in self.nodes:
            node.kill()
