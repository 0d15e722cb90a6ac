"""Rated play of Three Card Poker, whose edges are quick to count, and a floor without a broker."""

from contextlib import contextmanager

from dealer_assist.audit.plain_rows import rows_after, sitting_row, start_at
from dealer_assist.audit.ratings import Ratings
from dealer_assist.floor.intake import Intake
from dealer_assist.floor.messages import Batch, journal_subject
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.ratings import Whose, sittings_in
from dealer_assist.journal.store import Store
from dealer_assist.runtime.runner import Runner
from dealer_assist.table import commands as c
from tests.support.tables import DEALER, NOON_MS

GAME = "three-card-poker"


def play_a_hand(do, table_of, own="Ks Kh 2c", bets=True):
    """By hand, at seat 1: Ante 10 and Pair Plus 5, against the house's queen high. With `bets` it plays."""
    do(c.EnterBets(seat=1, amounts={"ante": 10_00, "pair_plus": 5_00}))
    do(c.Tap())
    if bets:
        do(c.EnterBets(seat=1, amounts={"play": 10_00}))
    do(c.Tap(folds=() if bets else (1,)))
    cards = {"house": "Qd 7c 3s".split(), "seat1": own.split()}
    while places := table_of().places_to_enter:
        holder = next(name for name in cards if places[0].startswith(name))
        do(c.EnterCard(place=places[0], card=cards[holder].pop()))
    if table_of().phase == "counting":
        do(c.CountStub(cards=46))
    do(c.Confirm())


def play_at(service, *hand):
    play_a_hand(lambda command: service.command(command, author=DEALER), lambda: service.runner.table, *hand)


def sittings_of(path, **whose):
    with open_for_reading(path) as db:
        ratings, wanted = Ratings(db, wait_s=None), Whose(**whose)
        return [
            sitting_row(each, rating)
            for each in sittings_in(db, wanted)
            for rating in ratings.of(each, wanted)
        ]


def rows_of(path, cursor="", **options):
    with open_for_reading(path) as db:
        return [row for group in rows_after(db, start_at(db, cursor), **options) for row in group]


@contextmanager
def floor_desk(path):
    """Gives the desk, its intake, and a way to hand that a table's entries."""
    with Store(path) as store:
        intake = Intake(desk := Runner(Recorder(store, "floor"), lambda: NOON_MS))

        def receive(entries):
            subject = journal_subject(entries[0].table_id, entries[0].hash[:16])
            intake.take([(subject, Batch(entries=entries).model_dump_json().encode())], 1)

        yield desk, intake, receive
