"""An answer comes from its flag, from the technician, or from the default."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TypeVar

import typer
from pydantic import ValidationError

from dealer_assist.core.errors import InputError, faults_of

_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Questions:
    silent: bool = False

    def ask(
        self,
        question: str,
        parse: Callable[[str], _Answer],
        default: object = None,
        flag: str = "",
        given: object = None,
    ) -> _Answer:
        """A typed answer that `parse` refuses is asked for again."""
        if given is not None or self.silent:
            try:
                if given is None and default is None:
                    raise InputError("is needed")
                return _parsed(parse, default if given is None else given)
            except InputError as error:
                raise error.within(flag) from None
        while True:
            shown = None if default is None else str(default)
            try:
                return _parsed(parse, typer.prompt(question, shown, show_default=bool(shown)))
            except InputError as error:
                typer.secho(str(error), fg="red")

    def confirm(self, question: str, default: bool) -> bool:
        return default if self.silent else typer.confirm(question, default)


def one_of(choices: Collection[str]) -> Callable[[str], str]:
    def parse(answer: str) -> str:
        if answer.lower() not in choices:
            raise InputError(f"choose from {', '.join(choices)}")
        return answer.lower()

    return parse


def listed(answer: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, answer.split(",")))))


def _parsed(parse: Callable[[str], _Answer], answer: object) -> _Answer:
    try:
        return parse(str(answer).strip())
    except ValidationError as error:
        raise InputError(*faults_of(error)) from None
