"""A table's id, floor, games and limits."""

import os
from functools import partial
from pathlib import Path

from dealer_assist.cli.setup.questions import Questions, listed, one_of
from dealer_assist.core.errors import InputError
from dealer_assist.core.money import parse_amount, smallest_unit
from dealer_assist.files.floor_section import table_id_fault
from dealer_assist.files.rules import load_rules, presets
from dealer_assist.install.draft import Draft
from dealer_assist.install.joining import Joining, read_joining
from dealer_assist.table.settings import GamingDay, Limits, Settings, TableLimit
from dealer_assist.wording.catalogues import ENGLISH, languages
from dealer_assist.wording.choices import VoiceKeys
from dealer_assist.wording.formats import listing, unpayable

_COUNTRIES = ("france",)


def table_id(answer: str) -> str:
    if fault := table_id_fault(answer):
        raise InputError(fault)
    return answer


def identify(draft: Draft, questions: Questions, given: str | None, join: Path | None) -> None:
    """The id is settled once the table has a journal."""
    current = str(draft.get("table", "T1"))
    settled = not draft.is_new and draft.path("journal").is_file()

    def joining_in(answer: str) -> Joining | None:
        joining = read_joining(Path(answer).expanduser()) if answer else None
        if joining and joining.table != (wanted := current if settled else given or joining.table):
            raise InputError(f"{answer}: is for table {joining.table}, and this is {wanted}")
        return joining

    if settled and given not in (None, current):
        raise InputError(f"--id: this is table {current}, whose journal bears that id for good")
    joining = None
    if join or not draft.get("floor"):
        joining = questions.ask(
            "The floor's file for this table, or Enter for no floor", joining_in, "", "--join", join
        )
    if not settled:
        name = questions.ask("The table's id", table_id, current, "--id", joining.table if joining else given)
        if name != current:
            draft.set("table", name)
            draft.set("journal", str(draft.path("journal").with_name(f"{name}.db")))
    if joining:
        _join(draft, joining)


def _join(draft: Draft, joining: Joining) -> None:
    draft.set("floor.servers", list(joining.servers))
    draft.set("floor.user", joining.table)
    draft.set("floor.password", joining.password)
    draft.set("floor.ca", joining.certificate and "ca.pem")
    if joining.certificate:
        draft.beside["ca.pem"] = joining.certificate


def offered(draft: Draft) -> list[str]:
    return [draft.get("rules", "ultimate"), *draft.get("other_rules", ())]


def choose_games(draft: Draft, questions: Questions, given: str | None) -> None:
    def games(answer: str) -> list[str]:
        if not (names := listed(answer)):
            raise InputError(f"choose from {', '.join(presets())}, or name a rules file")
        for name in names:
            load_rules(name, draft.site.config.parent)
        return names

    first, *others = questions.ask(
        "Its games, the usual one first", games, ", ".join(offered(draft)), "--games", given
    )
    draft.set("rules", first)
    if others or draft.get("other_rules"):
        draft.set("other_rules", others)


def preset(name: str | None) -> str | None:
    return name and Questions().ask("", one_of(_COUNTRIES), flag="--preset", given=name)


def choose_language(draft: Draft, questions: Questions, given: str | None) -> None:
    question = f"Language ({listing(languages(), 'or')})"
    _choose_voice(draft, questions, "language", question, given)


def choose_indices(draft: Draft, questions: Questions, given: str | None) -> None:
    if given or draft.get("language", ENGLISH) != ENGLISH:
        _choose_voice(
            draft, questions, "card_indices", "The cards' ace, king, queen and jack (AKQJ, ARDV)", given
        )


def _choose_voice(draft: Draft, questions: Questions, key: str, question: str, given: str | None) -> None:
    def checked(answer: str) -> str:
        return str(getattr(VoiceKeys.model_validate({key: answer}), key))

    usual = draft.get(key, getattr(VoiceKeys(), key))
    if (answer := questions.ask(question, checked, usual, f"--{key.replace('_', '-')}", given)) != usual:
        draft.set(key, answer)


def choose_house(
    draft: Draft,
    questions: Questions,
    currency: str | None,
    zone: str | None,
    ante: tuple[str | None, str | None],
) -> None:
    usual = draft.get("currency", Settings().currency)
    draft.set("currency", questions.ask("Currency", _currency, usual, "--currency", currency))
    code = draft.get("currency")
    chips = draft.get("denominations", [])
    if draft.is_new or chips == [
        _written(value) for value in Settings().denominations
    ]:  # Not the house's own.
        draft.set("denominations", [chip for chip in chips if not parse_amount(chip) % smallest_unit(code)])
    usual = draft.get("gaming_day.time_zone", GamingDay().time_zone)
    usual = _computers_zone() if draft.is_new and usual == GamingDay().time_zone else usual
    draft.set("gaming_day.time_zone", questions.ask("Time zone", _zone, usual, "--time-zone", zone))

    usual = draft.get("limits.ante.min", _written(Limits().ante.min))
    low = questions.ask(
        "Smallest Ante", lambda answer: _limit(code, answer, answer).min, usual, "--min-ante", ante[0]
    )
    usual = draft.get("limits.ante.max", _written(Limits().ante.max))
    limit = questions.ask("Largest Ante", partial(_limit, code, _written(low)), usual, "--max-ante", ante[1])
    draft.set("limits.ante.min", _written(limit.min))
    draft.set("limits.ante.max", _written(limit.max))


def _currency(answer: str) -> str:
    if not (len(answer) == 3 and answer.isascii() and answer.isalpha()):
        raise InputError("write its three letters, such as EUR")
    return answer.upper()


def _zone(answer: str) -> str:
    return GamingDay(time_zone=answer).time_zone


def _computers_zone() -> str:
    return os.path.realpath("/etc/localtime").partition("/zoneinfo/")[2] or GamingDay().time_zone


def _limit(currency: str, low: object, high: object) -> TableLimit:
    limit = TableLimit.model_validate({"min": low, "max": high})
    if limit.max % smallest_unit(currency):
        raise InputError(unpayable(limit.max, currency))
    return limit


def _written(amount: int) -> int | float:
    return amount / 100 if amount % 100 else amount // 100
