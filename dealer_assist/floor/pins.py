"""The floor holds each table to the key that it has seen there. The entries are kept either way."""

from collections.abc import Sequence

from sqlite_utils import Database

from dealer_assist.audit.signatures import Signatures
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.signatures import last_key_before
from dealer_assist.table.format.causes import BadSignature, NewKey
from dealer_assist.table.format.records import Alert


def key_alerts(db: Database, added: Sequence[Entry]) -> list[Alert]:
    """For one table's entries that have just come. A message holds whole steps."""
    if not added:
        return []
    table, signatures = added[0].table_id, Signatures(db, last_key_before(db, added[0]))
    faults = [fault for fault in signatures.faults(added) if fault.kind == "signature"]
    changes = (NewKey(table=table, old=use.replaces, new=use.key) for use in signatures.uses if use.replaces)
    alerts = [Alert(kind="new_key", cause=change) for change in changes]
    return alerts + [Alert(kind="floor", cause=BadSignature(table=table))] * bool(faults)
