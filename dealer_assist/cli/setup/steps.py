"""What setting up a table and a floor have in common: stop, ask, save, a manager, start."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from dealer_assist.app.stations import load_station_config, open_station
from dealer_assist.cli.client import ask_secret
from dealer_assist.cli.setup.questions import Questions
from dealer_assist.core.errors import InputError
from dealer_assist.install import running
from dealer_assist.install.draft import Draft
from dealer_assist.install.site import Role, Site
from dealer_assist.registries.staff import Staff
from dealer_assist.table.format.people import Person

_Manager = tuple[str | None, str | None]  # The id and name from the flags.


@contextmanager
def setting_up(
    role: Role,
    config: Path | None,
    questions: Questions,
    manager: _Manager,
    start: bool,
    preset: str | None = None,
) -> Iterator[Draft]:
    site = Site.of(role, config)
    draft = Draft(site, preset)
    if not site.config.parent.is_dir():
        raise InputError(f"{site.config.parent}: there is no such folder")
    if draft.is_new:
        draft.set("journal", str(site.journals / draft.path("journal").name))
    if running.is_started(site) and not questions.confirm(f"The {role} is running. Stop it meanwhile?", True):
        raise typer.Abort
    with running.stopped(site, draft.path("journal"), draft.get("table")):
        yield draft
        draft.save()
        print(f"Saved {site.config}. The other settings are in that file.")
        if start:
            with site.as_service(), open_station(load_station_config(site.config)) as station:
                _first_manager(station.staff, questions, manager)
    if not start:
        return
    if not site.installed:
        print(f"Start it with: dealer-assist serve --config {shlex.quote(str(site.config))}")
        return
    running.start(site)
    print(
        f"The {role} is started, and starts at every boot. Check it with: sudo dealer-assist doctor",
        flush=True,
    )
    if role == "table":
        print("The kiosk now takes the screen. Ctrl-Alt-F2 leads to a login prompt.", flush=True)
        running.start_kiosk()


def _first_manager(staff: Staff, questions: Questions, given: _Manager) -> None:
    if staff.kept_at_floor:
        print("Its accounts and chips come from the floor.")
        return
    while not any(active and person.role == "manager" for person, active in staff.people()):
        staff_id = questions.ask(
            "The first manager's id, to sign in with", str.lower, None, "--manager", given[0]
        )
        name = questions.ask("The manager's name", str, None, "--manager-name", given[1])
        try:
            staff.add(
                Person(id=staff_id, name=name, role="manager"), ask_secret("New PIN or password", twice=True)
            )
            print(f"{staff_id} is the first manager, and adds the other staff in the pit console.")
        except InputError as error:
            if questions.silent:
                raise
            typer.secho(str(error), fg="red")
            given = None, None
