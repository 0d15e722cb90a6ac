"""The shared meter when a table or the floor has lost part of its record."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

from benchmarks.shared_meter import ROYAL, STRAIGHT_FLUSH, deal_out, linked_table, reconcile
from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.audit.story import story_of
from dealer_assist.audit.verification import verify
from dealer_assist.files.floor_section import DESK
from dealer_assist.floor import meter_keeper
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.salvage import salvage
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import FloorAhead
from dealer_assist.table.settings import GamingDay
from dealer_assist.wording.alerts import alert_detail
from tests.support.floors import faults, pull, push
from tests.support.jackpots import SEED
from tests.support.journals import MORNING_MS, entries_of
from tests.support.linked import Floor

LOSER = "2c 5d 7h 9s Kd"


@pytest.fixture
def floor(tmp_path):
    floor = Floor(tmp_path)
    yield floor
    assert faults(floor.path) == []


def correction(number, hand):
    places = ("seat1.1", "seat1.2", "board.1", "board.2", "board.3")
    return c.CorrectRound(round=number, cards=dict(zip(places, hand.split(), strict=True)), reason="Misread")


@contextmanager
def undone(floor, name):
    """The table is restored to before the block, whose entries the floor has."""
    back_up(floor.journal(name), backup := floor.folder / "backup.db")
    yield
    floor.collect(name)
    restore(backup, floor.journal(name), name, MORNING_MS)
    backup.unlink()


def lose_journal(floor):
    floor.path.unlink()


def test_a_pull_books_each_entry_once_however_often_it_is_sent(floor, link):
    floor.play("T1", LOSER, ROYAL, LOSER)
    pull(floor.path, link)
    for _ in range(2):
        push(floor.journal("T1"), link, everything=True)
        assert pull(floor.path, link).faults == []
        assert (floor.meter.amount, [win.paid for win in floor.meter.wins.values()]) == (
            SEED + 1_00,
            [SEED + 2_00],
        )


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago"])  # One at least is not at UTC's.
@pytest.mark.parametrize("restarted", [False, True])
def test_the_desk_books_on_the_tables_gaming_day(floor, zone, restarted):
    config = linked_table(floor.folder, "T1", None)
    day = GamingDay(time_zone=zone)
    with TableService(
        replace(config, settings=config.settings.model_copy(update={"gaming_day": day}))
    ) as table:
        deal_out(table)
    floor.collect("T1", book=not restarted)
    floor.collect()
    [booking] = entries_of(floor.path, "WHERE kind = 'meter_opened'")
    assert booking.day == day.of(booking.at_ms).isoformat()


def test_a_keeper_that_fails_midway_goes_on_where_its_record_ends(floor, monkeypatch):
    floor.play("T1", *[LOSER] * 5)
    floor.collect("T1", book=False)
    assert verify(floor.path, print).unbooked == {"T1": 5}
    readings_of, calls = meter_keeper.readings_of, iter(range(4))
    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr(meter_keeper, "_BOOKINGS_PER_COMMIT", 2)
        patch.setattr(meter_keeper, "readings_of", lambda *args: (next(calls), readings_of(*args))[1])
        floor.collect()
    assert floor.meter.amount == SEED + 2_00
    floor.collect()
    assert (floor.meter.amount, verify(floor.path, print).unbooked) == (SEED + 5_00, {})


def test_a_win_that_a_correction_finds_is_of_the_meter_of_its_round(floor):
    floor.play("T1", "2c Ks Qs Js Ts")
    floor.play("T3", LOSER, LOSER)
    floor.collect("T1", "T3")
    floor.command("T1", correction(1, ROYAL))
    floor.exchange("T1")
    assert (floor.prize("T1", 1), floor.meter.amount) == (SEED + 1_00, SEED + 2_00)


def test_rounds_that_a_restore_gives_up_stay_on_the_meter_and_their_numbers_count_again(floor):
    floor.play("T1", LOSER)
    with undone(floor, "T1"):
        floor.play("T1", LOSER, LOSER)
    floor.play("T1", LOSER)
    floor.collect("T1")
    assert floor.meter.amount == SEED + 4_00


@pytest.mark.parametrize(("ended", "wins", "amount"), [(True, 1, SEED), (False, 0, SEED + 1_00)])
def test_the_void_after_a_restore_takes_nothing_back_from_a_round_that_was_paid(floor, ended, wins, amount):
    floor.play("T1", LOSER)
    floor.play("T1", ROYAL, paid=False)
    with undone(floor, "T1"):
        floor.exchange("T1")
        if ended:
            floor.play("T1", ROYAL)
    floor.command("T1", c.VoidRound(reason="Restored"))
    floor.collect("T1")
    assert (len(floor.meter.wins), floor.meter.amount, floor.meter.fed) == (wins, amount, 1_00 + 1_00 * ended)


def test_a_correction_that_is_made_again_after_a_restore_counts_once(floor):
    floor.play("T1", LOSER, LOSER, STRAIGHT_FLUSH)
    floor.exchange("T1")

    def correct():
        floor.command("T1", c.CorrectRound(round=1, seat=1, amounts={"jackpot": 0}, reason="No bet"))
        floor.command("T1", correction(3, ROYAL))
        floor.exchange("T1")
        return floor.meter.fed, [win.paid for win in floor.meter.wins.values()], floor.prize("T1", 3)

    with undone(floor, "T1"):
        first = correct()
    assert correct() == first
    assert first[0] == 2_00


def slips(floor, number):
    with open_for_reading(floor.path) as db:
        return slips_of(story_of(db, "T1", number))


def test_a_prize_that_is_answered_again_after_a_restore_warns_of_its_first_slip(floor):
    floor.play("T1", ROYAL)
    with undone(floor, "T1"):
        floor.exchange("T1")
        paid = slips(floor, 1)[-1]
    floor.exchange("T1")
    [payable] = (slip for slip in slips(floor, 1) if slip.state == "payable")
    assert (payable.amount, payable.replaces) == (paid.amount, (paid.number,))


@pytest.mark.parametrize("answered", [True, False])
def test_a_prize_whose_correction_was_forgotten_is_not_payable_and_the_pit_is_told(floor, answered):
    floor.play("T1", ROYAL)
    if answered:
        floor.exchange("T1")
    with undone(floor, "T1"):
        floor.command("T1", correction(1, "9s Ks Qs Js Ts"))
        floor.play("T1", ROYAL)
    floor.exchange("T1")
    assert {slip.state for slip in slips(floor, 1)} <= {"lost", "replaced"}
    [alert] = floor.state.alerts.values()
    assert "a correction of the jackpot in round 1:" in alert_detail(alert, lambda: floor.state.rules)

    floor.command("T1", correction(1, "9s Ks Qs Js Ts"))
    floor.exchange("T1")
    assert [slip.amount for slip in slips(floor, 1) if slip.state == "payable"] == [floor.prize("T1", 1)]


def test_what_an_old_copy_has_played_counts_once_the_table_goes_on_from_it(floor):
    floor.play("T1", LOSER)
    shutil.copy(floor.journal("T1"), copy := floor.folder / "copy.db")
    floor.play("T1", STRAIGHT_FLUSH)
    floor.exchange("T1")
    copy.replace(floor.journal("T1"))
    floor.play("T1", ROYAL, LOSER)
    floor.exchange("T1")
    assert (floor.meter.fed, floor.prize("T1", 2)) == (2_00, None)  # It is set aside.
    with floor.table("T1") as service:
        service.store.begin_epoch("T1", MORNING_MS, FloorAhead(epoch=1, sequence=99))
    for _ in range(2):
        floor.exchange("T1")
        assert (floor.meter.fed, len(floor.meter.wins), floor.prize("T1", 2)) == (4_00, 2, SEED + 1_00)


def two_wins(floor):
    """The first is paid from the other table's stakes."""
    floor.play("T3", *[LOSER] * 3)
    floor.collect("T3")
    floor.play("T1", ROYAL)
    floor.exchange("T1")
    floor.play("T3", LOSER, STRAIGHT_FLUSH, LOSER)
    floor.exchange("T3")


