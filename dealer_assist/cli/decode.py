"""`decode`: bytes that a device sent, in words."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from dealer_assist.core.errors import InputError


def decode(
    protocol: Annotated[
        Literal[
            "feig",
            "beetek",
            "hidpos",
            "shuffler",
            "badge-text",
            "badge-id12",
            "badge-keyboard",
            "badge-hidpos",
            "badge-feig",
        ],
        typer.Argument(case_sensitive=False),
    ],
    words: Annotated[list[str], typer.Argument(metavar="HEX", help='The bytes, such as "02 00 08".')],
    layout: Annotated[
        Literal["honeywell", "shifted", "newland"] | None,
        typer.Option(case_sensitive=False, help="For hidpos. By default the report shows it."),
    ] = None,
    deck: Annotated[Path | None, typer.Option(help="For hidpos: the deck's barcodes, as CSV.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One message per line, for programs.")] = False,
) -> None:
    """Explain bytes that a device sent."""
    from dealer_assist.files.decks import load_deck
    from drivers.errors import BadFrame
    from drivers.registry import DEVICES

    if protocol != "hidpos" and (layout or deck):
        raise InputError("--layout and --deck apply only to hidpos")
    data = _bytes_of(" ".join(words), is_secret=protocol.startswith("badge"))
    options = {"barcodes": deck and load_deck(deck), "layout": layout}
    [kind] = (kind for kind in DEVICES.values() if kind.protocol == protocol)
    try:
        messages = kind.explain(data, **{name: value for name, value in options.items() if value})
    except BadFrame as error:
        raise InputError(f"{protocol}: {error}") from None
    if not messages:
        raise InputError(f"{protocol}: there is no message in these bytes")
    if as_json:
        typer.echo("\n".join(map(json.dumps, messages)))
    else:
        typer.echo("\n\n".join(map(_in_lines, messages)))


def _bytes_of(text: str, is_secret: bool) -> bytes:
    """As manuals, sniffers and programs write them: 0200, 02 00, 02:00, 0x02, 0x00 or \\x02\\x00."""
    words = re.sub(r"0x|\\x|[,:;-]", " ", text, flags=re.IGNORECASE).split()
    for place, word in enumerate(words, 1):
        if not re.fullmatch(r"(?:[0-9A-Fa-f]{2})+", word):
            named = f"word {place}" if is_secret else repr(word[:40])
            raise InputError(f"HEX: {named} is not hex: write two digits for each byte, like 02 00 08")
    return bytes.fromhex("".join(words))


def _in_lines(message: dict[str, Any]) -> str:
    from dealer_assist.wording.formats import printable

    lines = []
    for name, value in message.items():
        values = (value or ["none"]) if isinstance(value, list) else [value]
        for index, each in enumerate(values):
            text = (
                {None: "unknown", True: "yes", False: "no"}[each] if isinstance(each, bool | None) else each
            )
            if text != "":
                lines.append(f"{'' if index else name.replace('_', ' '):<14}{printable(str(text))}")
    return "\n".join(lines)
