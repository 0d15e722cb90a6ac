"""Supervisors keep the players. Only they and managers get names and reasons."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from dealer_assist import api
from dealer_assist.journal.players import Player
from dealer_assist.registries.http.callers import Caller, at_least
from dealer_assist.registries.players import BATCH_PLAYERS, Listed, PlayerRegistry
from dealer_assist.registries.reach import Reach
from dealer_assist.table.format.people import Person
from dealer_assist.table.format.sittings import Bar
from dealer_assist.table.refusals import Forbidden


class RegisteredPlayer(api.Message):
    number: str
    name: str
    bar: Annotated[Bar | None, Field(description="While it is in force.")]
    until: Annotated[date | None, Field(description="The bar's last gaming day.")]
    reason: str
    cards: tuple[str, ...]
    erased: bool


class NewPlayer(api.Message):
    number: str
    name: str = ""
    cards: Annotated[tuple[str, ...], Field(max_length=20)] = ()
    only_these_cards: Annotated[bool, Field(description="Their other cards are taken back.")] = False
    bar: Bar | None = None
    until: date | None = None
    reason: str = ""


class NewPlayers(api.Message):
    players: Annotated[tuple[NewPlayer, ...], Field(max_length=BATCH_PLAYERS)]
    from_list: Annotated[bool, Field(description="Then a name that was erased is not taken.")] = True


class AddedPlayers(api.Message):
    new: int
    changed: int
    erased: int


class PlayerSearch(api.Message):
    words: Annotated[str, Field(max_length=200, description="Parts of a number or a name.")] = ""
    barred: bool = False
    after: Annotated[str, Field(description="The last number of the answer before.")] = ""


class Grounds(api.Message):
    reason: str


class NewBar(Grounds):
    bar: Bar = "barred"
    until: date | None = None


class Erased(api.Message):
    wiped: Annotated[bool, Field(description="Otherwise a reader holds the log, which is wiped later.")]


def _reader(caller: Caller) -> Person:
    """A dealer is not told who is barred."""
    if caller.role == "dealer":
        raise Forbidden("role_only", role="supervisor")
    return caller


_Reader = Annotated[Person, Depends(_reader)]
_Supervisor = Annotated[Person, Depends(at_least("supervisor"))]
_Manager = Annotated[Person, Depends(at_least("manager"))]


def player_routes(registry: PlayerRegistry) -> APIRouter:
    router = APIRouter(prefix="/api/players", tags=["players"])

    @router.post("/find")
    def find(caller: _Reader, search: PlayerSearch) -> list[RegisteredPlayer]:
        """Up to 1,000. It is posted, so that no name stands in an address."""
        return list(map(_shown, registry.find(caller, search.words, search.barred, search.after)))

    @router.get("/reach")
    def reach(caller: _Reader) -> Reach:
        """On a floor, the changes that have yet to arrive somewhere."""
        return registry.reach()

    @router.get("/{number}")
    def player(caller: _Reader, number: str) -> RegisteredPlayer:
        """By their own number or a card's."""
        return _shown(registry.player(number, caller))

    @router.post("")
    def add(caller: _Supervisor, new: NewPlayers) -> AddedPlayers:
        """Adds or changes all of them, or none. It lifts and shortens no bar."""
        counts = registry.add([Listed(**dict(each)) for each in new.players], caller, new.from_list)
        return AddedPlayers(**counts._asdict())

    @router.post("/{number}/bar")
    def bar(caller: _Supervisor, number: str, new: NewBar) -> RegisteredPlayer:
        return _shown(registry.bar(number, new.bar, new.reason, new.until, caller))

    @router.post("/{number}/lift")
    def lift(caller: _Manager, number: str, grounds: Grounds) -> RegisteredPlayer:
        return _shown(registry.lift(number, grounds.reason, caller))

    @router.post("/{number}/erase")
    def erase(caller: _Manager, number: str) -> Erased:
        """The name and the reason. The number keeps its cards and its bar."""
        return Erased(wiped=registry.erase(number, caller))

    return router


def _shown(player: Player) -> RegisteredPlayer:
    return RegisteredPlayer(**player._asdict())
