"""Finds the messages in the source, and keeps a language's catalogues in step with them.

`python -m dealer_assist.wording.extraction fr` updates them all, and `... fr kiosk` one.
"""

import ast
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any

from babel.messages import Catalog, Message, pofile
from babel.messages.extract import extract

from dealer_assist.wording.catalogues import LOCALES

SOURCE = Path(__file__).parents[2]
# Each catalogue, and how the paths of its sources begin. The first that fits has the file.
AREAS = {
    "money": (
        *("dealer_assist/wording/formats", "dealer_assist/pit/typed/", "dealer_assist/cli/setup/"),
        *("dealer_assist/core/", "dealer_assist/files/"),
    ),
    "kiosk": ("kiosk/", "dealer_assist/practice/", "dealer_assist/simulation/", "dealer_assist/cli/demo"),
    "pit": ("dealer_assist/pit/", "dealer_assist/audit/", "dealer_assist/analysis/"),
    "table": ("dealer_assist/",),
}
_KEYWORDS: dict[str, Any] = {
    "say": (1,),
    "N_": (1,),
    "phrase": (1,),
    "say_counted": (1, 2),
    "say_in": ((1, "c"), 2),
}
_KEYWORDS["N_in"] = _KEYWORDS["say_in"]
_CALL = re.compile(rf"\b({'|'.join(_KEYWORDS)})\(".encode())

_CONTENT_TYPE = "Content-Type: text/plain; charset=utf-8"

Key = tuple[str | None, str]  # The context, and the message in the singular.
Found = dict[str, dict[Key, Any]]  # By area. A value is a message, or its singular and plural.


def _in_python(
    source: BytesIO, keywords: Sequence[str], *_: object, **__: object
) -> Iterator[tuple[Any, ...]]:
    """Babel's own method goes by tokens, and misses a call in another's arguments or in an f-string."""
    calls = (node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (name := getattr(call.func, "id", "")) in keywords:
            texts = [each.value if isinstance(each, ast.Constant) else None for each in call.args]
            yield call.lineno, name, tuple(texts), []


_METHODS: dict[str, Any] = {".py": _in_python, ".html": "jinja2.ext:babel_extract"}


def messages_in(source: Path = SOURCE) -> Found:
    found: Found = {area: {} for area in AREAS}
    paths = (path for package in ("dealer_assist", "kiosk") for path in (source / package).rglob("*.*"))
    for path in sorted(path for path in paths if path.suffix in _METHODS):
        if _CALL.search(text := path.read_bytes()):
            name = path.relative_to(source).as_posix()
            area = next(area for area, starts in AREAS.items() if name.startswith(starts))
            calls = extract(_METHODS[path.suffix], BytesIO(text), _KEYWORDS, options={"silent": "false"})
            for _, message, _, context in calls:
                key = context, _forms(message)[0]
                if not isinstance(found[area].get(key), tuple):
                    found[area][key] = message
    return found


def update(folder: Path, found: Found, areas: Sequence[str] = ()) -> None:
    """Drops what is obsolete. A new message takes the translation that another area has for it."""
    catalogues = _read(folder)
    known = {_key(each): each for old in catalogues.values() for each in old if any(_forms(each.string))}
    folder.mkdir(parents=True, exist_ok=True)
    for area in areas or AREAS:
        new, own = Catalog(locale=folder.name), catalogues.get(area, Catalog())
        for key, message in found[area].items():
            old = own.get(key[1], key[0])
            old = old if old and any(_forms(old.string)) else known.get(key)
            added = new.add(message, context=key[0])
            added.flags.clear()  # Babel takes "100% of" for a format of Python's.
            if old and old.pluralizable == added.pluralizable:
                added.string, added.user_comments = old.string, old.user_comments
                added.flags |= old.flags & {"fuzzy"}
        pofile.write_po(body := BytesIO(), new, width=0, no_location=True, omit_header=True)
        head = f"Language: {folder.name}", f"Plural-Forms: {new.plural_forms}", _CONTENT_TYPE
        header = 'msgid ""\nmsgstr ""\n' + "".join(f'"{line}\\n"\n' for line in head)
        (folder / f"{area}.po").write_bytes(f"{header}\n".encode() + body.getvalue().rstrip() + b"\n")


def faults(folder: Path, found: Found, areas: Sequence[str] = ()) -> Iterator[str]:
    """Whatever is untranslated, fuzzy, obsolete, translated in two ways, or has other fields."""
    catalogues = _read(folder)
    for area in areas or dict.fromkeys((*AREAS, *catalogues)):
        own, wanted = catalogues.get(area, Catalog()), found.get(area, {})
        held = {_key(each): each for each in own if each.id}
        wrong = [("obsolete", _key(each)) for each in own.obsolete.values()]
        wrong += [("obsolete", key) for key, each in held.items() if each.id != wanted.get(key)]
        wrong += [("untranslated", key) for key in wanted if key not in held]
        for key, each in held.items():
            others = (other.get(key[1], key[0]) for other in catalogues.values())
            wrong += [(fault, key) for fault in _faults_of(each, [other for other in others if other])]
        for fault, (context, message) in wrong:
            yield f"{folder.name}/{area}.po: {fault}: {message!r}" + f" in {context!r}" * bool(context)


def _faults_of(message: Message, everywhere: Sequence[Message]) -> Iterator[str]:
    forms = _forms(message.string)
    if not all(forms):
        yield "untranslated"
        return
    if message.fuzzy:
        yield "fuzzy"
    if any(_forms(other.string) != forms for other in everywhere if all(_forms(other.string))):
        yield "two translations"
    given = [_fields(form) for form in _forms(message.id)]
    # One form may spell its count out, as in "one card", or leave out what its English does.
    least, most = set.intersection(*given), set.union(*given)
    if message.pluralizable:
        least, most = least - {"count"}, most | {"count"}
    if not all(least <= _fields(form) <= most for form in forms):
        yield "other fields"


def _fields(text: str) -> set[str]:
    try:
        return {field for _, field, *_ in Formatter().parse(text) if field is not None}
    except ValueError:
        return {"{"}


def _read(folder: Path) -> Mapping[str, Catalog]:
    return {path.stem: pofile.read_po(BytesIO(path.read_bytes())) for path in sorted(folder.glob("*.po"))}


def _key(message: Message) -> Key:
    return message.context, _forms(message.id)[0]


def _forms(text: str | Sequence[str] | None) -> tuple[str, ...]:
    return (text or "",) if text is None or isinstance(text, str) else tuple(text)


def main(language: str, *areas: str) -> None:
    update(LOCALES / language, found := messages_in(), areas)
    print(*faults(LOCALES / language, found, areas), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:] or sys.exit(__doc__))
