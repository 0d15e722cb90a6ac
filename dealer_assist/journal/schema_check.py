"""A file's tables, indexes, triggers and views against the migrations that it has had."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from sqlite_utils import Database
from sqlite_utils.db import quote_identifier

from dealer_assist.journal.database import MIGRATIONS
from dealer_assist.table.format.differences import Difference

_Schema = dict[tuple[Any, str], str]  # Each definition, by type and name.

_TYPES = ("trigger", "view", "index", "table")  # In the order in which they can be dropped.
_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|('[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|\w+|\S)""", re.DOTALL)
# SQLite makes these itself, as for ANALYZE, and they hold nothing of the record.
_SQLITES_OWN = (
    "CREATE TABLE sqlite_stat1(tbl,idx,stat)",
    "CREATE TABLE sqlite_stat4(tbl,idx,neq,nlt,ndlt,sample)",
    "CREATE TABLE sqlite_sequence(name,seq)",
)


def schema_differences(db: Database) -> Iterator[Difference]:
    found, (expected, unnoted) = _schema_of(db), _expected_of(db)
    for (type_, name), definition in found.items():
        if (type_, name) not in expected:
            yield Difference(part=type_, name=name, how="planted")
        elif definition != expected[type_, name] and _tokens(definition) != _tokens(expected[type_, name]):
            yield Difference(part=type_, name=name, how="altered")
    for type_, name in expected:
        if (type_, name) not in found:
            yield Difference(part=type_, name=name, how="dropped")
    yield from (Difference(part="migration", name=name, how="dropped") for name in unnoted)


def mend_schema(db: Database) -> None:
    """Inside a transaction, with foreign keys off. An altered table keeps the rows and columns that fit."""
    expected, unnoted = _expected_of(db)
    wrong = [each for each in schema_differences(db) if each.how != "dropped"]
    for each in sorted(wrong, key=lambda each: _TYPES.index(each.part)):
        if (each.part, each.how) == ("table", "altered"):
            _make_anew(db, each.name, expected["table", each.name])
        else:
            db.execute(f"DROP {each.part} IF EXISTS main.{quote_identifier(each.name)}")
    left = _schema_of(db)
    for key, definition in expected.items():
        if key not in left:
            db.execute(definition)
    note = f"""INSERT INTO {MIGRATIONS.migrations_table} (migration_set, name, applied_at)
        VALUES (?, ?, datetime())"""
    db.conn.executemany(note, ((MIGRATIONS.name, name) for name in unnoted))


def _make_anew(db: Database, table: str, definition: str) -> None:
    had = db.table(table).columns_dict
    db.execute(f"CREATE TEMP TABLE old AS SELECT * FROM main.{table}")
    db.execute(f"DROP TABLE main.{table}")
    db.execute(definition)
    if columns := ", ".join(name for name in db.table(table).columns_dict if name in had):
        db.execute(f"INSERT OR IGNORE INTO main.{table} ({columns}) SELECT {columns} FROM temp.old")
    db.execute("DROP TABLE temp.old")


def _schema_of(db: Database) -> _Schema:
    """Without the list of migrations itself, whose spelling is the library's."""
    query = "SELECT lower(type), name, tbl_name, sql FROM main.sqlite_schema WHERE sql != '' ORDER BY rowid"
    return {
        (type_ if type_ in _TYPES else "table", str(name)): str(definition)
        for type_, name, table, definition in db.execute(query)
        if definition not in _SQLITES_OWN
        and not (table == MIGRATIONS.migrations_table and type_ in ("table", "index"))
    }


def _expected_of(db: Database) -> tuple[_Schema, list[str]]:
    """As the newest migration that the file notes leaves it, and the earlier ones that it fails to note."""
    noted = {migration.name for migration in MIGRATIONS.applied(db)}
    schema, names = _schema_after(max(noted, default=""))
    return schema, [name for name in names if name not in noted]


@cache
def _schema_after(newest: str) -> tuple[_Schema, list[str]]:
    with Database(memory=True, execute_plugins=False) as blank:
        migrations = [each for each in MIGRATIONS.pending(blank) if each.name <= newest]
        for migration in migrations:
            migration.fn(blank)
        return _schema_of(blank), [migration.name for migration in migrations]


def _tokens(definition: str) -> list[str]:
    """Comments and layout may differ between releases."""
    return list(filter(None, _TOKEN.findall(definition)))
