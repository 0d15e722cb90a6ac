"""Whether each step that must be signed is, and by which key."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault, fault_at
from dealer_assist.core.model import Model
from dealer_assist.journal.database import StorageError
from dealer_assist.journal.entries import Entry, entry_at, latest_entries, table_ids
from dealer_assist.journal.keys import KeyFile
from dealer_assist.journal.marks import has_collected
from dealer_assist.journal.reading import all_entries
from dealer_assist.journal.signatures import SIGNED_KINDS, is_genuine, key_at
from dealer_assist.table.format.causes import NewKey
from dealer_assist.table.format.events import AlertAcknowledged, AlertRaised, HeadSigned, TableClosed
from dealer_assist.table.format.signing import fingerprint_of
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.phrases import phrase

_KINDS = (*SIGNED_KINDS, HeadSigned.KIND, AlertRaised.KIND, AlertAcknowledged.KIND)


class KeyUse(Model):
    """An unbroken run of one key's signatures."""

    table: str
    key: str  # Its fingerprint.
    first: tuple[int, int]  # Epoch and sequence.
    last: tuple[int, int]
    replaces: str = ""
    signed_for_by: str = ""  # Who acknowledged the alert about that.
    given: bool = False

    def __str__(self) -> str:
        first, last = (":".join(map(str, place)) for place in (self.first, self.last))
        signed = (
            N_("Table {table} is signed up to entry {last} by key {key}, as given.")
            if self.given
            else N_("Table {table} is signed up to entry {last} by key {key}.")
        )
        line = say(signed, table=self.table, last=last, key=self.key)
        if not self.replaces:
            return line
        replaced = (
            N_("It replaced {old} at entry {first}, and {who} signed for that.")
            if self.signed_for_by
            else N_("It replaced {old} at entry {first}, and NOBODY HAS SIGNED for that.")
        )
        return f"{line} {say(replaced, old=self.replaces, first=first, who=self.signed_for_by)}"


class Signatures:
    """One table's entries in their order. Those before its first signature need none."""

    def __init__(self, db: Database, key: str = "") -> None:
        self._db, self._key, self._was_signed = db, key, bool(key)
        self._due: Entry | None = None
        self._runs: list[KeyUse] = []
        self._last = (0, 0)
        self._alerts: dict[int, NewKey] = {}  # Open ones about a key, by id.
        self._announced: dict[str, str] = {}  # Each new key with an alert, and who acknowledged it.
        self._replaced: dict[str, str] = {}  # And the old key that the alert names.

    @property
    def uses(self) -> list[KeyUse]:
        self._end_run()
        return [
            run.model_copy(update={"signed_for_by": self._announced.get(run.key, "")}) for run in self._runs
        ]

    def faults(self, entries: Iterable[Entry]) -> Iterator[Fault]:
        for entry in entries:
            signs = entry.kind == HeadSigned.KIND
            # A later signature must not pass for it: the table signs whatever its journal ends in.
            if self._due and (entry.kind in SIGNED_KINDS or _step_of(entry) != _step_of(self._due)):
                yield from self._unsigned()
            if entry.kind in SIGNED_KINDS:
                self._due = entry if self._was_signed else None
            elif entry.kind in _KINDS:
                with suppress(ValueError, TypeError):  # The replay names an entry that cannot be read.
                    yield from self._signature_faults(entry) if signs else self._note_alert(entry)
        yield from self._unsigned()

    def _unsigned(self) -> Iterator[Fault]:
        if self._due:
            yield fault_at(self._due, "signature", phrase("its signature is missing"))
        self._due = None

    def _signature_faults(self, entry: Entry) -> Iterator[Fault]:
        event, due = entry.event(), self._due
        assert isinstance(event, HeadSigned)
        self._due, self._was_signed = None, True
        if not is_genuine(entry, event) or bool(event.closing) != bool(due and due.kind == TableClosed.KIND):
            yield fault_at(entry, "signature", phrase("its signature does not fit the entries before it"))
            return
        if event.key != self._key:
            old, new = self._key and fingerprint_of(self._key), fingerprint_of(event.key)
            self._end_run()
            self._key, place = event.key, (entry.epoch, entry.sequence)
            replaced = old or self._replaced.get(new, "")
            self._runs.append(
                KeyUse(table=str(entry.table_id), key=new, first=place, last=place, replaces=replaced)
            )
            if old and new not in self._announced and self._changes_key(entry):
                yield fault_at(
                    entry,
                    "key",
                    phrase("the key {new} takes the place of {old} without an alert", new=new, old=old),
                )
        self._last = entry.epoch, entry.sequence

    def _changes_key(self, entry: Entry) -> bool:
        """A restore can lead back to a time before the key, which the table then knows nothing of."""
        before = entry_at(self._db, entry.table_id, entry.epoch, entry.sequence - 1)
        return before is None or key_at(self._db, before) not in ("", self._key)

    def _end_run(self) -> None:
        if self._runs:
            self._runs[-1] = self._runs[-1].model_copy(update={"last": self._last})

    def _note_alert(self, entry: Entry) -> tuple[()]:
        match entry.event():
            case AlertRaised(id=id, alert=alert) if isinstance(alert.cause, NewKey):
                self._alerts[id] = alert.cause
                self._announced[alert.cause.new], self._replaced[alert.cause.new] = "", alert.cause.old
            case AlertRaised(id=id):  # A restore uses ids again.
                self._alerts.pop(id, None)
            case AlertAcknowledged(id=id) if cause := self._alerts.pop(id, None):
                self._announced[cause.new] = str(entry.approver or entry.author)
        return ()


