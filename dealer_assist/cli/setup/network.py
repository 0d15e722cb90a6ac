"""How tables and browsers reach the floor."""

import re
import socket

from dealer_assist.cli.setup.questions import Questions, listed
from dealer_assist.cli.setup.settings import table_id
from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import ENCODING, reading
from dealer_assist.files.floor_section import DESK
from dealer_assist.files.pit_section import DEFAULT_PIT_PORT
from dealer_assist.install.broker import PORT, Broker
from dealer_assist.install.certificates import self_signed
from dealer_assist.install.draft import Draft
from dealer_assist.install.joining import Joining


def choose_host(draft: Draft, questions: Questions, given: str | None) -> None:
    """It is asked for once, since its certificates are what the tables trust."""
    if not draft.is_new and given is None:
        return
    broker = Broker(draft.site)
    broker.require_server()
    host = questions.ask(
        "This computer's name or address, as tables reach it", _host, socket.gethostname(), "--host", given
    )
    servers = [f"tls://{host}:{PORT}"]
    if draft.is_new or servers != draft.get("floor.servers") or not broker.is_here:
        if not draft.is_new:
            print("The certificates are new. Each table must join again, with a new file from --table.")
        draft.beside["ca.pem"] = broker.create(host)
        draft.beside["pit.pem"], draft.beside["pit.key"] = self_signed("pit console", host)
        draft.set("floor.servers", servers)
        draft.set("floor.user", DESK)
        draft.set("floor.password", broker.admit(DESK))
        draft.set("floor.ca", "ca.pem")
        pit = {"host": "0.0.0.0", "names": [host], "certificate": "pit.pem", "key": "pit.key"}
        for key, value in pit.items():
            draft.set(f"pit.{key}", value)
        draft.save()  # At once, or a mistake further on would leave it at odds with the broker.
    print(f"The pit console is at https://{host}:{draft.get('pit.port', DEFAULT_PIT_PORT)}")


def admit_tables(draft: Draft, questions: Questions, given: list[str] | None) -> None:
    site, broker = draft.site, Broker(draft.site)
    if not broker.is_here:
        if given:
            raise InputError(
                "--table: the broker is not on this computer: use `dealer-assist broker-user`",
                "To make a new one here, give --host too.",
            )
        print("The broker is not on this computer. To set one up here, give --host.")
        return
    question = "The ids of tables to admit, between commas"
    names = questions.ask(
        question, lambda ids: list(map(table_id, listed(ids))), "", "--table", given and ",".join(given)
    )
    certificate = None
    if draft.get("floor.ca"):
        with reading(draft.path("floor.ca")):
            certificate = draft.path("floor.ca").read_text(encoding=ENCODING)
    for name in names:
        joining = Joining(
            table=name,
            servers=draft.get("floor.servers"),
            password=broker.admit(name),
            certificate=certificate,
        )
        site.write(path := site.config.with_name(f"join-{name}.toml"), joining.text, reader=None)
        print(f"Take {path} to that table, and there run: sudo dealer-assist setup table --join {path.name}")


def _host(answer: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9.-]{0,251}[A-Za-z0-9])?", answer):
        raise InputError("write a host name or an IPv4 address, with no port")
    return answer.lower()
