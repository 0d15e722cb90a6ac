"""A refusal as the dealer reads it."""

import re
from contextlib import contextmanager

import pytest

from dealer_assist.wording.refusals import refusal_text


@contextmanager
def refused(kind, match):
    with pytest.raises(kind) as raised:
        yield raised
    assert re.search(match, refusal_text(raised.value)), refusal_text(raised.value)
