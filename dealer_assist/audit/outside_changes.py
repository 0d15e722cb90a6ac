"""The schema against the migrations, and the registries against the entries."""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.audit.faults import Fault
from dealer_assist.journal.registry_check import registry_differences
from dealer_assist.journal.schema_check import schema_differences
from dealer_assist.wording.differences import difference_text
from dealer_assist.wording.phrases import Phrase


def schema_faults(db: Database) -> Iterator[Fault]:
    return (Fault(kind="schema", message=Phrase.of(difference_text, each)) for each in schema_differences(db))


def registry_faults(db: Database) -> Iterator[Fault]:
    return (
        Fault(kind="registry", message=Phrase.of(difference_text, each)) for each in registry_differences(db)
    )
