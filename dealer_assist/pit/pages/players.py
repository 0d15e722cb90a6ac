"""The list of players, and a page for each. Only `journal.players` decides who gets a name."""

import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from dealer_assist.audit.plain_rows import status_of
from dealer_assist.audit.player_lists import RATINGS_NOTE, whose_in
from dealer_assist.audit.ratings import Ratings
from dealer_assist.audit.report_model import Scope
from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.players import Player, find_players, player_for, sees_names
from dealer_assist.journal.search.days import recorded_days
from dealer_assist.journal.search.ratings import Whose, numbers_of, open_sittings, sittings_in, sums_by
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.pages.report_periods import Choice, is_backwards, presets, with_days
from dealer_assist.registries.players import parse_number
from dealer_assist.registries.reach import reach_of
from dealer_assist.wording.language import say
from dealer_assist.wording.players import SITTING_STATES

LISTED_PLAYERS, LISTED_SITTINGS = 100, 20


class Form(NamedTuple):
    """What was sent, where it was refused."""

    typed: Mapping[str, str] = {}
    faults: tuple[str, ...] = ()


class Asked(NamedTuple):
    frame: Frame
    choice: Choice
    kept_at_floor: bool
    warning: str = ""
    form: Form = Form()


class _Period(NamedTuple):
    today: date
    scope: Scope
    values: dict[str, object]  # For the template.


def list_page(journal: Path, asked: Asked, words: str = "", only_barred: bool = False) -> str:
    """Those who played in the period, by what they wagered. A search is in the registry too."""
    with open_for_reading(journal) as db:
        db.execute("BEGIN")
        today, scope, values = _period(db, asked)
        viewer, whose = asked.frame.viewer, whose_in(db, scope)
        if words or only_barred:
            found = find_players(db, viewer, today, words, only_barred, limit=LISTED_PLAYERS + 1)
            numbers = [
                *_unregistered(db, words, asked, today) * (not only_barred),
                *(each.number for each in found),
            ]
        else:
            sums = sums_by(db, whose, ("currency", "player"))
            numbers = [key[1] for key in sorted(sums, key=lambda key: (key[0], -sums[key][0].wagered))]
        every = (player_for(db, number, viewer, today) for number in numbers)
        players = list(islice(_once_each(every), LISTED_PLAYERS + 1))
        ratings = Ratings(db, weighs=False)
        rows = [
            (player, list(ratings.by(whose._replace(players=(player.number, *player.cards))).values()))
            for player in players[:LISTED_PLAYERS]
        ]
        return render(
            "players.html",
            asked.frame,
            **values,
            rows=rows,
            cut=len(players) > len(rows),
            seated=open_sittings(db),
            words_sought=words,
            only_barred=only_barred,
            notes=[say(RATINGS_NOTE), *ratings.notes],
            pending=ratings.pending and not (words or asked.form.faults),
        )


def page(journal: Path, asked: Asked, number: str, skip: int = 0, done: str = "") -> str:
    with open_for_reading(journal) as db:
        db.execute("BEGIN")
        today, scope, values = _period(db, asked)
        player = player_for(db, parse_number(number), asked.frame.viewer, today)
        erased = player.erased
        still_true = {"barred": player.bar, "lifted": not player.bar, "erased": erased, "erasing": erased}
        done = done if still_true.get(done, True) else ""  # The address outlives what it reports.
        whose, ratings = whose_in(db, scope)._replace(players=numbers_of(db, player.number)), Ratings(db)
        sittings = list(sittings_in(db, whose, newest_first=True, skip=skip, limit=LISTED_SITTINGS + 1))
        totals = list(ratings.by(whose).values())
        rows = [
            (sitting, say(SITTING_STATES[status_of(sitting)]), rating)
            for sitting in sittings[:LISTED_SITTINGS]
            for rating in ratings.of(sitting, whose)
        ]
        return render(
            "player.html",
            asked.frame,
            **values,
            player=player,
            seated=[each for own in whose.players or () for each in open_sittings(db).get(own, ())],
            totals=totals,
            rows=rows,
            newer=max(skip - LISTED_SITTINGS, 0) if skip else None,
            older=skip + LISTED_SITTINGS if len(sittings) > LISTED_SITTINGS else None,
            notes=[say(RATINGS_NOTE), *ratings.notes],
            pending=ratings.pending,
            reach=reach_of(db, "players", asked.kept_at_floor) if done else None,
            done=done,
        )


def _period(db: Database, asked: Asked) -> _Period:
    directory = Directory(db)
    today = directory.gaming_day().of(time.time_ns() // 1_000_000)
    recorded = recorded_days(db, today)
    days = with_days(asked.choice, recorded, today).scope
    scope = Scope(first_day=days.first_day, last_day=days.last_day)
    values = asked._asdict() | {
        "scope": scope,
        "backwards": is_backwards(scope),
        "periods": {
            label: Scope(first_day=first, last_day=last)
            for label, (first, last) in presets(recorded, today).items()
        },
        "directory": directory,
        "sees_names": sees_names(asked.frame.viewer),
    }
    del values["frame"]
    return _Period(today, scope, values)


def _unregistered(db: Database, words: str, asked: Asked, today: date) -> list[str]:
    """A number is a player's as soon as it has been seated, and a card leads to its holder."""
    try:
        number = parse_number(words)
    except InputError:
        return []
    is_a_card = player_for(db, number, asked.frame.viewer, today).number != number
    return [number] if is_a_card or sums_by(db, Whose((number,)), ("player",)) else []


def _once_each(players: Iterable[Player]) -> Iterator[Player]:
    seen = set()
    for player in players:
        if player.number not in seen:
            seen.add(player.number)
            yield player
