"""A real `dealer-assist serve` process, whose devices are emulated in this one beneath sockets and ptys."""

import json
import os
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from benchmarks.felt_check import COMMAND
from dealer_assist.api import TableView
from dealer_assist.games import default_rules
from dealer_assist.simulation.crew import DEALERS, MANAGER, SUPERVISOR, signatory
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.taps import CommandBody
from dealer_assist.table.settings import CardSourceKind
from drivers.emulation.ports import pty_port, socket_port
from drivers.emulation.wire import Wire

_PIN = "2468"
_STARTS_TRIED = 5


@contextmanager
def served_table(
    journal: Path, game: str = "ultimate", cards: CardSourceKind = "shuffler", table_id: str = "sim"
) -> Iterator["ServedTable"]:
    """The service is not started yet."""
    with ExitStack() as opened:
        numbers = count()

        def port_for(wire: Wire) -> str:
            # The readers' parity cannot be set on a pty.
            is_cards = next(numbers) == 0
            return opened.enter_context(
                pty_port(wire, journal.with_suffix(".tty")) if is_cards else socket_port(wire)
            )

        table = EmulatedTable(
            journal, default_rules(game), cards, table_id=table_id, seed=cards, real_time=True, ports=port_for
        )
        client = opened.enter_context(httpx.Client(trust_env=False, timeout=120))
        served = ServedTable(table, client)
        opened.callback(served.stop)
        yield served


class ServedTable:
    """It is also the dealer's `Screen`. When the service is gone, it calls `on_death` and asks again."""

    def __init__(self, table: EmulatedTable, client: httpx.Client) -> None:
        self.table = table
        self.service: subprocess.Popen[str] | None = None
        self.kiosk: subprocess.Popen[bytes] | None = None
        self.last_shown: TableView | None = None
        self.on_death: Callable[[], None] | None = None
        self._client, self._port = client, 0
        with table.service() as service:
            for person in (DEALERS[0], SUPERVISOR, MANAGER):
                service.staff.add(person, _PIN)
            self._token = service.staff.sign_in(DEALERS[0])

    def start(self, kill_after_s: float | None = None) -> subprocess.Popen[str]:
        """Returns once the service listens, or once it has been killed while it started."""
        for _ in range(_STARTS_TRIED):  # Another program may hold the port for a moment.
            command = [*COMMAND, "serve", "--config", str(self._write_config())]
            self.service = service = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            if kill_after_s is not None:
                time.sleep(kill_after_s)
                self._kill(service)
                return service
            for line in service.stdout or ():
                if "is served at" in line:
                    self._port = int(line.rsplit(":", 1)[1])
                    return service
            self._kill(service)
        raise RuntimeError("the service does not start")

    def start_kiosk(self) -> None:
        self._kill(self.kiosk)
        environment = os.environ | {"DEALER_ASSIST_TOKEN": self._token, "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-P", "-m", "kiosk", "--url", self._url, "--windowed"]
        self.kiosk = subprocess.Popen(command, env=environment)

    def stop(self) -> None:
        self._kill(self.kiosk)
        self._kill(self.service)

    def view(self) -> TableView:
        return self._shown(self._ask("GET", "view").raise_for_status())

    def version(self) -> int:
        return self.view().version

    def send(self, command: CommandBody, version: int) -> bool:
        request = {"id": uuid.uuid4().hex, "version": version, "command": command}
        answer = self._ask("POST", "commands", request)
        if answer.is_client_error and answer.json()["code"] == "needs_approval":
            approver = {"id": signatory(answer.json()["approver"]).id, "secret": _PIN}
            answer = self._ask("POST", "commands", request | {"approver": approver})
        if answer.is_client_error:
            return False
        self._shown(answer.raise_for_status())
        return True

    @property
    def _url(self) -> str:
        return f"http://127.0.0.1:{self._port}"

    def _shown(self, answer: httpx.Response) -> TableView:
        self.last_shown = TableView.model_validate_json(answer.content)
        return self.last_shown

    def _ask(self, method: str, path: str, body: object = None) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self._token}"}
        while True:
            try:
                return self._client.request(method, f"{self._url}/api/{path}", json=body, headers=headers)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                if self.on_death is None:
                    raise
                self.on_death()

    def _write_config(self) -> Path:
        config = self.table.config
        lines = [f'table = "{config.id}"', f"journal = {json.dumps(str(config.journal))}"]
        lines += [f'rules = "{self.table.rules.game}"', f"port = {self._port}"]
        lines += ["[cards]", f'source = "{config.cards.source}"', f"port = {json.dumps(config.cards.port)}"]
        for reader in config.readers:
            lines += ["[[readers]]", f'name = "{reader.name}"', f'port = "{reader.port}"']
            lines += (
                f"seats.{spot.seat}.{spot.name} = {list(path)}" for spot, path in reader.antennas.items()
            )
        path = config.journal.with_suffix(".toml")
        path.write_text("\n".join(lines))
        return path

    @staticmethod
    def _kill(process: subprocess.Popen[Any] | None) -> None:
        if process:
            with process:
                process.kill()
