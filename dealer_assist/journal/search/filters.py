"""What rounds can be asked for, and the SQL that finds them in a journal of any size."""

from collections.abc import Iterator
from datetime import date
from typing import Annotated, Any, NamedTuple

from pydantic import AwareDatetime, Field
from sqlite_utils import Database

from dealer_assist.core.model import Model, added
from dealer_assist.core.money import WrittenAmount
from dealer_assist.journal.search.tags import EVERY_ROUND, SearchFlag, chip_tag, payout_tags, tag
from dealer_assist.poker import HandKind

_PROBE_ROUNDS = 50
_END_OF_TIME_MS = 2**62
_OF_A_SEAT = ("player", "sitting", "hand", "amount")

_Text = Annotated[str, Field(max_length=100)]


class RoundFilter(Model):
    """All that is given must hold. With `seat`, the hand, amounts and chip must be that seat's."""

    since: AwareDatetime | None = None  # When the round ended.
    until: AwareDatetime | None = None
    first_day: date | None = None  # Gaming days, both included.
    last_day: date | None = None
    table: _Text | None = None
    round: Annotated[int, Field(ge=1, le=10**15)] | None = None
    shift: Annotated[int, Field(ge=0, le=10**15)] | None = None
    dealer: _Text | None = None  # A staff id.
    player: _Text | None = added(None)  # With one, the hand, amount and chip are those of their seat.
    sitting: _Text | None = added(None)  # One of a kind at its table.
    game: _Text | None = None
    currency: _Text | None = None
    bet: _Text | None = None
    seat: Annotated[int, Field(ge=1, le=7)] | None = None
    hand: HandKind | None = None  # A seat's, or the one on which it won a bet with a meter.
    amount: WrittenAmount | None = None  # Exactly a bet's stake, its winnings, or a seat's payout.
    or_net: bool = added(False)  # Or else `amount` is what a seat, or the house, won or lost in all.
    min_payout: WrittenAmount | None = None
    chip: _Text | None = None
    flag: Annotated[tuple[SearchFlag, ...], Field(max_length=16)] = ()

    def query(self) -> dict[str, Any]:
        """For a URL, with `urlencode(..., doseq=True)`. Validating it gives this filter again."""
        return self.model_dump(mode="json", exclude_defaults=True)


class Matching(NamedTuple):
    """SQL for the rounds `r` that pass a filter: `FROM {source} WHERE {condition}`."""

    source: str
    condition: str
    parameters: dict[str, object]


_CONDITIONS = {
    "first_day": "r.day >= :first_day",
    "last_day": "r.day <= :last_day",
    "currency": "r.currency = :currency",
    "min_payout": "r.largest_payout >= :min_payout",
    "bet": "EXISTS (SELECT 1 FROM round_bets WHERE round_id = r.id AND bet = :bet)",
}


def _of_bet(field: str) -> str:
    """A field that was added later is stored only where it is not zero."""
    return f"coalesce(json_extract(bet.value, '$.{field}'), 0)"


def _over_bets(amount: str) -> str:
    """The seat's sum, after the cap."""
    bets = "json_each(seat.value, '$.bets') bet"
    return f"((SELECT sum({amount}) FROM {bets}) - json_extract(seat.value, '$.cap_deduction'))"


def _some_seat(condition: str) -> str:
    """The one that is asked for, or else any."""
    return f"""EXISTS (SELECT 1 FROM journal j, json_each(j.body, '$.record.result.seats') seat
        WHERE j.id = r.record_id AND (:seat IS NULL OR json_extract(seat.value, '$.seat') = :seat)
        AND {condition})"""


_SEATS_WITH = "(SELECT seats FROM round_tags WHERE (tag, ended_ms, round_id) = ({}, t.ended_ms, t.round_id))"
_NET = _of_bet("net")
_GAIN = f"{_NET} + {_of_bet('from_meter')}"
_TAKEN = f"{_of_bet('stake')} * ({_of_bet('collected')} OR {_of_bet('action')} = 'take')"
_SEAT_WAS_PAID = _some_seat(f":min_payout <= {_over_bets(f'{_GAIN} + {_TAKEN}')}")

# No tag holds a net, so the round's sums go first: they spare the reading of most records.
_AMOUNT_OR_NET = f"""(EXISTS (SELECT 1 FROM round_tags WHERE (tag, ended_ms, round_id) =
        (:amount_tag, t.ended_ms, t.round_id) AND seats & :seat_bit = :seat_bit)
    OR (:seat IS NULL AND abs(r.win) = :amount)
    OR (:amount <= max(r.wagered, r.largest_payout)
        AND {_some_seat(f":amount IN (abs({_over_bets(_NET)}), abs({_over_bets(_GAIN)}))")}))"""


