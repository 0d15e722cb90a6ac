"""The option by which a command's CSV is for a spreadsheet, and not for a program."""

from typing import TYPE_CHECKING, Annotated

import typer

from dealer_assist.core.errors import InputError

if TYPE_CHECKING:
    from dealer_assist.files.csv_output import Spreadsheet

CsvLocale = Annotated[
    str | None,
    typer.Option("--locale", help="Write the CSV for a spreadsheet of this locale, such as fr or de_CH."),
]


def spreadsheet_of(locale: str | None, as_csv: bool) -> "Spreadsheet | None":
    if locale is None:
        return None
    from dealer_assist.wording.conventions import spreadsheet
    from dealer_assist.wording.language import Voice, speaking

    if not as_csv:
        raise InputError("--locale: is only for CSV")
    with speaking(Voice(locale=locale)):
        found = spreadsheet()
    if found is None and locale != Voice().language:
        raise InputError(f"--locale: {locale[:40]!r} is not a locale: write it like fr or fr_CH")
    return found
