"""The schema against the migrations, and the registries against the entries."""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.registry_check import registry_differences
from dealer_assist.journal.schema_check import schema_differences
from dealer_assist.wording.differences import difference_text


def schema_faults(db: Database) -> Iterator[str]:
    return map(difference_text, schema_differences(db))


def registry_faults(db: Database) -> Iterator[str]:
    return map(difference_text, registry_differences(db))
