"""How people name a table's public key."""

import hashlib
from textwrap import wrap


def fingerprint_of(key: str) -> str:
    """
    >>> fingerprint_of("00" * 32)
    '60e0-5bd1-b195-af2f-9411-2fa7'
    """
    return "-".join(wrap(hashlib.sha256(key.encode()).hexdigest()[:24], 4))
