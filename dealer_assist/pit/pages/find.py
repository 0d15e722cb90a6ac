"""The search for rounds."""

from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from dealer_assist.core.errors import faults_of
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import choices, find_rounds
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render, url
from dealer_assist.poker import HandKind

_TIMES = ("since", "until")


def page(journal: Path, frame: Frame, query: list[tuple[str, str]]) -> tuple[str, bool]:
    """The page, and whether the search was understood. If not, the form comes back as it was typed."""
    typed: dict[str, Any] = {name: value.strip() for name, value in query if value.strip()}
    typed["flag"] = [value for name, value in query if name == "flag" and value]
    before = typed.pop("before", None)
    with open_for_reading(journal) as db:
        directory = Directory(db)
        zone = directory.zone(typed.get("table"))
        times = {name: _moment(typed[name], zone, name == "until") for name in _TIMES if name in typed}
        found, faults = None, []
        try:
            found = find_rounds(db, RoundFilter.model_validate(typed | times), before)
        except ValidationError as error:
            faults = faults_of(error)
        shown = {name: f"{at:%Y-%m-%dT%H:%M}" for name, at in times.items() if isinstance(at, datetime)}
        html = render(
            "find.html",
            frame,
            typed=typed | shown,
            faults=faults,
            found=found,
            newest=url("/find", **typed) if before else None,
            older=url("/find", **typed, before=found.older) if found and found.older else None,
            choices=choices(db),
            hands=[kind.value for kind in HandKind],
            directory=directory,
            zone=zone,
        )
    return html, not faults


def _moment(text: str, zone: tzinfo, is_end: bool) -> datetime | str:
    """A form gives whole minutes on the table's clock. The last of them counts in full."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            return moment.astimezone(zone)
        return moment.replace(tzinfo=zone) + timedelta(seconds=59.999 if is_end and not moment.second else 0)
    return text
