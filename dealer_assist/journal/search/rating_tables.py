"""Keeps the search tables of ratings. A revision takes out what its round had put in, and puts in the new."""

import hashlib
from collections import Counter
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.journal.entries import Entry
from dealer_assist.journal.search.contexts import context_at
from dealer_assist.journal.search.papers import reversed_by
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.sittings import Rated

RATING_TABLES = ("sittings", "rating_sums", "rating_stakes", "rated_seats", "rating_reversals")
RESTORED = "restored"  # Why a sitting closed, beside the table's own reasons.


class Sums(NamedTuple):
    played_ms: int = 0
    rounds: int = 0
    wagered: int = 0
    net: int = 0
    prizes_to_come: int = 0
    buy_ins: int = 0


class RoundTimes(NamedTuple):
    id: int
    began_ms: int
    ended_ms: int
    took_ms: int


class _Part(NamedTuple):
    player: str
    day: str
    table_id: str
    sitting: str
    currency: str
    rules: str = ""


_ADD_SUMS = f"""INSERT INTO rating_sums VALUES ({", ".join("?" * (len(_Part._fields + Sums._fields) + 1))})
    ON CONFLICT DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in Sums._fields)},
    stamp = (stamp | excluded.stamp) - (stamp & excluded.stamp)"""
_ADD_STAKES = """INSERT INTO rating_stakes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET staked = staked + excluded.staked, beside = beside + excluded.beside"""
_ITS_ROW = "WHERE (table_id, sitting) = (?, ?)"