def matching(db: Database, wanted: RoundFilter, until_ms: int = _END_OF_TIME_MS) -> Matching:
    """It walks the rarest tag `t` within the times that the filter allows, and looks the others up."""
    since_ms, latest_ms = _times(db, wanted)
    parameters: dict[str, object] = {"since": since_ms, "until": min(until_ms, latest_ms)}
    tags = dict(_tags(wanted)) or {EVERY_ROUND: 0}
    rarest = (
        min(tags, key=lambda name: _frequency(db, name, parameters)) if len(tags) > 1 else next(iter(tags))
    )
    conditions = ["t.tag = :tag", "t.ended_ms BETWEEN :since AND :until", "t.seats & :seats = :seats"]
    parameters |= {"tag": rarest, "seats": tags.pop(rarest)}
    for n, (name, seats) in enumerate(tags.items()):
        parameters |= {f"tag{n}": name, f"seats{n}": seats}
        conditions.append(
            f"""EXISTS (SELECT 1 FROM round_tags WHERE (tag, ended_ms, round_id) =
            (:tag{n}, t.ended_ms, t.round_id) AND seats & :seats{n} = :seats{n})"""
        )
    if wanted.player is not None and (theirs := _of_the_seat(wanted)):
        parameters |= {f"own{n}": name for n, name in enumerate(theirs)}
        conditions.append(" & ".join(_SEATS_WITH.format(f":own{n}") for n in range(len(theirs))))
    for name, condition in _CONDITIONS.items():
        if (value := getattr(wanted, name)) is not None:
            conditions.append(condition)
            parameters[name] = value.isoformat() if isinstance(value, date) else value
    if wanted.seat and wanted.min_payout:
        conditions.append(_SEAT_WAS_PAID)
    if wanted.or_net and wanted.amount is not None:
        conditions.append(_AMOUNT_OR_NET)
        parameters |= {"amount": wanted.amount, "amount_tag": tag("amount", wanted.amount)}
    parameters |= {"seat": wanted.seat, "seat_bit": _seat_bit(wanted)}
    return Matching(
        "round_tags t CROSS JOIN rounds r ON r.id = t.round_id", " AND ".join(conditions), parameters
    )


def _tags(wanted: RoundFilter) -> Iterator[tuple[str, int]]:
    """Each with the seat bits that it must have."""
    seat = _seat_bit(wanted)
    for name in ("table", "round", "shift", "dealer", "game", "player", "sitting", "seat", "hand", "amount"):
        if (value := getattr(wanted, name)) is not None and not (name == "amount" and wanted.or_net):
            yield tag(name, value), seat if name in _OF_A_SEAT else 0
    yield from ((tag("flag", flag), 0) for flag in wanted.flag)
    yield from ((name, seat) for name in payout_tags(wanted.min_payout or 0)[-1:])
    if wanted.chip is not None:
        yield chip_tag(wanted.chip), seat


def _of_the_seat(wanted: RoundFilter) -> list[str]:
    """The tags that one seat must have, if that is more than its player's."""
    any_seat = wanted.model_copy(update={"seat": 1})
    names = [name for name, seats in _tags(any_seat) if seats]
    return names if len(names) > 1 else []


def _seat_bit(wanted: RoundFilter) -> int:
    return 1 << wanted.seat if wanted.seat else 0


def _times(db: Database, wanted: RoundFilter) -> tuple[int, int]:
    since_ms = round(wanted.since.timestamp() * 1000) if wanted.since else -_END_OF_TIME_MS
    until_ms = round(wanted.until.timestamp() * 1000) if wanted.until else _END_OF_TIME_MS
    if not (wanted.first_day or wanted.last_day):
        return since_ms, until_ms
    query = "SELECT coalesce(min(first_ms), 1), coalesce(max(last_ms), 0) FROM days WHERE day BETWEEN ? AND ?"
    days = str(wanted.first_day or date.min), str(wanted.last_day or date.max)
    first_ms, last_ms = db.execute(query, days).fetchone()
    return max(since_ms, first_ms), min(until_ms, last_ms)


def _frequency(db: Database, name: str, times: dict[str, object]) -> tuple[int, int]:
    """Less for a rarer tag: how many rounds it has, up to a few dozen, and how far back those go."""
    query = f"""SELECT count(*), coalesce(min(ended_ms), 0) FROM (SELECT ended_ms FROM round_tags
        WHERE tag = :tag AND ended_ms BETWEEN :since AND :until
        ORDER BY ended_ms DESC LIMIT {_PROBE_ROUNDS})"""
    count, oldest_ms = db.execute(query, times | {"tag": name}).fetchone()
    return count, oldest_ms
