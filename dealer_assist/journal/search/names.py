"""What people are called."""

from collections import Counter
from functools import cached_property

from sqlite_utils import Database

from dealer_assist.journal.search.rounds import choices, dealer_name


class Names:
    """By their accounts, or else as they last dealt."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def of(self, staff_id: str) -> str:
        """With the id, where two people share the name. The id alone, where no name is known."""
        return self._by_id.get(staff_id, staff_id)

    @cached_property
    def _by_id(self) -> dict[str, str]:
        names = {dealer: dealer_name(self._db, dealer) for dealer in choices(self._db).dealers}
        names |= self._db.execute("SELECT id, name FROM staff").fetchall()
        bearers = Counter(map(_as_read, names.values()))
        return {
            id_: f"{name} ({id_})" if bearers[_as_read(name)] > 1 else name for id_, name in names.items()
        }


def _as_read(name: str) -> str:
    return " ".join(name.casefold().split())
