"""Commands that write go through the table's API, so that one process writes and one set of checks holds."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from dealer_assist.core.errors import InputError

ConfigFile = Annotated[Path, typer.Option("--config", help="The table's or the floor's TOML file.")]
StaffId = Annotated[
    str, typer.Option("--as", prompt="Your staff id", help="Who does this. The PIN is asked for.")
]

Call = Callable[..., Any]


def ask_secret(prompt: str, twice: bool = False) -> str:
    """From the terminal, or else from a line of standard input. Never an argument: others can see those."""
    return str(typer.prompt(prompt, hide_input=True, confirmation_prompt=twice, err=True))


@contextmanager
def signed_in(config_path: Path, staff_id: str) -> Iterator[Call]:
    """Gives `call(method, path, body=None)`. With the service down, its API runs here for the while."""
    import httpx

    from dealer_assist.api import PLAIN_HEADER
    from dealer_assist.app.stations import load_station_config, open_station
    from dealer_assist.journal.store import JournalInUse
    from dealer_assist.registries.http.app import registries_app
    from dealer_assist.runtime.listener import listening

    config = load_station_config(config_path)
    credentials = {"id": staff_id, "secret": ask_secret(f"PIN of {staff_id}")}
    with ExitStack() as opened:
        try:
            station = open_station(config)
            opened.callback(station.close)
            app = registries_app(
                "Dealer Assist", station.runner, station.staff, station.chips, station.players
            )
            port = opened.enter_context(listening(app, 0))
        except JournalInUse:
            port = config.port
        client = opened.enter_context(
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60, headers={PLAIN_HEADER: "1"}
            )
        )

        def call(method: str, path: str, body: object = None) -> Any:
            try:
                answer = client.request(method, path, json=body)
            except httpx.HTTPError as error:
                raise InputError(f"The service on port {port} does not answer: {error}") from None
            if answer.is_error:
                explained = answer.headers.get("content-type") == "application/json"
                raise InputError(answer.json()["message"] if explained else answer.text)
            return answer.json() if answer.content else None

        client.headers["Authorization"] = f"Bearer {call('POST', '/api/sign-in', credentials)['token']}"
        yield call
        with suppress(InputError):  # A new PIN of one's own has ended the sign-in already.
            call("POST", "/api/sign-out")
