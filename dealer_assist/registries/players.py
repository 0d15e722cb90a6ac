"""Players' names, cards and bars. The record gets the numbers, and never a name or a reason."""

import time
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.core.errors import InputError
from dealer_assist.journal import players as stored
from dealer_assist.journal.database import StorageError, open_for_reading
from dealer_assist.journal.players import Player
from dealer_assist.journal.registry_changes import intact_changes
from dealer_assist.registries.chips import refuse
from dealer_assist.registries.reach import Reach, reach_of
from dealer_assist.registries.states import players_states
from dealer_assist.runtime.runner import Runner
from dealer_assist.table.format.events import Event, RegistryChanged
from dealer_assist.table.format.people import Approver, Person
from dealer_assist.table.format.registries import RegistryChange
from dealer_assist.table.format.sittings import Bar, PlayerState
from dealer_assist.table.readings import Observe
from dealer_assist.table.refusals import Forbidden
from dealer_assist.table.sittings.numbers import card_number, player_number
from dealer_assist.wording.faults import fault_text
from dealer_assist.wording.formats import day_name
from dealer_assist.wording.language import N_, say

BATCH_PLAYERS = 250  # In one request, so that the dealer never waits long for one.
_TRIES, _PAUSE_S = 10, 0.2  # For a reader to let go of the write-ahead log.


class Listed(NamedTuple):
    """What is said of a player. What it leaves out stays as it is."""

    number: str
    name: str = ""
    cards: tuple[str, ...] = ()
    only_these_cards: bool = False
    bar: Bar | None = None
    until: date | None = None
    reason: str = ""


class Counts(NamedTuple):
    new: int
    changed: int
    erased: int  # They were listed with a name, which was not taken.


class _Change(NamedTuple):
    kind: RegistryChange
    states: list[PlayerState]  # The player's, and then their cards'.
    name: str
    reason: str


def parse_number(typed: str) -> str:
    try:
        return player_number(typed)
    except ValueError as error:
        raise InputError(f"number: {fault_text(str(error))}") from None


def checked(listed: Listed) -> Listed:
    """Raises `ValueError`, which never repeats a name or a reason."""
    name, reason = " ".join(listed.name.split()), " ".join(listed.reason.split())
    if len(name) > 100 or not name.isprintable():
        raise ValueError(say("a name has up to 100 printable characters"))
    if len(reason) > 200 or not reason.isprintable():
        raise ValueError(say("a reason has up to 200 printable characters"))
    number = player_number(listed.number)
    cards = dict.fromkeys(card_number(card) for card in listed.cards if card.strip())
    cards.pop(number, None)
    return listed._replace(number=number, name=name, reason=reason, cards=tuple(cards))


