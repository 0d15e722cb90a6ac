"""A table's config file."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from dealer_assist.api import DEFAULT_PORT
from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import plain_keys
from dealer_assist.core.model import Model
from dealer_assist.files.documents import read_toml, reading
from dealer_assist.files.floor_section import FloorLink, table_id_fault
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.files.rules import load_rules
from dealer_assist.games import Rules
from dealer_assist.games.currencies import in_currency
from dealer_assist.games.deal_plan import dealing_faults
from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.cards import CardsConfig
from dealer_assist.service.chips import ReaderConfig, reader_faults
from dealer_assist.service.config import TableConfig
from dealer_assist.table.settings import Settings
from dealer_assist.wording.choices import VoiceKeys
from dealer_assist.wording.devices import BADGE_READER

_Section = TypeVar("_Section", bound=BaseModel)


class _Head(VoiceKeys):
    table: Annotated[str, Field(coerce_numbers_to_str=True)]
    journal: Annotated[str, Field(min_length=1)]
    keys: Annotated[str, Field(min_length=1)] | None = None
    rules: str
    other_rules: tuple[str, ...] = ()
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_PORT
    pit: PitConfig | None = None
    floor: FloorLink | None = None


class _Readers(Model):
    readers: tuple[ReaderConfig, ...] = ()


def load_config(path: Path, *, mapped: bool = True) -> TableConfig:
    """Raises `InputError` with every fault and its key. Paths in the file start from its folder.

    Only a table that is to deal needs all its antennas `mapped`.
    """
    document = read_toml(path)
    with reading(path):
        return _parse(document, path.parent, mapped)


def _parse(document: dict[str, Any], folder: Path, mapped: bool) -> TableConfig:
    faults: list[str] = []
    given = plain_keys(document, faults)

    def section(model: type[_Section], values: object, *under: str) -> _Section | None:
        try:
            return model.model_validate(values, context={"folder": folder})
        except ValidationError as error:
            faults.extend(faults_of(error, under))
            return None

    head = section(_Head, {key: given.pop(key) for key in _Head.model_fields if key in given})
    if head and (fault := table_id_fault(head.table)):
        faults.append(f"table: {fault}")
    cards = section(CardsConfig, given.pop("cards", {}), "cards")
    fitted = section(_Readers, {"readers": given.pop("readers", ())})
    readers = fitted.readers if fitted else ()
    badges = section(BadgesConfig, given.pop("badges"), "badges") if "badges" in given else None
    if badges and any(reader.name == BADGE_READER for reader in readers):
        faults.append(f"readers: {BADGE_READER!r} is the name of the reader in [badges]")
    if badges and badges.port and badges.port in (cards and cards.port, *(each.port for each in readers)):
        faults.append("badges.port: is another device's too")
    devices = {"card_source": cards.source if cards else "hand", "chip_readers": bool(readers)}
    faults += (f"{key}: unknown key" for key in (*devices, "shared_meter") if key in given)
    settings = section(Settings, given | devices)
    faults += settings.faults() if settings else ()

    offers = {}
    for name in (head.rules, *head.other_rules) if head else ():
        try:
            rules = offers[Path(name).stem[:64]] = load_rules(name, folder)
        except InputError as error:
            faults += error.within("rules").faults
            continue
        try:
            if settings and not settings.faults():
                rules = in_currency(rules, settings.currency, min(settings.denominations))
                offers[Path(name).stem[:64]] = rules
        except InputError as error:
            faults += error.within(f"rules: {name}").faults
            continue
        if settings and cards:
            faults += (f"rules: {name}: {fault}" for fault in _misfits(rules, settings))
    faults += reader_faults(readers, [rules.definition for rules in offers.values()], mapped=mapped)
    if head and len({Path(name).stem[:64] for name in (head.rules, *head.other_rules)}) <= len(
        head.other_rules
    ):
        faults.append("other_rules: two rules have the same name")
    if faults or not (head and cards and settings):
        raise InputError(*faults)
    if head.floor and any(rules.definition.meter_bet for rules in offers.values()):
        settings = settings.model_copy(update={"shared_meter": True})
    journal = folder / Path(head.journal).expanduser()
    keys = folder / Path(head.keys).expanduser() if head.keys else None
    return TableConfig(
        head.table,
        journal,
        offers,
        settings,
        cards,
        readers,
        head.port,
        head.pit,
        head.floor,
        keys,
        badges,
        head.voice,
    )


def _misfits(rules: Rules, settings: Settings) -> list[str]:
    faults = list(dealing_faults(rules, settings.in_packets))
    if rules.has_uneven_odds and all(rules.payouts.smallest_chip % chip for chip in settings.denominations):
        faults.append("payouts.smallest_chip: no chip in this table's denominations can pay it")
    return faults
