"""A meter's statement for a period, and the page on which a manager adjusts it."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit.meter_days import LINES, Account, books
from dealer_assist.audit.report_model import Scope
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.meters import KeptMeter, Level, kept_meters, level_at
from dealer_assist.pit.pages.rendering import Frame, money, render
from dealer_assist.pit.pages.rounds import NotInJournal
from dealer_assist.pit.typed.amounts import read_change
from dealer_assist.table.commands import MAX_TEXT
from dealer_assist.wording.language import N_, say

_ALWAYS_SHOWN = ("stakes", "prize")
_FIELDS = {"amount": N_("Meter"), "reserve": N_("Reserve")}


class Statement(NamedTuple):
    meter: KeptMeter
    account: Account
    lines: list[tuple[str, Level]]  # With their labels.
    now: Level


def statements(db: Database, scope: Scope) -> Iterator[Statement]:
    for book in books(db, scope):
        whole, (keeper, terms) = book.whole, book.meter
        lines = [
            (say(LINES[line]), sums)
            for line, sums in whole.lines.items()
            if any(sums) or line in _ALWAYS_SHOWN
        ]
        yield Statement(book.meter, whole, lines, level_at(db, keeper, terms.id))


def adjustment(
    journal: Path, frame: Frame, keeper: str, meter: str, typed: Mapping[str, str]
) -> tuple[str, bool]:
    """The form, and whether it was understood. Once it is filled in, it shows what the manager signs."""
    with open_for_reading(journal) as db:
        kept = next(
            (each for each in kept_meters(db) if (each.keeper, each.terms.id) == (keeper, meter)), None
        )
        if kept is None:
            raise NotInJournal(say("{keeper} keeps no meter {meter}.", keeper=keeper[:40], meter=meter[:80]))
        now = level_at(db, keeper, meter)
    change, faults = _read(typed, now, kept) if typed else (Level(), [])
    values = {"meter": kept, "now": now, "change": change, "after": now.plus(*change)}
    html = render("adjust_meter.html", frame, **values, typed=typed, faults=faults, longest=MAX_TEXT)
    return html, not faults


def _read(typed: Mapping[str, str], now: Level, kept: KeptMeter) -> tuple[Level, list[str]]:
    """The keeper decides. This only spares the manager a signature that it would refuse."""
    amounts, faults = {}, []
    for name, label in _FIELDS.items():
        try:
            amounts[name] = read_change(typed.get(name, "").strip() or "0", kept.terms.currency)
        except ValueError as error:
            faults.append(say("{field}: {fault}", field=say(label), fault=error))
    change, seed = Level(**amounts), kept.terms.rules.seed
    after = now.plus(*change)
    if not (faults or any(change)):
        faults.append(say("Give an amount for the meter or for its reserve."))
    if after.amount < seed:
        faults.append(say("The meter cannot stand below its seed, {amount}.", amount=money(seed)))
    if after.reserve < 0:
        faults.append(say("The reserve holds only {amount}.", amount=money(now.reserve)))
    if not typed.get("reason", "").strip():
        faults.append(say("Reason: fill this in"))
    return change, faults