class PlayerRegistry:
    def __init__(self, runner: Runner, kept_at_floor: bool = False) -> None:
        self._runner = runner
        self.kept_at_floor = kept_at_floor
        self._store = runner.recorder.store
        with self._store.reading() as db:  # The last run may have ended before the log was wiped.
            self._log_holds_names = bool(db.execute("SELECT 1 FROM players WHERE erased LIMIT 1").fetchall())
        runner.listeners.append(self._follow)

    @property
    def today(self) -> date:
        return self._runner.table.settings.gaming_day.of(self._runner.now_ms())

    def player(self, number: str, viewer: Person) -> Player:
        with self._store.reading() as db:
            return stored.player_for(db, parse_number(number), viewer, self.today)

    def find(
        self, viewer: Person, words: str = "", only_barred: bool = False, after: str = ""
    ) -> list[Player]:
        with open_for_reading(self._store.path) as db:
            return stored.find_players(db, viewer, self.today, words, only_barred, after)

    def reach(self) -> Reach:
        with open_for_reading(self._store.path) as db:
            return reach_of(db, "players", self.kept_at_floor)

    def add(self, players: Sequence[Listed], by: Person | None, from_list: bool = False) -> Counts:
        """All of them, or none. It never lifts or shortens a bar, and a list brings no erased name back."""
        self._require_own(by, "supervisor")
        faults, changes, taken, erased = [], list[_Change](), dict[str, int](), 0
        with self._runner.lock, self._store.reading() as db:
            erasures = intact_changes(db, "players", ("erased",)) if from_list else ()
            once_erased = {number for event in erasures for number in event.subjects}
            for place, each in enumerate(players):
                try:
                    each = checked(each)
                    if any(taken.setdefault(key, place) != place for key in (each.number, *each.cards)):
                        raise ValueError(
                            say("the number or a card of player {number} is given twice", number=each.number)
                        )
                    if from_list and _stays_erased(db, each.number, once_erased):
                        erased, each = erased + bool(each.name), each._replace(name="", reason="")
                    changes += filter(None, [self._change_for(db, each)])
                except ValueError as error:
                    faults.append(fault_text(str(error)))
            refuse(faults)
            for kind in dict.fromkeys(change.kind for change in changes):
                self._save([change for change in changes if change.kind == kind], by)
        new = sum(change.kind == "added" for change in changes)
        return Counts(new, len(changes) - new, erased)

    def bar(self, number: str, bar: Bar, reason: str, until: date | None, by: Person) -> Player:
        """Also a number that nobody has registered. Only a manager makes a bar end sooner."""
        self._require_own(by, "supervisor")
        if until and until < self.today:
            raise InputError("until: " + say("{day} has passed", day=day_name(until)))
        with self._runner.lock:
            old, name = self._holder(number)
            new = old.model_copy(update={"bar": bar, "until": str(until or ""), "erased": False})
            if old.bar_on(self.today) and _ends(new) < _ends(old):
                self._require_own(by, "manager")
            self._save([_Change("barred", [new], name, _reason(reason))], by)
            return self.player(new.number, by)

    def lift(self, number: str, reason: str, by: Person) -> Player:
        self._require_own(by, "manager")
        with self._runner.lock:
            old, name = self._holder(number)
            if not old.bar_on(self.today):
                raise InputError("number: " + say("player {number} is not barred", number=old.number))
            new = old.model_copy(update={"bar": "lifted", "until": "", "erased": False})
            self._save([_Change("lifted", [new], name, _reason(reason))], by)
            return self.player(new.number, by)

    def erase(self, number: str, by: Person) -> bool:
        """The name and the reason. The number keeps its cards and its bar. Says whether the log is wiped.

        A table on a floor may do this too, for the names that it had before it joined.
        """
        if by.role != "manager":
            raise Forbidden("role_only", role="manager")
        with self._runner.lock, self._store.reading() as db:
            old, _ = self._holder(number)
            if not (stored.state_of(db, old.number) or any(stored.name_and_reason(db, old.number))):
                raise InputError("number: " + say("there is no player {number}", number=old.number))
            if self.kept_at_floor and not any(stored.name_and_reason(db, old.number)):
                self._require_own(by, "manager")
            self._save([_Change("erased", [old.model_copy(update={"erased": True})], "", "")], by)
        for _try in range(_TRIES):
            if self.wipe_log():
                return True
            time.sleep(_PAUSE_S)
        return False

    def wipe_log(self) -> bool:
        """To be called now and then, since a long reader holds it up."""
        with self._runner.lock, suppress(StorageError):
            self._log_holds_names = self._log_holds_names and not self._store.truncate_log(patient=False)
        return not self._log_holds_names

    def _follow(self, events: list[Event]) -> None:
        changes = (event for event in events if isinstance(event, RegistryChanged))
        self._log_holds_names |= any(state.erased for change in changes for state in change.players)

    def _require_own(self, by: Person | None, role: Approver) -> None:
        if by and not by.at_least(role):
            raise Forbidden("role_only", role=role)
        if self.kept_at_floor:
            raise InputError(
                say("This table is on a floor, which keeps the players: give the floor's config.")
            )

    def _holder(self, number: str) -> tuple[PlayerState, str]:
        with self._store.reading() as db:
            state = stored.holder_of(db, parse_number(number))
            return state.model_copy(update={"card_of": ""}), stored.name_and_reason(db, state.number)[0]

    def _change_for(self, db: Database, listed: Listed) -> _Change | None:
        number, old = listed.number, stored.state_of(db, listed.number)
        if old and old.card_of not in ("", number):
            raise ValueError(say("{card} is a card of player {number}", card=number, number=old.card_of))
        known = old if old and not old.card_of else None
        state, had = known or PlayerState(number=number), stored.name_and_reason(db, number)
        name, reason = listed.name or had[0], had[1]
        kind: RegistryChange = "amended" if known else "added"
        barred = state.model_copy(update={"bar": listed.bar or "", "until": str(listed.until or "")})
        if barred.bar_on(self.today) and not (state.bar_on(self.today) and _ends(barred) <= _ends(state)):
            state, reason, kind = barred, listed.reason, "barred" if known else "added"
        state = state.model_copy(update={"erased": state.erased and not (name or reason)})
        cards = list(_card_changes(db, listed))
        if cards or (known, had) != (state, (name, reason)):
            return _Change(kind, [state, *cards], name, reason)
        return None

    def _save(self, changes: Sequence[_Change], by: Person | None) -> None:
        states = [state for change in changes for state in change.states]
        names = [
            (each.states[0].number, each.name, each.reason) for each in changes if each.name or each.reason
        ]
        event = RegistryChanged(
            registry="players",
            change=changes[0].kind,
            subjects=tuple(state.number for state in states),
            players=players_states(states),
        )
        self._runner.submit(
            Observe(event=event), author=by, also=_writer(states, names, self._runner.now_ms())
        )


def _stays_erased(db: Database, number: str, once_erased: Container[str]) -> bool:
    """The reason for a later bar ends the state `erased`, and gives nobody leave to bring the name back."""
    if (state := stored.state_of(db, number)) and state.erased:
        return True
    return number in once_erased and not stored.name_and_reason(db, number)[0]


def _card_changes(db: Database, listed: Listed) -> Iterable[PlayerState]:
    had = stored.cards_of(db, listed.number)
    for card in listed.cards:
        if (state := stored.state_of(db, card)) is None or state.card_of == card:
            yield PlayerState(number=card, card_of=listed.number)
        elif card not in had:
            message = N_("card {card} of player {number} is a player's own number")
            if state.card_of:
                message = N_("card {card} of player {number} belongs to player {owner}")
            raise ValueError(say(message, card=card, number=listed.number, owner=state.card_of))
    if listed.only_these_cards:
        yield from (PlayerState(number=card, card_of=card) for card in had if card not in listed.cards)


def _writer(
    states: Sequence[PlayerState], names: Sequence[tuple[str, str, str]], now_ms: int
) -> Callable[[Database], None]:
    def write(db: Database) -> None:
        query = "SELECT max(?, coalesce(max(changed_ms) + 1, 0)) FROM players WHERE number = ?"
        stamps = (db.execute(query, (now_ms, state.number)).fetchone()[0] for state in states)
        stored.write_players([dict(each, changed_ms=at) for each, at in zip(states, stamps, strict=True)], db)
        stored.write_names(names, db)

    return write


def _ends(state: PlayerState) -> str:
    return state.until or "never"  # Which sorts after every date.


def _reason(text: str) -> str:
    if not text.strip() or len(text) > 200 or not text.isprintable():
        raise InputError("reason: " + say("use 1 to 200 printable characters"))
    return text.strip()
