"""Lists of chips, as a chip maker or a spreadsheet gives them."""

import re
from contextlib import suppress
from functools import lru_cache, reduce
from pathlib import Path
from typing import NamedTuple

from dealer_assist.core.errors import InputError
from dealer_assist.core.money import parse_amount, smallest_unit
from dealer_assist.files.cells import Saved, load
from dealer_assist.files.documents import reading
from dealer_assist.files.spreadsheets import Choices, Listing, ListKind, Row, plain, quoted
from dealer_assist.registries.chip_doubts import UID, Doubts
from dealer_assist.registries.chips import parse_uid, refuse
from dealer_assist.registries.list_words import BARRED, CURRENCY, IN_USE, require_idle_bracket, yes_or_no
from dealer_assist.table.format.stacks import Chip
from dealer_assist.wording.formats import listing as in_words
from dealer_assist.wording.formats import money, number, unpayable
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.reasons import LISTED_AS_BLOCKED

BLOCK_REASON = LISTED_AS_BLOCKED
_FLAGS = {
    "blocked": ("block", "is blocked", "bloqué", "bloqués"),
    "stolen": ("is stolen", "volé", "volés"),
    "lost": ("is lost", "perdu", "perdus"),
}
_COLUMNS = {
    "uid": ("uids", "chip id", "tag id", "rfid", "rfid tag", "identifiant", "id puce", "id jeton"),
    "value": ("values", "denomination", "denom", "face value", "valeur", "valeur faciale"),
    "currency": ("devise", "monnaie"),
    "status": ("state", "statut", "état"),
    "valid": ("is valid", "active", "is active", "valide", "actif"),
    **_FLAGS,
}
_ABOUT = ("chip", "chips", "tag", "rfid", "jeton", "jetons", "puce")
_CHIPS = ListKind(
    {  # Also run together, as in CHIPUID.
        column: (*others, *(word + name for word in _ABOUT for name in (column, *others)))
        for column, others in _COLUMNS.items()
    },
    required=("uid", "value"),
    key=re.compile(rf"(?i)(0x)?(?:{UID}|(?:[0-9A-F]{{2}}[ :.-]?){{7}}E0)"),
    max_bytes=64_000_000,
    about=_ABOUT,
)
_IDLE_WORDS = (*_ABOUT, *"uid id hex hexa hexadecimal 16 digits 64 bit bits iso 15693 in en".split())
_MAX_FAULTS = 10_000
_PRICE = re.compile(rf"({CURRENCY})?\s*(.*?)(?:[.,]-)?\s*({CURRENCY})?", re.DOTALL)
_CODES = {"$": "USD", "US$": "USD", "DOL": "USD", "€": "EUR", "£": "GBP", "POU": "GBP"}
_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d{11,}([.,]0+)?", re.IGNORECASE)


class ChipList(NamedTuple):
    chips: list[Chip]
    notes: list[str]  # What was passed over or taken for granted.


def read_chips(file: Path | Saved, choices: Choices | None = None, reversed_uids: bool = False) -> ChipList:
    """Raises `InputError` with the faulty lines."""
    with reading(file if isinstance(file, Path) else file.name):
        listing = Listing(load(file, _CHIPS.max_bytes) if isinstance(file, Path) else file, _CHIPS, choices)
        return _read(listing, file.name, reversed_uids)


def _read(listing: Listing, file_name: str, reversed_uids: bool) -> ChipList:
    chips: dict[str, tuple[int, Chip]] = {}
    faults: list[str] = []
    doubts, currencies, repeats, unsaid = Doubts(listing, file_name), _currency_of_heading(listing), 0, 0
    bracketed = {
        gives: at for gives, at in listing.given.items() if gives != "value" and listing.columns[at].unit
    }
    for row in listing.rows():
        for gives in [gives for gives in bracketed if row.cells[gives]]:  # An empty column means nothing.
            require_idle_bracket(listing.columns[bracketed.pop(gives)], _IDLE_WORDS)
        try:
            uid, value = _uid(row.cells["uid"], reversed_uids), _value(row, currencies)
            blocked = _is_blocked(row, listing)
            chip = Chip(uid=uid, value=value, status="blocked" if blocked else "valid")
            line, first = chips.setdefault(chip.uid, (row.line, chip))
            if first != chip:
                message = N_("{uid} is {value} and valid on line {line}")
                if first.status == "blocked":
                    message = N_("{uid} is {value} and blocked on line {line}")
                raise ValueError(say(message, uid=chip.uid, value=money(first.value), line=line))
            doubts.look(row, blocked)
            repeats += line != row.line
            unsaid += blocked is None and "status" in listing.given
        except ValueError as error:
            faults.append(say("line {line}: {fault}", line=row.line, fault=error))
            if len(faults) == _MAX_FAULTS:
                raise InputError(
                    *faults[:3], say("stopped after {count} faults", count=number(_MAX_FAULTS))
                ) from None
    if len(currencies) > 1:
        named = reduce(lambda most, final: in_words([most, final]), sorted(currencies)[:5])
        faults.append(say("has values in {currencies}: a table plays in one currency", currencies=named))
    for currency in currencies:
        odd = {
            chip.value: line
            for line, chip in reversed(chips.values())
            if chip.value % smallest_unit(currency)
        }
        faults += (
            say("line {line}: {fault}", line=line, fault=unpayable(value, currency))
            for value, line in odd.items()
        )
    refuse([*doubts.faults(), *faults] or [say("lists no chips")] * (not chips))
    found = [chip for _, chip in chips.values()]
    notes = listing.notes() + doubts.notes() + _note_on_total(listing, found)
    notes += [say("Rows that repeat a chip: {count}.", count=number(repeats))] * bool(repeats)
    notes += [say("Rows with an empty status, taken as valid: {count}.", count=number(unsaid))] * bool(unsaid)
    return ChipList(found, notes)


