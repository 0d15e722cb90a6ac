"""A NATS server on loopback, for a demo floor, tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Self

from dealer_assist.core.errors import ExplainedError

_START_S = 60


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class LocalBroker:
    """Open to anyone on this machine, unless `config` says otherwise. It can be stopped and started again."""

    def __init__(self, folder: Path, config: str = "") -> None:
        # Debian keeps it in /usr/sbin, which users' paths lack.
        program = shutil.which("nats-server", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
        if program is None:
            raise ExplainedError("A floor needs nats-server. On Debian: sudo apt-get install nats-server")
        self.folder, self.port = folder, free_port()
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "nats.conf").write_text(
            config or f'jetstream {{ store_dir: "{folder}" }}', encoding="utf-8"
        )
        self._command = [
            program,
            "-c",
            "nats.conf",
            "-a",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-l",
            "nats.log",
        ]
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        return f"nats://127.0.0.1:{self.port}"

    def start(self) -> None:
        self._process = subprocess.Popen(self._command, cwd=self.folder, stdin=subprocess.DEVNULL)
        deadline_s = time.monotonic() + _START_S
        while self._process.poll() is None and time.monotonic() < deadline_s:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.02)
        self.kill()
        raise ExplainedError(f"nats-server did not start: see {self.folder / 'nats.log'}")

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