def signature_faults(db: Database, uses: list[KeyUse]) -> Iterator[Fault]:
    """Adds each key that it meets to `uses`."""
    for _, own in groupby(all_entries(db, _KINDS), lambda entry: entry.table_id):
        signatures = Signatures(db)
        yield from signatures.faults(own)
        uses += signatures.uses


def own_key_faults(db: Database, journal: Path, given: Container[str]) -> Iterator[Fault]:
    """A key that lies beside the journal can show a rewrite, but not rule one out: it may be the forger's."""
    for table in table_ids(db):
        file, last = KeyFile(journal, str(table)), next(latest_entries(db, table, 1))
        with suppress(StorageError, TypeError):  # An auditor need not be able to read it.
            if not (own := file.read()):
                continue
            signer = key_at(db, last)
            if not (file.find(signer) or (signer and fingerprint_of(signer) in given)):
                message = phrase(
                    "its own key, {key}, did not sign it last: its signatures were stripped or made anew, or "
                    "it was restored from before that key, or its config now names another folder "
                    "for its key, or the key's file is damaged",
                    key=fingerprint_of(own.public),
                )
                yield Fault(kind="key", message=message, table=str(table))


def key_faults(uses: Sequence[KeyUse], given: Iterable[str]) -> Iterator[Fault]:
    """A key vouches for all before its signatures, earlier keys included, and for nothing after them."""
    known = {use.key for use in uses}
    for key in given:
        if key not in known:
            message = phrase(
                "the key {key} has signed nothing here: its signatures were stripped or made anew", key=key
            )
            for alike in get_close_matches(key, known, 1, 0.9):
                message = phrase(
                    "the key {key} differs by a digit or two from {alike}: compare it with your copy",
                    key=key,
                    alike=alike,
                )
            yield Fault(kind="key", message=message)
    vouched: set[str] = set()
    for use in uses:
        if use.given:
            vouched.add(use.table)
        elif use.table in vouched:
            message = phrase(
                "from here on it is signed by {key}, which was not given. If a closing report that you "
                "trust shows this key, give it too",
                key=use.key,
            )
            yield Fault(
                kind="key", message=message, table=use.table, epoch=use.first[0], sequence=use.first[1]
            )


def stranger_faults(
    db: Database, uses: Sequence[KeyUse], heads: Mapping[str, str], held: Container[str]
) -> Iterator[Fault]:
    """In a table's own file, entries under any id count for its rounds, accounts and chips."""
    vouched = {use.table for use in uses if use.given}
    if vouched and not has_collected(db):
        for table, head in heads.items():
            if table not in vouched and f"{table}:{head}" not in held:
                message = phrase(
                    "no key that was given has signed its entries. If the table once had this id, give its "
                    "key or its last head too"
                )
                yield Fault(kind="key", message=message, table=table)


def _step_of(entry: Entry) -> tuple[int, int]:
    return entry.epoch, entry.at_ms
