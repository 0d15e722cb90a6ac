"""Accounts for the broker's config. A table's lets it publish only as itself."""

import json

from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.messages import JOURNAL_STREAM, REGISTRY_STREAM, REGISTRY_SUBJECT, inbox_prefix


def broker_user(name: str, password: str) -> str:
    """One line of the server's list of users, for a table's id or for `DESK`."""
    user: dict[str, object] = {"user": name, "password": password}
    if name != DESK:
        streams = (JOURNAL_STREAM, REGISTRY_STREAM)
        reading = [f"$JS.API.STREAM.{verb}.{stream}" for stream in streams for verb in ("INFO", "MSG.GET")]
        user["permissions"] = {
            "publish": [f"journal.{name}.*", f"table.{name}.*", *reading],
            "subscribe": [f"floor.{name}.*", f"{inbox_prefix(name)}.>", REGISTRY_SUBJECT],
            "allow_responses": True,
        }
    return json.dumps(user)