@pytest.mark.parametrize("order", [("T1", "T3"), ("T3", "T1")])
def test_a_new_floor_journal_comes_to_the_same_meter_in_any_order_and_pays_no_new_claim_twice(floor, order):
    two_wins(floor)
    before = floor.meter
    floor.play("T2", ROYAL)
    lose_journal(floor)
    floor.exchange("T2", *order)
    assert {key: win.paid for key, win in before.wins.items()}.items() <= {
        key: win.paid for key, win in floor.meter.wins.items()
    }.items()
    assert floor.prize("T2", 1) <= before.amount + 1_00
    assert floor.prize("T2", 1) + floor.meter.amount == before.amount + 1_00 + SEED
    assert floor.alerts == []
    tally = reconcile(floor.path, [floor.journal(name) for name in ("T1", "T2", "T3")])
    assert +tally == {"rounds": 8, "wins": 3}
    assert verify(floor.path, print).prizes_taken_over == 2


def test_an_answer_stands_though_the_floors_backup_lacks_the_adjustment_that_it_was_paid_from(floor):
    floor.play("T1", LOSER)
    floor.collect("T1")
    back_up(floor.path, backup := floor.folder / "backup.db")
    floor.adjust(30_000_00)
    floor.play("T1", ROYAL, LOSER)
    floor.exchange("T1")
    lose_journal(floor)
    salvage(floor.path, [backup], DESK, MORNING_MS)
    floor.exchange("T1")
    assert ([win.paid for win in floor.meter.wins.values()], floor.meter.amount) == ([80_002_00], SEED + 1_00)
    assert floor.alerts == [("meter_differs", 80_002_00)]


def test_an_answer_that_comes_back_late_takes_the_place_of_the_new_floors_own(floor):
    floor.play("T1", ROYAL)
    floor.collect("T1")
    shutil.copy(floor.journal("T1"), unanswered := floor.folder / "unanswered.db")
    floor.answer("T1")
    floor.play("T3", LOSER, LOSER)
    lose_journal(floor)
    floor.collect("T3", unanswered)
    assert [win.paid for win in floor.meter.wins.values()] == [SEED + 3_00]
    floor.collect("T1")
    assert ([win.paid for win in floor.meter.wins.values()], floor.meter.amount) == (
        [SEED + 1_00],
        SEED + 2_00,
    )
    assert floor.alerts == [("meter_differs", SEED + 1_00)]


def test_an_entry_with_an_absurd_amount_is_set_aside_and_stops_no_other_table(floor):
    floor.play("T1", LOSER)
    floor.play("T3", LOSER)
    with floor.table("T1") as service:
        terms = service.runner.table.meter_terms
        service.store.note("T1", MORNING_MS, e.MeterStaked(terms=terms, round=2, change=(0, 2**64, 0)))
    floor.collect("T1", "T3")
    assert (floor.meter.amount, floor.alerts) == (SEED + 2_00, [("floor", 0)])
