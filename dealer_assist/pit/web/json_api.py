"""The console for programs. It is mounted at /pit."""

from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Response
from pydantic import ConfigDict, Field

from dealer_assist import api
from dealer_assist.analysis.review import Review
from dealer_assist.audit.plain_rows import ROW_KINDS, RowKind, RowPage
from dealer_assist.audit.prize_slips import PrizeSlip
from dealer_assist.audit.report_model import Report, ReportName, Scope
from dealer_assist.audit.story import Resettlement, Story
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import MAX_PAGE, Choices, RoundPage
from dealer_assist.pit.pages import documents
from dealer_assist.pit.pages.proof import Proof
from dealer_assist.pit.pages.rendering import Frame
from dealer_assist.pit.pages.report_periods import Choice
from dealer_assist.pit.web.board import LiveTable
from dealer_assist.pit.web.console import Console, TheConsole, require_role
from dealer_assist.pit.web.errors import answer_programs
from dealer_assist.pit.web.report_routes import download
from dealer_assist.pit.web.warnings import warning_for
from dealer_assist.registries.http import callers, staff_routes
from dealer_assist.table.rows import ConsoleCommand


class Search(RoundFilter):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns about query models that are built late.

    before: Annotated[str | None, Field(description="The `older` of the page before.")] = None
    limit: Annotated[int, Field(ge=1, le=MAX_PAGE)] = 25


class Days(Scope):
    model_config = Search.model_config


class SortedDays(Days):
    sort: Annotated[str, Field(description="A column's key, after a minus sign to descend.")] = ""


class Order(api.Message):
    id: Annotated[str, Field(pattern=r"^[!-~]{1,64}$", description="Made by the caller. An id acts once.")]
    command: ConsoleCommand


class ChipChange(api.Message):
    uids: Annotated[tuple[str, ...], Field(min_length=1, max_length=1000)]
    blocked: bool
    reason: str


class ProofRequest(api.Message):
    heads: Annotated[tuple[str, ...], Field(description="Each as [table:]epoch:sequence:hash.")] = ()
    keys: Annotated[tuple[str, ...], Field(description="Fingerprints, as on a closing report.")] = ()


async def _reader(caller: callers.Caller, console: TheConsole) -> Frame:
    return console.frame_for(caller)


_Reader = Annotated[Frame, Depends(_reader)]


async def _supervisor(frame: _Reader) -> Frame:
    return require_role(frame, "supervisor")


_Supervisor = Annotated[Frame, Depends(_supervisor)]


async def _scope(days: Annotated[Days, Query()]) -> Scope:
    return Scope(**dict(days))


_Scope = Annotated[Scope, Depends(_scope)]
_router = APIRouter(prefix="/api", dependencies=[Depends(_reader)])