class Rater:
    """What one entry does to the ratings."""

    def __init__(self, db: Database, entry_id: int, entry: Entry) -> None:
        self._db, self._id, self._entry = db, entry_id, entry

    def follow(self, event: e.Event) -> None:
        """All but the records of rounds."""
        entry = self._entry
        match event:
            case e.SittingEvent():
                # Unless the dealer saw the player go, nobody knows that they stayed after their last bet.
                unseen = (
                    event.active_ms if isinstance(event, e.SittingClosed) and event.why != "left" else None
                )
                until_ms = event.at_ms if unseen is None else unseen
                self._pass_time(event.rated, event.seat, until_ms, until_ms)
                self._set(event.rated, **_changes_by(event))
            case e.BoughtIn() if event.rated:
                self._hear_of(event.rated, event.seat or 0, entry.at_ms)
                self._add(self._part(event.rated, entry), Sums(buy_ins=event.amount))
            case e.PaperReversed(paper=paper) if paper.rated and (
                filed := reversed_by(self._db, entry, paper)
            ):
                # A floor can hold two reversals of it, one of which the table forgot.
                if self._db.execute("INSERT OR IGNORE INTO rating_reversals VALUES (?)", filed[:1]).rowcount:
                    self._add(self._part(paper.rated, filed[1]), Sums(buy_ins=-paper.amount))
                    self._set(paper.rated)
            case e.EpochBegan():  # Those that the table remembers open again when it next tells of them.
                self._db.execute(
                    "UPDATE sittings SET why = ?, changed_id = ? WHERE table_id = ? AND why IS NULL",
                    (RESTORED, self._id, entry.table_id),
                )

    def add_round(self, times: RoundTimes, record: EndedRound) -> None:
        for seat, rated in record.players.items():
            self._pass_time(rated, seat, times.began_ms, times.ended_ms)
        self._count(times, record, 1)

    def revise_round(self, times: RoundTimes, old: EndedRound, new: EndedRound) -> None:
        for seat, rated in (*old.players.items(), *new.players.items()):
            self._hear_of(rated, seat, times.began_ms)
            if rated not in old.players.values():
                self._set(rated, signed_by=self._entry.approver)
        self._count(times, old, -1)
        self._count(times, new, 1)

    def _count(self, times: RoundTimes, record: EndedRound, sign: int) -> None:
        if not (record.result and record.players):
            return
        db, day, table_id = self._db, record.day.isoformat(), self._entry.table_id
        placed = Counter(bet.bet for seat in record.result.seats for bet in seat.bets)
        deal = f"{table_id} {times.ended_ms} {record.rules} {record.deal.model_dump_json()}"
        for seat in record.result.seats:
            if (rated := record.players.get(seat.seat)) is None:
                continue
            part = _Part(rated.player, day, table_id, rated.sitting, record.currency, record.rules)
            stamp = int.from_bytes(hashlib.sha256(f"{deal} {seat.seat}".encode()).digest()[:8]) >> 1
            [opened_ms] = db.execute(f"SELECT opened_ms FROM sittings {_ITS_ROW}", part[2:4]).fetchone()
            sums = Sums(
                played_ms=times.took_ms * (times.ended_ms < opened_ms),  # Of a round that it was given.
                rounds=1,
                wagered=sum(bet.stake for bet in seat.bets),
                net=seat.gain,
                prizes_to_come=bool(seat.jackpot and seat.jackpot.from_meter is None),
            )
            self._add(part, Sums(*(sign * each for each in sums)), stamp)
            stakes = ((bet.bet, sign * bet.stake, placed[bet.bet] - 1) for bet in seat.bets)
            db.conn.executemany(_ADD_STAKES, ((*part, bet, stake, stake * n) for bet, stake, n in stakes))
            key = rated.player, day, times.id, seat.seat
            if sign > 0:
                db.execute("INSERT INTO rated_seats VALUES (?, ?, ?, ?, ?, ?)", (*key, rated.sitting, stamp))
            else:
                db.execute("DELETE FROM rated_seats WHERE (player, day, round_id, seat) = (?, ?, ?, ?)", key)

    def _hear_of(self, rated: Rated, seat: int, since_ms: int) -> tuple[int, int, str | None, int]:
        """Opens it if it is new: a floor or a salvaged journal can lack a sitting's first entries."""
        entry = self._entry
        opening = (entry.table_id, rated.sitting, rated.player, seat, entry.day, since_ms, entry.author)
        [(paused, counted_ms, why, epoch)] = self._db.execute(
            """INSERT INTO sittings VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0, ?, NULL, ?, ?)
            ON CONFLICT DO UPDATE SET changed_id = excluded.changed_id
            RETURNING paused, counted_ms, why, epoch""",
            (*opening, since_ms, entry.epoch, self._id),
        ).fetchall()
        return paused, counted_ms, why, epoch

    def _pass_time(self, rated: Rated, seat: int, since_ms: int, until_ms: int) -> None:
        """No moment counts twice, whatever a clock or a restore does. It sat at least from `since_ms`."""
        paused, counted_ms, why, epoch = self._hear_of(rated, seat, since_ms)
        if epoch < self._entry.epoch:
            paused, counted_ms, why = False, max(counted_ms, since_ms), None
        passed_ms = 0 if why else max(until_ms - counted_ms, 0)
        self._add(self._part(rated, self._entry), Sums(played_ms=0 if paused else passed_ms))
        self._set(rated, paused=paused, counted_ms=counted_ms + passed_ms, why=why, epoch=self._entry.epoch)

    def _set(self, rated: Rated, **changes: object) -> None:
        changes["changed_id"] = self._id
        assignments = ", ".join(f"{column} = ?" for column in changes)
        values = (*changes.values(), self._entry.table_id, rated.sitting)
        self._db.execute(f"UPDATE sittings SET {assignments} {_ITS_ROW}", values)

    def _part(self, rated: Rated, entry: Entry) -> _Part:
        currency = context_at(self._db, entry.table_id, entry.epoch, entry.sequence).currency
        return _Part(rated.player, entry.day, entry.table_id, rated.sitting, currency)

    def _add(self, part: _Part, sums: Sums, stamp: int = 0) -> None:
        if any(sums) or self._entry.kind == e.SittingOpened.KIND:
            self._db.execute(_ADD_SUMS, (*part, *sums, stamp))


def _changes_by(event: e.SittingEvent) -> dict[str, object]:
    match event:
        case e.SittingMoved():
            return {"seat": event.to}
        case e.SittingPaused():
            return {"paused": event.paused}
        case e.SittingClosed():
            return {"why": event.why}
    return {}
