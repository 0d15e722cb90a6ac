"""Heads and keys that were kept elsewhere: picked out of whatever was pasted, and looked for in a journal."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.core.text import as_seen
from dealer_assist.journal.entries import Entry, Head, entry_at, entry_hashed, table_ids
from dealer_assist.wording.phrases import phrase

# A whole hash may be wrapped or written in groups, and a shortened one has at least 16 digits.
_HEAD = re.compile(
    r"""(?<![0-9]) ([0-9]{1,15}) \ *:\ * ([0-9]{1,15}) \ *:\s*
    ( (?:[0-9a-f]\s*){63}[0-9a-f] | (?:[0-9a-f]\s*){15}[0-9a-f]{1,49} ) (?!\w|:[0-9])""",
    re.IGNORECASE | re.VERBOSE,
)
# What was meant for a head must not be passed over with the text around it. A time of day is none.
_BROKEN_HEAD = re.compile(r"[0-9]:[0-9]+:(?![0-5][0-9](?![0-9a-f]))|[0-9a-f]{16}", re.IGNORECASE)
_TABLE = re.compile(r"(?:\btable +([\w-]+)\W*|([\w-]+):)$", re.IGNORECASE)
_KEY = re.compile(r"(?<![\w-])(?:[0-9a-f]{4}-\s*){5}[0-9a-f]{4}(?![\w-])", re.IGNORECASE)
_BROKEN_KEY = re.compile(r"\b[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}", re.IGNORECASE)
_KEY_LABEL = re.compile(r"table key\W*", re.IGNORECASE)
_SLIP_LIKENESS = 7 / 8  # A rewritten entry has a wholly different hash.


class KeptHead(NamedTuple):
    table: str | None  # As its label has it.
    head: Head


def kept_in(texts: Iterable[str]) -> tuple[list[KeptHead], list[str]]:
    """The heads and the keys. Each text has at least one: bare, with its label, or amid its report."""
    heads, keys = list[KeptHead](), list[str]()
    for text in map(as_seen, texts):
        keys += (named := keys_in(text))
        heads += _heads_in(_KEY_LABEL.sub("", _KEY.sub("", text)) if named else text, required=not named)
    return list(dict.fromkeys(heads)), list(dict.fromkeys(keys))


def keys_in(text: str, required: bool = False) -> list[str]:
    """Their fingerprints. What was meant for one is not passed over."""
    text = as_seen(text)
    keys = ["".join(key.split()).lower() for key in _KEY.findall(text)]
    labelled = (text[label.end() : label.end() + 100] for label in _KEY_LABEL.finditer(text))
    broken = [line for line in _KEY.sub("", text).splitlines() if _BROKEN_KEY.search(line)]
    broken += (rest.partition("\n")[0] for rest in labelled if not _KEY.match(rest))
    if broken or (required and not keys):
        pasted = [*broken, text][0].strip()[:100]
        raise InputError(
            phrase(
                "{pasted} is not a key: copy the line Table key from a closing report, with its six "
                "groups of four",
                pasted=repr(pasted),
            )
        )
    return keys


def _heads_in(text: str, required: bool) -> list[KeptHead]:
    *parts, rest = _HEAD.split(text)
    lines = (line for around in (*parts[::4], rest) for line in around.splitlines())
    if broken := [line for line in lines if _BROKEN_HEAD.search(line)] or [text] * (required and not parts):
        raise InputError(*map(_not_a_head, broken[:10]))
    found = zip(*(parts[start::4] for start in range(4)), strict=True)
    return [
        KeptHead(_table_in(before), Head(int(epoch), int(sequence), "".join(digits.split()).lower()))
        for before, epoch, sequence, digits in found
    ]


def entry_for(db: Database, head: Head) -> Entry | None:
    """A hash covers its entry's table and number, so it counts wherever it is, whatever they were given as.

    Raises `InputError` for a hash that was copied with a slip.
    """
    at_its_place = list(_at_place_of(db, head))
    for entry in at_its_place:
        if str(entry.hash).startswith(head.hash):
            return entry
    for entry in at_its_place:
        likeness = SequenceMatcher(None, head.hash, str(entry.hash)[: len(head.hash)]).ratio()
        if likeness >= _SLIP_LIKENESS and entry.is_intact:
            raise InputError(
                phrase(
                    "{head} differs by a digit or two from {other_head} of table {table_id}: compare it with "
                    "the copy that you kept",
                    head=head,
                    other_head=entry.head,
                    table_id=entry.table_id,
                )
            )
    return entry_hashed(db, head.hash)


def why_missing(db: Database, kept: KeptHead) -> tuple[str | None, str]:
    """The table that it is about, and what follows from a head that no table has."""
    tables = {str(table).casefold(): str(table) for table in table_ids(db)}
    if kept.table and kept.table.casefold() not in tables:
        return kept.table, phrase(
            "the head {head} is not in this journal, which has no table {table}: check the name, and "
            "the file",
            head=kept.head,
            table=kept.table,
        )
    missing = phrase("the head {head} is not in this journal: it was cut short or rewritten", head=kept.head)
    return kept.table and tables[kept.table.casefold()], missing


def _at_place_of(db: Database, head: Head) -> Iterator[Entry]:
    return filter(None, (entry_at(db, table, head.epoch, head.sequence) for table in table_ids(db)))


def _table_in(before: str) -> str | None:
    """As in "T1:" or "Head of table T1: "."""
    label = _TABLE.search(before.rpartition("\n")[2])
    name = label and (label[1] or label[2])
    return name if name and name.lower() != "head" else None


def _not_a_head(text: str) -> str:
    pasted = text.strip()[:100]
    return phrase(
        "{pasted} is not a head: copy the line Journal head from a closing report, with at least "
        "the first 16 digits of its hash",
        pasted=repr(pasted),
    )
