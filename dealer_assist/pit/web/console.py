"""What the routes share, and who may use them."""

import uuid
from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.queries import QueryPool
from dealer_assist.pit.source import Pit
from dealer_assist.pit.web.board import Board
from dealer_assist.pit.web.proof import Prover
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person, Role
from dealer_assist.table.refusals import Forbidden
from dealer_assist.wording.language import Voice, voice

_Result = TypeVar("_Result")


class Console:
    def __init__(self, pit: Pit) -> None:
        self.pit = pit
        self._queries = QueryPool()
        self._boards: dict[Voice, Board] = {}
        self.prover = Prover(pit.journal, self._queries)

    @property
    def board(self) -> Board:
        """That of the present voice, since it keeps what it has worded."""
        return self._boards.get(voice()) or self._boards.setdefault(voice(), Board(self.pit))

    def refresh(self) -> None:
        for board in tuple(self._boards.values()):
            board.refresh()

    def query(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """`function(journal, *arguments)`, in a worker."""
        return self._queries.run(function, self.pit.journal, *arguments)

    def frame_for(self, person: Person) -> Frame:
        if person.role == "dealer":
            raise Forbidden("console_not_for_dealers")
        return Frame(person, self.pit.writable)

    def command(self, table_id: str, command: c.Command, author: Person, id: str | None) -> None:
        self.pit.command(table_id, command, author, id or uuid.uuid4().hex)
        self.refresh()


def require_role(frame: Frame, role: Role) -> Frame:
    """For whatever writes."""
    if not frame.writable:
        raise Forbidden("read_only")
    if not frame.viewer.at_least(role):
        raise Forbidden("role_only", role=role)
    return frame


async def _console(request: Request) -> Console:
    console: Console = request.app.state.console
    return console


TheConsole = Annotated[Console, Depends(_console)]
