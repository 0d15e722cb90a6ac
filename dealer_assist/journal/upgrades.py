"""Bringing a journal file to this release, which earlier ones then refuse."""

from pathlib import Path

from sqlite_utils import Database

from dealer_assist.files.floor_section import DESK
from dealer_assist.journal.checkpoints import checkpointed_tables, is_orphaned, recover, save_checkpoint
from dealer_assist.journal.database import MIGRATIONS, StorageError
from dealer_assist.journal.entries import table_ids
from dealer_assist.journal.marks import has_collected
from dealer_assist.journal.outside_changes import refuse_differences
from dealer_assist.journal.schema_check import schema_differences


def upgrade(path: Path, db: Database) -> None:
    """All or nothing: a table that this release could not start must stay with the one that can."""
    if not MIGRATIONS.pending(db):
        return
    with db.atomic():
        refuse_differences(path, schema_differences(db))
        MIGRATIONS.apply(db)
        for table_id in own_tables(db):
            try:
                table, head = recover(db, table_id)
            except StorageError as error:
                raise StorageError(
                    f"{error}. So it was not upgraded, and the release that wrote it still opens it. "
                    "`dealer-assist verify` lists the damage"
                ) from None
            if not is_orphaned(db, table_id):
                save_checkpoint(db, table_id, head, table)


def own_tables(db: Database) -> list[str]:
    """Those that go on in this file. What a floor has collected may fork, and is never started from."""
    own = {DESK, *checkpointed_tables(db)}
    return [table_id for table_id in table_ids(db) if table_id in own or not has_collected(db)]
