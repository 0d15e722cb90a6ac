"""What tables and the floor tell each other, and on which subjects.

The broker lets a table publish only under its own id, so the subject says who speaks, never the body.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from dealer_assist.api import Message, Refused, Spoken, TableView
from dealer_assist.journal.entries import Entry, Head
from dealer_assist.registries.languages import Choices
from dealer_assist.table.format.people import Role
from dealer_assist.table.format.sittings import Bar
from dealer_assist.table.readings import MeterTold
from dealer_assist.table.rows import ConsoleCommand

JOURNAL_STREAM, REGISTRY_STREAM = "JOURNAL", "REGISTRY"
REGISTRY_SUBJECT = "registry.rows"
ORIGIN_DIGITS = 16
BATCH_ENTRIES, BATCH_BYTES = 100, 200_000  # Well below the broker's 1 MB.
LAGGING_ENTRIES = 100  # About four rounds.
ORDER_LIFE_S = 5.0
MOST_VOICES = 4  # With the longest list of alerts, their views still fit one message.


def journal_subject(table_id: str, origin: str) -> str:
    """`origin` begins the hash of the journal's first entry. It tells apart two tables with one id."""
    return f"journal.{table_id}.{origin}"


def from_table(table_id: str, what: Literal["status", "view", "record"]) -> str:
    return f"table.{table_id}.{what}"


def to_table(table_id: str, what: Literal["receipt", "order", "badge"]) -> str:
    return f"floor.{table_id}.{what}"


def inbox_prefix(caller: str) -> str:
    return f"inbox.{caller}"


def one_message(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The first of them, as many as fit."""
    taken, size = [], 0
    for entry in entries:
        taken.append(entry)
        if (size := size + len(entry.body)) > BATCH_BYTES:
            break
    return tuple(taken)


class Batch(Message):
    """Entries that follow each other. Stored in the stream."""

    entries: Annotated[tuple[Entry, ...], Field(min_length=1)]


class Uptime(Message):
    """A moment on a table's steady clock, which nobody sets and no other machine need agree with."""

    run: str  # New at each start.
    seconds: float

    def later(self, seconds: float) -> "Uptime":
        return Uptime(run=self.run, seconds=self.seconds + seconds)

    def is_past(self, moment: "Uptime") -> bool:
        return self.run != moment.run or self.seconds > moment.seconds


class Seated(Message):
    player: str
    sitting: str
    since_ms: int  # By the table's clock.


class Status(Message):
    """A table's heartbeat."""

    origin: str
    head: Head
    round: int
    chips: tuple[str, ...]  # Locked in bets that are still undecided.
    twin: bool = False  # It has found that another table uses its id.
    # Earlier releases send neither.
    clock: Uptime | None = None
    wall_ms: int | None = None
    registries: Head | None = None  # The last `Rows.through` that it took. An older release does not say.
    claims: tuple[str, ...] | None = None  # The open ones, from a table that shares a meter.
    seated: tuple[Seated, ...] = ()
    languages_digest: str | None = None  # Of the staff's choices that it holds.
    languages: Choices | None = None  # Those that the floor lacked.


class Views(TableView):
    """In plain English, which is all that an earlier collector reads, and an earlier table sends."""

    others: tuple[TableView, ...] = ()  # In the voices that the last receipt asked for.


class Meters(Message):
    """For such a table. Each heartbeat asks again, so none of these needs to arrive."""

    asked: Uptime  # The heartbeat's.
    amounts: dict[str, int] | None  # None while the floor is behind its stream.
    answers: tuple[MeterTold, ...]


class Receipt(Message):
    """The floor's answer to a status."""

    origin: str | None  # Of the journal that the floor knows under this id.
    head: Head  # The last entry that it holds.
    connection: str  # New whenever a resend may get further: the collector has connected, or missed messages.
    position: int  # The last message of the stream that it has taken.
    has_view: bool
    meters: Meters | None = None
    elsewhere: tuple[Seated, ...] = ()  # Of the heartbeat's, those who have since sat down at another table.
    voices: tuple[Spoken, ...] = ()  # In which the console is being read.
    languages: Choices | None = None  # All that staff have chosen, if the table holds others.


class Order(Message):
    """From the floor's console. The table looks the author up itself."""

    id: str | None
    origin: str
    author: str
    command: ConsoleCommand
    expires: Uptime | None = None  # After that the table only says whether it has carried it out.


class Answer(Message):
    refused: Refused | None = None


class Wanted(Message):
    """From a computer that takes a table over."""

    after: Head = Head()
    forks: bool = False  # Instead of the journal: what was set aside, in the order of the hashes.


class Handed(Message):
    first: str | None  # The hash of the table's first entry.
    online: bool  # Its old computer still is.
    entries: tuple[Entry, ...]  # None after the last.


class StaffRow(Message):
    id: str
    name: str
    role: Role
    secret_hash: str
    active: bool
    changed_ms: int

    @property
    def blocked(self) -> bool:
        return not self.active

    @property
    def reason(self) -> str:
        return ""


class ChipRow(Message):
    uid: str
    value: Annotated[int, Field(gt=0)]
    blocked: bool
    reason: str
    changed_ms: int


class PlayerRow(Message):
    """Never with a name or a reason: the stream forgets nothing, and every table can read it."""

    number: str
    card_of: str
    bar: Literal[Bar, "lifted", ""]
    until: str
    erased: bool
    changed_ms: int

    @property
    def blocked(self) -> bool:
        """No table of a floor bars a player, so the floor has no such bar to take over."""
        return False

    @property
    def reason(self) -> str:
        return ""


class BadgeRow(Message):
    id: str
    holder: str
    secret_hash: str
    blocked: bool
    reason: str
    changed_ms: int


class BadgeWanted(Message):
    """From the floor's console: the next card at the table's reader is to be enrolled."""

    origin: str
    salt: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]


class BadgeRead(Answer):
    secret_hash: Annotated[str, Field(pattern=r"^([0-9a-f]{32}\$[0-9a-f]{64})?$")] = ""


class Rows(Message):
    """The registries as they now stand. Stored in the stream; a later row replaces an earlier one."""

    staff: tuple[StaffRow, ...]
    chips: tuple[ChipRow, ...]
    badges: tuple[BadgeRow, ...] = ()  # An older table passes over them.
    players: tuple[PlayerRow, ...] = ()
    added: tuple[str, ...] = ()  # Accounts that are new at the floor, and so lift no table's disable.
    as_of_ms: int = 0  # When they were read. An older collector does not say.
    through: Head | None = None  # With these, all changes up to this entry of the floor's have been sent.
