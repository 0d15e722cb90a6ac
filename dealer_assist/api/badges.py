"""A screen that waits for a badge. It learns whose touched the reader, and never a number."""

from typing import Annotated, Literal

from pydantic import Field, SecretStr

from dealer_assist.api import Message

WaitId = Annotated[
    str, Field(pattern=r"^[0-9a-f]{32}$", description="Random, made by the caller, and new for each form.")
]


class BadgeWait(Message):
    """Sent again after each answer, for as long as the form is shown."""

    wait: WaitId
    stamp: Annotated[str, Field(max_length=64, description="Of the last answer: hold on for news.")] = ""


class BadgeNews(Message):
    state: Literal["no_reader", "unavailable", "waiting", "refused", "touched"]
    stamp: str = ""  # New with each touch.
    message: str = ""  # Why it is unavailable, or a card was refused.
    name: str = ""  # Of whoever touched.
    needs_pin: bool = True


class BadgeCredentials(Message):
    wait: WaitId
    secret: Annotated[SecretStr, Field(max_length=256)] | None = None
