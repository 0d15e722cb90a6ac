"""The face-down cards of the round in play, as the file holds them for a restart."""

from collections.abc import Iterator

from sqlite_utils import Database

from dealer_assist.journal.keys import Key
from dealer_assist.table.format.sealing import Sealed, Vault

_NO_CARD = "??"  # As long as a card, so that a box's size tells nothing.


def load_vault(db: Database, table_id: str, key: Key | None) -> dict[str, Sealed]:
    """Keyed by what they hash to, so that a card altered in the file is simply not found."""
    clear = db.execute("SELECT card, salt FROM sealed WHERE table_id = ?", (table_id,))
    cards = [Sealed(card=card, salt=salt) for card, salt in clear]
    if key:
        cards += _decrypted(db, table_id, key)
    return {sealed.commitment: sealed for sealed in cards}


def add_to_vault(db: Database, table_id: str, key: Key, cards: Vault) -> None:
    for commitment, sealed in cards.items():
        box = key.encrypt(f"{sealed.card or _NO_CARD}:{sealed.salt}".encode())
        db.execute("INSERT OR REPLACE INTO vault VALUES (?, ?, ?)", (commitment, table_id, box))


def empty_vault(db: Database, table_id: str) -> None:
    db.execute("DELETE FROM vault WHERE table_id = ?", (table_id,))


def erase_clear_cards(db: Database, table_id: str) -> None:
    """Those of an earlier release. They stay in the write-ahead log until that is truncated."""
    others = db.execute("SELECT * FROM sealed WHERE table_id != ?", (table_id,)).fetchall()
    db.execute("PRAGMA secure_delete = ON")
    # All rows at once, which wipes whole pages, and with them the stale copies that a page split leaves.
    db.execute("DELETE FROM sealed")
    db.conn.executemany("INSERT INTO sealed VALUES (?, ?, ?, ?)", others)


def _decrypted(db: Database, table_id: str, key: Key) -> Iterator[Sealed]:
    for (box,) in db.execute("SELECT box FROM vault WHERE table_id = ?", (table_id,)):
        if clear := key.decrypt(box):
            card, _, salt = clear.decode().partition(":")
            yield Sealed(card=None if card == _NO_CARD else card, salt=salt)
