"""The entry that ends the step of a round's end or a closing. By its `previous` it signs all before it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from nacl.exceptions import BadSignatureError
from nacl.signing import VerifyKey
from sqlite_utils import Database

from dealer_assist.journal.entries import Entry, select_entries
from dealer_assist.journal.epochs import lineage
from dealer_assist.journal.reading import event_in
from dealer_assist.table.format.events import HeadSigned, RoundEnded, TableClosed
from dealer_assist.table.format.records import ClosingReport

SIGNED_KINDS = (RoundEnded.KIND, TableClosed.KIND)
_SIGNATURES = f"WHERE table_id = ? AND kind = '{HeadSigned.KIND}'"


def message_for(entry: Entry, key: str) -> bytes:
    """Every column of the signature's own entry, with the public key in place of its body."""
    return f"dealer-assist head {entry._replace(body=key).digest()}".encode()


def is_genuine(entry: Entry, event: HeadSigned) -> bool:
    if event.closing in ("", f"{entry.epoch}:{entry.sequence - 1}:{entry.previous}"):
        with suppress(BadSignatureError, ValueError):
            key = VerifyKey(bytes.fromhex(event.key))
            key.verify(message_for(entry, event.key), bytes.fromhex(event.signature))
            return True
    return False


def key_at(db: Database, entry: Entry) -> str:
    """The public key of the last signature in this entry's past, or its own. Empty if there is none."""
    return _key_in(last_signatures(db, entry))


def last_signatures(db: Database, entry: Entry) -> Iterator[Entry]:
    """One of each epoch in this entry's past, the newest first."""
    clauses = f"{_SIGNATURES} AND epoch = ? AND sequence <= ? ORDER BY sequence DESC LIMIT 1"
    for place in lineage(db, entry).items():
        yield from select_entries(db, clauses, (entry.table_id, *place))


def last_key_before(db: Database, entry: Entry) -> str:
    """As `key_at`, but of every epoch, those that a restore left behind too."""
    clauses = f"{_SIGNATURES} AND (epoch, sequence) < (?, ?) ORDER BY epoch DESC, sequence DESC LIMIT 1"
    return _key_in(select_entries(db, clauses, entry[:3]))


def signed_report(db: Database, closing: Entry, report: ClosingReport) -> ClosingReport:
    """As it is shown. That of an earlier release has no signature, and stays as it was printed."""
    clauses = f"{_SIGNATURES} AND epoch = ? AND sequence > ? ORDER BY sequence LIMIT 1"
    for found in select_entries(db, clauses, (closing.table_id, closing.epoch, closing.sequence)):
        if isinstance(event := event_in(found), HeadSigned) and event.closing:
            return event.on(report)
    return report


def whole_steps(entries: Sequence[Entry]) -> Sequence[Entry]:
    """Less a last step that is cut off before its signature."""
    for index in range(len(entries) - 1, 0, -1):
        if entries[index].kind in (*SIGNED_KINDS, HeadSigned.KIND):
            return entries[:index] if entries[index].kind in SIGNED_KINDS else entries
    return entries


def _key_in(signatures: Iterable[Entry]) -> str:
    for entry in signatures:
        with suppress(ValueError):  # A damaged one names no key, and must not keep a table from starting.
            return HeadSigned.model_validate_json(entry.body).key
    return ""
