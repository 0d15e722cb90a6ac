"""A table's one secret. It lies outside the journal, signs its heads and encrypts its face-down cards."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from nacl.signing import SigningKey

from dealer_assist.journal.copies import flush, give_to_service, put_in_place, rescue_of
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.entries import latest_entries

_SECRET_BYTES, _NONCE_BYTES = 32, 12


class Key:
    def __init__(self, secret: bytes) -> None:
        self._signer = SigningKey(hmac.digest(secret, b"signing", "sha256"))
        self._cipher = ChaCha20Poly1305(hmac.digest(secret, b"cards", "sha256"))
        self.public = bytes(self._signer.verify_key).hex()

    def sign(self, message: bytes) -> str:
        return self._signer.sign(message).signature.hex()

    def encrypt(self, clear: bytes) -> bytes:
        # Random, since a restore uses every number again, and each card is published in the end.
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, clear, None)

    def decrypt(self, box: bytes) -> bytes | None:
        """None for another key's box, or an altered one."""
        with suppress(InvalidTag, ValueError):
            return self._cipher.decrypt(box[:_NONCE_BYTES], box[_NONCE_BYTES:], None)
        return None


class KeyFile:
    """A new key is a draft until the journal has its first signature, so a crash in between is harmless."""

    def __init__(self, journal: Path, table_id: str, folder: Path | None = None) -> None:
        self._journal, self._table_id = journal, table_id
        self.path = (folder or journal.with_suffix(".keys")) / f"{quote(table_id, safe='')}.key"
        self._draft = self.path.with_suffix(".draft")

    def read(self) -> Key | None:
        """None if it is gone or damaged."""
        return self._read(self.path)

    def find(self, public: str) -> Key | None:
        keys = map(self._read, (self.path, self._draft))
        return next((key for key in keys if key and key.public == public), None)

    def draft(self) -> Key:
        secret = secrets.token_bytes(_SECRET_BYTES)
        try:
            with suppress(FileExistsError):
                self.path.parent.mkdir(mode=0o700)
                give_to_service(self.path.parent, self._journal)
            with open(self._draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                print(secret.hex(), file=file)
            give_to_service(self._draft, self._journal)
            for made in (self._draft, self.path.parent, self.path.parent.parent):
                flush(made)
        except OSError as error:
            raise self._unusable(error) from None
        return Key(secret)

    def confirm(self, key: Key) -> None:
        if (drafted := self._read(self._draft)) and drafted.public == key.public:
            try:
                put_in_place(self._draft, self.path)
            except OSError as error:
                raise self._unusable(error) from None

    def require_journal(self) -> None:
        """A key shows that its table has had a journal."""
        # Where there is a rescued file, the store says what to do.
        if self.read() and not (rescue_of(self._journal).exists() or self._has_entries()):
            raise StorageError(
                f"{self._journal}: table {self._table_id} has had a journal, which is missing or empty. "
                "Put it back, or correct `journal` in the config, or run `dealer-assist salvage --from` a "
                "backup or the floor's journal. To give up the old record and begin an empty one, "
                f"delete {self.path}"
            )

    def discard_if_left_over(self) -> None:
        """For a made-up table, whose journal may be deleted at will."""
        if self.read() and not self._has_entries():
            self.path.unlink()

    def _has_entries(self) -> bool:
        if not (self._journal.is_file() and self._journal.stat().st_size):
            return False
        with open_for_reading(self._journal) as db:
            return any(latest_entries(db, self._table_id, 1))

    def _read(self, path: Path) -> Key | None:
        try:
            secret = bytes.fromhex(path.read_text(encoding="ascii"))
        except (FileNotFoundError, ValueError):
            return None
        except OSError as error:
            raise self._unusable(error) from None
        return Key(secret) if len(secret) == _SECRET_BYTES else None

    def _unusable(self, error: OSError) -> StorageError:
        return StorageError(
            f"{self.path}: the table's key cannot be kept there: {error.strerror}. Give the folder and its "
            "files to the user who runs the service, or name another folder with `keys` in the config"
        )
