"""TOML and JSON as plain values, within limits and with the place of each fault."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from dealer_assist.core.errors import InputError
from dealer_assist.core.keywords import keyword

ENCODING = "utf-8-sig"
MAX_TOML_CHARACTERS = 256_000
MAX_JSON_CHARACTERS = 32_000_000  # Of one line or one document. JSON Lines may go on without end.
MAX_VALUE_CHARACTERS = 256_000  # Of one round in them.
MAX_NESTING = 16

_TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"
# tomllib takes quadratic time over a dotted key, so a long one is refused before it is parsed.
_LONG_KEY = re.compile(rf"""(?:\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){{{MAX_NESTING}}}""")
_NO_SPACE = re.compile(r"\S")
_LONGEST_WORD = len("-Infinity")


@contextmanager
def reading(place: object) -> Iterator[None]:
    """Whatever goes wrong in reading a file becomes an `InputError` that names it."""
    try:
        yield
    except InputError as error:
        raise error.within(place) from None
    except UnicodeDecodeError:
        raise InputError(f"{place}: is not UTF-8 text: save it as UTF-8") from None
    except BrokenPipeError:
        raise  # The reader of our output has left, which is no fault of the input.
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    with reading(path), path.open(encoding=ENCODING) as file:
        text = _within_limit(file.read(MAX_TOML_CHARACTERS + 1), MAX_TOML_CHARACTERS)
        if _LONG_KEY.search(text):
            raise InputError(_TOO_DEEP)
        try:
            document = tomllib.loads(text)
        except RecursionError:
            raise InputError(_TOO_DEEP) from None
        except ValueError as error:
            raise InputError(f"is not TOML: {error}{_line_at_fault(text, error)}") from None
        if _too_deep(document):
            raise InputError(_TOO_DEEP)
        return document


def json_values(file: TextIO) -> Iterator[tuple[str, object]]:
    """Each value with its place, from JSON Lines, indented documents or an array. Keys become `keyword`s.

    What is broken comes as an `InputError` in place of its value, so that the caller can go on.
    """
    by_lines = False
    for number, line in enumerate(iter(lambda: file.readline(MAX_JSON_CHARACTERS + 1), ""), 1):
        if not _within_limit(line, MAX_JSON_CHARACTERS).strip():
            continue
        for given, (place, value) in enumerate(_values(line.rstrip("\n"), number)):
            if isinstance(value, InputError) and not by_lines:  # The document may go on in the next line.
                text = _within_limit(line + file.read(MAX_JSON_CHARACTERS + 1), MAX_JSON_CHARACTERS)
                yield from islice(_values(text.rstrip(), number), given, None)
                return
            yield place, value
        by_lines = True


def _values(text: str, first_line: int) -> Iterator[tuple[str, object]]:
    """One at a time, also those of an array, so that the caller can stop at the first faults."""
    line, counted, at = first_line, 0, _past_space(text, 0)
    try:
        while at < len(text):
            line, counted = line + text.count("\n", counted, at), at
            if text[at] == "[":
                at = yield from _items(text, at, f"line {line}")
            else:
                value, at = _value_at(text, at)
                yield f"line {line}", value
    except (ValueError, RecursionError) as error:
        yield f"line {line}", InputError(_json_fault(error, first_line))


def _items(text: str, at: int, place: str) -> Generator[tuple[str, object], None, int]:
    """Of the array that opens here. Returns where the next value begins."""
    at, item = _past_space(text, at + 1), 0
    while not text.startswith("]", at):
        if item and not text.startswith(",", at):
            raise json.JSONDecodeError("Expecting ',' delimiter", text, at)
        value, at = _value_at(text, _past_space(text, at + bool(item)))
        yield f"{place}, item {(item := item + 1)}", value
    return _past_space(text, at + 1)


def _value_at(text: str, at: int) -> tuple[object, int]:
    """With where the next one begins."""
    part = text[at : at + MAX_VALUE_CHARACTERS]
    try:
        value, length = _DECODER.raw_decode(part)
    except json.JSONDecodeError as error:
        at_the_cut = error.pos > len(part) - _LONGEST_WORD or error.msg.startswith("Unterminated")
        if at_the_cut and at + len(part) < len(text):
            raise ValueError(f"is longer than {MAX_VALUE_CHARACTERS:,} characters") from None
        raise json.JSONDecodeError(error.msg, text, at + error.pos) from None
    return value, _past_space(text, at + length)


def _past_space(text: str, at: int) -> int:
    found = _NO_SPACE.search(text, at)
    return found.start() if found else len(text)


def _json_fault(error: Exception, first_line: int) -> str:
    if isinstance(error, json.JSONDecodeError):
        spot = f"line {first_line + error.lineno - 1}, column {error.colno}"
        return f"is not JSON: {error.msg.removesuffix(' at')} at {spot}"
    return _TOO_DEEP if isinstance(error, RecursionError) else str(error)


def _object(pairs: list[tuple[str, object]]) -> dict[object, object]:
    plain = {keyword(key): value for key, value in pairs}
    if len(plain) < len(pairs):
        [(twice, _)] = Counter(keyword(key) for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {str(twice)[:40]!r} is given twice")
    return plain


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def _within_limit(text: str, limit: int) -> str:
    if len(text) > limit:
        raise InputError(f"is longer than {limit:,} characters")
    return text


def _too_deep(value: object, room: int = MAX_NESTING) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and (not room or any(_too_deep(inner, room - 1) for inner in value))


def _line_at_fault(text: str, error: ValueError) -> str:
    found = re.search(r"at line (\d+)", str(error))
    return ": " + repr(text.split("\n")[int(found[1]) - 1].strip()[:60]) if found else ""