def json_app(console: Console) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet, so only the schema is served.
    app = FastAPI(
        title="Dealer Assist pit",
        description="Amounts in answers are in hundredths, and times in milliseconds since 1970. "
        "Amounts in a search are in currency units.",
        version=version("dealer-assist"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": api.Refused}, 503: {"model": api.Refused}},
    )
    app.state.console, app.state.staff, app.state.door = console, console.pit.staff, "console"
    answer_programs(app)
    app.include_router(callers.router)
    app.include_router(_router)
    app.include_router(staff_routes.router, dependencies=[Depends(_supervisor)])
    return app


def _json(document: str) -> Response:
    return Response(document, media_type="application/json")


@_router.get("/tables", tags=["live"])
def tables(console: TheConsole) -> list[LiveTable]:
    """Each table as it is now, those in trouble first."""
    return console.board.tables()


@_router.post("/tables/{table}/commands", status_code=204, tags=["live"])
def command(frame: _Supervisor, console: TheConsole, table: str, order: Order) -> None:
    """A command that needs a second signature becomes a request, which waits in the table's `asks`."""
    console.command(table, order.command, frame.viewer, order.id)


@_router.post("/chips", tags=["live"])
def set_blocked(frame: _Supervisor, console: TheConsole, change: ChipChange) -> int:
    """Block or unblock chips. Says how many changed."""
    chips = console.pit.chips
    return (chips.block if change.blocked else chips.unblock)(change.uids, change.reason, frame.viewer)


@_router.get("/choices", response_model=Choices, tags=["rounds"])
def choices(console: TheConsole) -> Response:
    """The tables, games, dealers and days that have rounds."""
    return _json(console.query(documents.choices))


@_router.get("/rounds", response_model=RoundPage, tags=["rounds"])
def find_rounds(console: TheConsole, search: Annotated[Search, Query()]) -> Response:
    """Ended rounds, newest first. All that is given must hold."""
    wanted = RoundFilter.model_validate(search.model_dump(exclude={"before", "limit"}, exclude_defaults=True))
    return _json(console.query(documents.rounds, wanted, search.before, search.limit))


@_router.get("/rounds/{table}/{number}", response_model=Story, tags=["rounds"])
def story(console: TheConsole, table: str, number: int, epoch: int | None = None) -> Response:
    """Every entry of an ended round, with the rules that it was played under."""
    return _json(console.query(documents.story, table, number, epoch))


@_router.get("/rounds/{table}/{number}/settlement", response_model=Resettlement, tags=["rounds"])
def settle_again(console: TheConsole, table: str, number: int, epoch: int | None = None) -> Response:
    """The round settled again from its raw events."""
    return _json(console.query(documents.settlement, table, number, epoch))


@_router.get("/rounds/{table}/{number}/slips", response_model=list[PrizeSlip], tags=["rounds"])
def prize_slips(console: TheConsole, table: str, number: int, epoch: int | None = None) -> Response:
    """Each slip that the round has had for a prize from the meter. Only the state `payable` is paid."""
    return _json(console.query(documents.prize_slips, table, number, epoch))


@_router.get("/rounds/{table}/{number}/decisions", response_model=Review, tags=["rounds"])
def decisions(console: TheConsole, table: str, number: int, epoch: int | None = None) -> Response:
    """Each decision beside the best one. Ask again while the status is `computing`."""
    return _json(console.query(documents.decisions, table, number, epoch))


@_router.get("/reports/{name}", response_model=Report, tags=["reports"])
def report(console: TheConsole, name: ReportName, days: Annotated[SortedDays, Query()]) -> Response:
    """A list is cut to its first rows, which are the newest unless it is sorted. The exports are whole."""
    scope = Scope(**days.model_dump(exclude={"sort"}))
    return _json(console.query(documents.report, name, scope, days.sort, warning_for(console, scope.table)))


@_router.get("/reports/{name}/csv", response_class=Response, tags=["reports"])
def report_csv(console: TheConsole, name: ReportName, scope: _Scope) -> Response:
    return download(console, name, Choice(scope=scope), "csv")


@_router.get("/reports/{name}/xlsx", response_class=Response, tags=["reports"])
def report_workbook(console: TheConsole, name: ReportName, scope: _Scope) -> Response:
    return download(console, name, Choice(scope=scope), "xlsx")


@_router.get("/rows", response_model=RowPage, tags=["reports"])
def rows(
    console: TheConsole,
    cursor: Annotated[str, Query(description="That of the answer before. Without it, all rows come.")] = "",
    kind: Annotated[tuple[RowKind, ...], Query()] = ROW_KINDS,
    limit: Annotated[
        int, Query(ge=1, le=2000, description="A few more can come, if one entry changed them.")
    ] = 500,
) -> Response:
    """Plain rows for a management system. Here amounts are in currency units, as text.

    A row that has changed comes again, under the same `id`.
    """
    return _json(console.query(documents.rows, cursor, kind, limit))


@_router.post("/proof", status_code=202, tags=["proof"])
def start_proof(frame: _Reader, console: TheConsole, request: ProofRequest) -> Proof:
    """Start the check that `dealer-assist verify` makes."""
    return console.prover.start((*request.heads, *request.keys), frame.viewer)


@_router.get("/proof", tags=["proof"])
async def proof(console: TheConsole) -> Proof:
    """The check that is running, or the last one."""
    return console.prover.latest