def _uid(text: str, is_reversed: bool) -> str:
    digits = re.sub(r"(?i)^0x|[\s:.-]", "", text)
    backwards = re.fullmatch(r"(?i)[0-9A-F]{14}E0", digits)
    if is_reversed and backwards:
        return bytes.fromhex(digits)[::-1].hex().upper()
    if _NUMBER.fullmatch(text):
        message = N_(
            "{text} is a UID that a spreadsheet turned into a number. "
            "Its digits may be lost: open the original again, with this column imported as text"
        )
        raise ValueError(say(message, text=quoted(text)))
    if backwards and digits[:2].upper() != "E0":
        raise ValueError(
            say("{text} has its bytes in reverse order: if all have, use --reversed-uids", text=quoted(text))
        )
    uid = parse_uid(text)
    if is_reversed:
        raise ValueError(
            say("{text} is not reversed, as --reversed-uids says that all UIDs are", text=quoted(text))
        )
    return uid


def _value(row: Row, currencies: set[str]) -> int:
    value, named = _price(row.cells["value"])
    if currency := row.cells["currency"]:
        if not re.fullmatch(CURRENCY, currency):
            raise ValueError(say("{text} is not a currency", text=quoted(currency)))
        named = _code(currency)
    if not value:
        raise ValueError(say("a chip cannot be worth 0"))
    if named:
        currencies.add(named)
    return value


@lru_cache(maxsize=256)
def _price(text: str) -> tuple[int, str]:
    """The amount, and its currency if it names one."""
    found = _PRICE.fullmatch(text[:80])
    before, number, after = found.groups("") if found and found[2] else ("", text, "")
    if before[-1:] in ("$", "£") and re.fullmatch(r"[1-9]\d{0,2},\d{3}", number):
        number += ".00"  # Where the sign leads, a comma groups thousands.
    return parse_amount(re.sub(r"^(?=[.,]\d)", "0", number)), _code(after or before)


def _code(currency: str) -> str:
    return _CODES.get(start := currency[:3].upper(), start)


def _currency_of_heading(listing: Listing) -> set[str]:
    """Cents or thousands would make every value wrong."""
    heading, _, unit, _ = listing.columns[listing.given["value"]]
    if not (unit := re.sub(r"[()\[\]*:]|\b(?:in|en)\s", "", unit).strip()):
        return set()
    if not re.fullmatch(CURRENCY, unit):
        message = N_(
            "the column {heading} is not in a currency that is known: "
            "give whole currency units, under the heading Value"
        )
        raise InputError(say(message, heading=quoted(heading)))
    return {_code(unit)}


def _is_blocked(row: Row, listing: Listing) -> bool | None:
    """None if the row does not say."""
    blocks: list[str] = []
    frees: list[str] = []
    if text := row.cells["status"]:
        if re.search(r"[?✗✘✕❌]", text) or (plain(text) not in BARRED and plain(text) not in IN_USE):
            raise ValueError(say("{text} is not a status: write valid or blocked", text=quoted(text)))
        (blocks if plain(text) in BARRED else frees).append("status")
    for flag in (*_FLAGS, "valid"):
        if flag in listing.given:
            text, heading = row.cells[flag], listing.columns[listing.given[flag]].heading
            said = True if plain(text) == plain(heading) else yes_or_no(text)
            if said is None and (text or flag == "valid"):
                raise ValueError(
                    say(
                        "{text} under {heading} is neither yes nor no",
                        text=quoted(text),
                        heading=quoted(heading),
                    )
                )
            if flag == "valid":
                (frees if said else blocks).append(flag)
            elif said:
                blocks.append(flag)
    if blocks and frees:
        one, other = (quoted(listing.columns[listing.given[each[0]]].heading) for each in (blocks, frees))
        raise ValueError(
            say("the chip is blocked under {one}, but valid under {other}", one=one, other=other)
        )
    return True if blocks else False if frees else None


def _note_on_total(listing: Listing, chips: list[Chip]) -> list[str]:
    """A total that differs may mean that rows were lost."""
    worth = sum(chip.value for chip in chips)
    for row in listing.totals[-1:]:
        with suppress(ValueError):
            if _price(row.cells["value"])[0] not in (worth, 100 * len(chips)):
                message = N_("The chips add up to {amount}, which is not the total on line {line}.")
                return [say(message, amount=money(worth), line=row.line)]
    return []
