"""The search for rounds."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from sqlite_utils import Database

from dealer_assist import api
from dealer_assist.core.errors import InputError
from dealer_assist.games.layout import places_of
from dealer_assist.games.results import SeatResult
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import RoundSummary, choices, find_rounds, latest_record
from dealer_assist.journal.search.tags import chip_tag, hands_of
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render, url
from dealer_assist.pit.typed.faults import label
from dealer_assist.pit.typed.search import TypedSearch
from dealer_assist.pit.typed.times import comes_twice
from dealer_assist.poker import Hand, HandKind
from dealer_assist.registries.chips import parse_uid
from dealer_assist.view.cards import card_views
from dealer_assist.wording.formats import moment, sentence
from dealer_assist.wording.hands import hand_name, line_name
from dealer_assist.wording.language import N_, say

# By what the search reads: each in full, and on its button.
_PERIODS = {
    "last 15 minutes": (N_("Last 15 minutes"), N_("15 minutes")),
    "last hour": (N_("Last hour"), N_("hour")),
    "last 4 hours": (N_("Last 4 hours"), N_("4 hours")),
    "last 24 hours": (N_("Last 24 hours"), N_("24 hours")),
}
_LABELS = {"amount": N_("Amount bet or paid")}


class SoughtSeat(NamedTuple):
    seat: int
    cards: tuple[api.CardView, ...]
    hand: str
    bet: int
    paid: int
    net: int
    pending: bool  # A prize from the meter is still to come.


class Found(NamedTuple):
    round: RoundSummary
    zone: tzinfo
    zone_name: str  # Only where the time alone would mislead.
    seats: list[SoughtSeat]


def page(journal: Path, frame: Frame, query: list[tuple[str, str]]) -> tuple[str, bool]:
    """The page, and whether the search was understood. If not, the form comes back as it was typed."""
    typed: dict[str, Any] = {name: value.strip() for name, value in query if value.strip()}
    typed["flag"] = [value for name, value in query if name == "flag" and value]
    before = typed.pop("before", None)
    if period := typed.pop("period", None):
        typed["since"] = period
        typed = {name: typed[name] for name in typed if name not in ("until", "first_day", "last_day")}
    with open_for_reading(journal) as db:
        directory = Directory(db)
        gaming_day = directory.gaming_day(typed.get("table"))
        search = TypedSearch(typed, gaming_day, datetime.now(UTC), _last_dealt(db, typed.get("table")))
        wanted, faults, zone = search.wanted, search.faults, gaming_day.zone
        rows, older = [], None
        if wanted:
            found = find_rounds(db, wanted, before)
            rows = [_found(db, each, wanted, directory.zone(each.table), zone) for each in found.rounds]
            # As it was understood, so that "last hour" stands still while the pages are turned.
            older = found.older and url("/find", **wanted.query(), before=found.older)
            if wanted.chip and not rows:
                faults |= _uid_fault(wanted.chip)
        html = render(
            "find.html",
            frame,
            typed=_shown(typed, search, zone),
            label=_label,
            faults=[
                say("{field}: {fault}", field=_label(name), fault=words) for name, words in faults.items()
            ],
            faulty=faults,
            wanted=wanted,
            span=wanted and _span(wanted, zone),
            rows=rows,
            by_seat=wanted and _is_by_seat(wanted),
            newest=url("/find", **wanted.query()) if wanted and before else None,
            older=older,
            choices=choices(db),
            hands=[(kind.value, sentence(line_name(kind))) for kind in HandKind],
            periods=_PERIODS,
            directory=directory,
            zone=zone,
        )
    return html, not faults


def _label(field: str) -> str:
    return say(_LABELS[field]) if field in _LABELS else label(field)


def _last_dealt(db: Database, table: str | None) -> datetime | None:
    newest = find_rounds(db, RoundFilter(table=table and table[:100]), limit=1).rounds
    return datetime.fromtimestamp(newest[0].ended_ms / 1000, UTC) if newest else None


def _uid_fault(chip: str) -> dict[str, str]:
    """Asked only after a miss, since an alert can name a tag that is no chip."""
    try:
        parse_uid(chip_tag(chip).partition(":")[2])
    except InputError as error:
        return {"chip": str(error)}
    return {}


def _shown(typed: dict[str, Any], search: TypedSearch, zone: tzinfo) -> dict[str, Any]:
    """People's words stay. What a link wrote for the program is put as the console writes it."""
    shown = typed | {
        name: str(search.values[name]) for name in ("first_day", "last_day") if name in search.values
    }
    for name in ("since", "until"):
        with suppress(KeyError, ValueError):
            if datetime.fromisoformat(typed[name]).tzinfo:
                shown[name] = _written(search.values[name], zone)
    if search.wanted and search.wanted.or_net and "or_net" in typed and "amount" in typed:
        shown["amount"] = f"+{typed['amount'].lstrip('+')}"
    return shown


def _written(at: datetime, zone: tzinfo) -> str:
    local = at.astimezone(zone)
    return moment(int(at.timestamp() * 1000), zone) + f" {local.tzname()}" * comes_twice(local)


def _span(wanted: RoundFilter, zone: tzinfo) -> str:
    """How the times were understood."""
    since, until = (at and _written(at, zone) for at in (wanted.since, wanted.until))
    if since and until:
        return say("from {since} until {until}", since=since, until=until)
    return say("from {since}", since=since) if since else say("until {until}", until=until) if until else ""


def _found(db: Database, summary: RoundSummary, wanted: RoundFilter, zone: tzinfo, usual: tzinfo) -> Found:
    ended = datetime.fromtimestamp(summary.ended_ms // 1000, zone)
    misleads = comes_twice(ended) or ended.utcoffset() != ended.astimezone(usual).utcoffset()
    seats = []
    if _is_by_seat(wanted):
        with suppress(StorageError):  # The round's own page says that it is damaged.
            seats = _sought_seats(db, summary, wanted)
    return Found(summary, zone, f"{ended:%Z}" if misleads else "", seats)


def _is_by_seat(wanted: RoundFilter) -> bool:
    return bool(wanted.seat or wanted.player or wanted.hand or "jackpot" in wanted.flag)


def _sought_seats(db: Database, summary: RoundSummary, wanted: RoundFilter) -> list[SoughtSeat]:
    """The seat that was asked for, or the player's, or else those that have the hand, or else the jackpot."""
    record, seats = latest_record(db, summary), []
    results = {seat.seat: seat for seat in record.result.seats} if record.result else {}
    for dealt in record.deal.seats:
        result = results.get(dealt.seat)
        hand = result and _hand_of(result, wanted)
        fits = hand and hand.kind == wanted.hand if wanted.hand else result and result.jackpot
        rated = record.players.get(dealt.seat)
        is_theirs = rated and rated.player == wanted.player and wanted.sitting in (None, rated.sitting)
        if dealt.seat == wanted.seat or (not wanted.seat and (is_theirs if wanted.player else fits)):
            places = places_of(f"seat{dealt.seat}", len(dealt.cards))
            seats.append(
                SoughtSeat(
                    dealt.seat,
                    card_views(places, record.deal.by_place),
                    sentence(hand_name(hand)) if hand else say("Folded") if result else say("Bets returned"),
                    sum(dealt.bets.values()),
                    result.whole_payout if result else 0,
                    result.gain if result else 0,
                    bool(result and result.jackpot and result.jackpot.from_meter is None),
                )
            )
    return seats


def _hand_of(seat: SeatResult, wanted: RoundFilter) -> Hand | None:
    return next((hand for hand in hands_of(seat) if hand.kind == wanted.hand), seat.hand)
