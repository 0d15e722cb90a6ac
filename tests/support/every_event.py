"""A table that lives through every kind of event, and stops in mid-round.

`python -m tests.support.every_event format9` keeps it under `tests/released`, for a format that is new.
"""

import json
import lzma
import sqlite3
import sys
from contextlib import closing, contextmanager, suppress
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from dealer_assist.audit.report_model import ReportName, Scope
from dealer_assist.audit.reports import report
from dealer_assist.games import default_rules
from dealer_assist.journal.backups import back_up, restore
from dealer_assist.journal.checkpoints import recover
from dealer_assist.journal.database import open_for_reading
from dealer_assist.registries.players import Listed
from dealer_assist.service.devices import Surroundings
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.format.causes import BadgeTouched, DeviceFault, NoBackup, PinRecovered, RoomLeft
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.registries import BadgeUse, ChipRating
from dealer_assist.table.format.stacks import Chip, PayoutCheck, Problem, Stack
from dealer_assist.table.refusals import SignedOut
from dealer_assist.table.settings import Settings
from dealer_assist.view.alerts import alert_views
from tests.support import jackpots
from tests.support.commands import json_lines, run
from tests.support.released import KEPT
from tests.support.tables import (
    AUDITOR,
    DEALER,
    MANAGER,
    NOON_MS,
    OPENING_COUNT,
    PACKETS,
    PIN,
    RELIEF,
    STAFF,
    SUPERVISOR,
    Engine,
    hand_table_config,
)

UIDS = ("E004000000000001", "E004000000000002")


class _Table(Engine):
    def __init__(self, service, at_ms):
        self.service, self.recorder, self.at_ms = service, service.runner.recorder, at_ms
        self.events, self.chips = [], {}
        self._salts = (f"{at_ms + number:032x}" for number in range(1000))
        service.runner.now_ms = lambda: self.at_ms

    def request(self, request):
        self.at_ms += 4000
        return super().request(request)

    def set_up(self, **settings):
        settings = Settings.model_validate({"controls": {"dealer_bet_max": 25}} | settings)
        self.read(r.Configure(offer=r.Offer(rules=default_rules("ultimate")), settings=settings))

    def by_the_pit(self, command, approve=True):
        self.do(c.AnswerAsk(ask=self.ask(command), approve=approve), MANAGER)


@contextmanager
def _table(folder, at_ms):
    with TableService(hand_table_config(folder), Surroundings(now_ms=lambda: at_ms)) as service:
        yield _Table(service, at_ms)


def _registries(t):
    staff, chips = t.service.staff, t.service.chips
    for person in STAFF:
        staff.add(person, PIN)
    staff.sign_in(DEALER)
    staff.set_secret(RELIEF.id, "1357", MANAGER)
    staff.change(RELIEF.id, "Test Relief é", "supervisor", MANAGER)
    staff.change(RELIEF.id, RELIEF.name, "dealer", MANAGER)
    staff.disable(AUDITOR.id, MANAGER)
    staff.enable(AUDITOR.id, MANAGER)
    for _ in range(5):
        with suppress(SignedOut):
            staff.authenticate(AUDITOR.id, "0000")
    chips.enrol(dict.fromkeys(UIDS, 5_00), SUPERVISOR)
    chips.block(UIDS, "Stolen", SUPERVISOR)
    chips.unblock(UIDS[1:], "Found", SUPERVISOR)


def _papers(t):
    t.do(c.TakeTable())
    t.by_the_pit(c.OpenTable(count=OPENING_COUNT | {1_000_00: 100}))
    t.do(c.BuyIn(amount=200_00, seat=1))
    t.do(c.BuyIn(amount=3_000_00))
    t.by_the_pit(c.ReversePaper(paper=2, reason="Typed twice"))
    t.do(c.WithdrawAsk(ask=t.ask(c.Fill(count={25_00: 200}))))
    t.by_the_pit(c.Fill(count={25_00: 20}, cashier="Test Cashier", runner="Test Runner"))
    t.by_the_pit(c.Credit(count={5_00: 100}), approve=False)
    t.by_the_pit(c.Credit(count={5_00: 20}))
    t.by_the_pit(c.ChangeLimits(ante_min=5_00, ante_max=300_00, side_min=1_00, side_max=100_00))


def _round_with_readers(t):
    t.bet(1, ante=10, blind=10)
    t.bet(2, ante=25, blind=20, bonus=5)
    t.bet(3, ante=10, blind=10)
    t.do(c.BetForDealer(seat=1, amounts={"ante": 5_00}))
    t.tap()
    t.approved(c.AcceptBet(seat=2, bet="blind", amount=20_00, reason="Let stand"))
    t.tap()
    t.draw("Kd 9c 5s 3h 2d", "Ks Qh", "Kh Kc", "8c 4h", "9d 7c")
    t.read(r.Observe(event=e.ChipsChanged(stack=Stack(seat=1, bet="ante", amount=10_00))))
    t.do(c.ExposeCard(holder=2, reason="Flipped in the deal"))
    t.do(c.CallSupervisor(reason="Seat 2"))
    t.bet(1, play=40)
    t.tap()
    t.approved(c.ReopenStep(reason="A player had not decided"))
    t.bet(2, play=75)
    for _ in range(3):
        t.tap()
    t.do(c.CardsDiffer())
    t.do(c.TakeBackStop())
    t.do(c.CardsDiffer())
    t.approved(c.Resume(reason="The screen is right"))
    t.approved(c.CorrectCards(cards={"seat3.1": "7h"}, reason="Misread card"))
    t.approved(c.CorrectBets(seat=1, amounts={"play": 30_00}, reason="Misread bet"))
    left = PayoutCheck(seat=3, verdict="loser_left", difference=20_00)
    t.read(r.PayoutsSeen(checks=(left, PayoutCheck(seat=2, verdict="underpaid", difference=-5_00))))
    t.approved(c.OverridePayout(seat=3, reason="The player has left"))
    t.read(r.PayoutsSeen(checks=(PayoutCheck(seat=2, verdict="right"),)))
    t.do(c.Confirm(seat=3))
    t.do(c.Confirm())
    t.chips.clear()


def _corrections(t):
    first, *others = list(t.table.alerts)[:3]
    t.do(c.Acknowledge(alert=first, others=others), SUPERVISOR)
    t.by_the_pit(c.CorrectRound(round=1, seat=2, amounts={"bonus": 10_00}, reason="A chip was missed"))
    t.do(c.MarkPaid(round=1, seat=2))
    t.approved(c.CorrectRound(round=1, cards={"seat1.1": "Js"}, reason="Seen on camera"))
    t.approved(c.WriteOff(round=1, seat=1, reason="The player has left"), MANAGER)
    t.do(c.AddNote(round=1, text="Seen on camera: é, ♠ and <b>"), SUPERVISOR)
    t.do(c.MarkReviewed(round=1), MANAGER)


def _mishaps(t):
    t.bet(4, ante=5, blind=5)
    t.tap()
    t.draw("Kd 9c 5s 3h 2d")
    t.read(r.CardMishap(kind="unloaded"))
    t.approved(c.VoidRound(reason="Misdeal"))
    for fault in (DeviceFault(code="jam"), None):
        t.read(r.Observe(event=e.DeviceChanged(device="Shuffler", reads="cards", fault=fault)))
    t.read(r.Observe(event=e.StorageRecovered(fault="database or disk is full")))
    t.do(c.ChangeDeck(reason="Worn"))
    t.set_up(card_source="shoe")
    t.tap()
    t.draw("??", doubtful=True)
    t.do(c.AnswerDoubt(was_card=False))
    t.approved(c.VoidRound(reason="Misdeal"))
    t.chips.clear()


def _weak_chip(t):
    t.set_up()
    rating = ChipRating(reads=40, gaps=12, dropouts=2, dropout_ms=1500, faint=True)
    found = e.RegistryChanged(registry="chips", change="found weak", subjects=UIDS[1:], rating=rating)
    t.read(r.Observe(event=found))
    t.bet(1, ante=10, blind=10)
    t.do(c.Tap())
    doubt = Problem(kind="chip_in_doubt", seat=1, bet="bonus", chips=(Chip(uid=UIDS[1], value=5_00),))
    t.read(r.ChipsCounted(stacks=t.felt(), doubts=(doubt,)))
    t.do(c.Tap(answer=5_00))
    t.scan()
    t.read(r.Rewound())
    t.approved(c.VoidRound(reason="Restored"))
    t.chips.clear()


def _badges(t):
    badges = t.service.staff.badges
    lost, kept = (badges.enrol(SUPERVISOR.id, number, MANAGER) for number in ("0013110988", "0013110989"))
    badges.block(lost.id, "Lost", MANAGER)
    t.service.staff.sign_in(SUPERVISOR, BadgeUse(id=kept.id, alone=False))
    cause = BadgeTouched(badge=lost.id, staff_id=SUPERVISOR.id, name=SUPERVISOR.name, reason="Lost")
    t.read(r.RaiseAlert(alert=Alert(kind="blocked_badge", cause=cause)))
    t.do(c.CallSupervisor(reason="A dispute"))
    t.do(
        c.Acknowledge(alert=max(t.table.alerts)), approver=SUPERVISOR, badge=BadgeUse(id=kept.id, alone=True)
    )


def _upkeep(t):
    room = RoomLeft(free_mb=100, total_mb=4096)
    for kind, cause in {
        "pin_recovered": PinRecovered(staff_id=MANAGER.id, name=MANAGER.name, login="root"),
        "backups_stopped": NoBackup(hours=37),
        "disk_filling": room,
        "broker_filling": room,
        "broker_full": None,
    }.items():
        t.read(r.RaiseAlert(alert=Alert(kind=kind, cause=cause)))


def _royal_flush_by_hand(t):
    t.set_up()
    t.do(c.BetsByHand())
    t.approved(c.CardsByHand())
    for seat in (4, 5):
        t.do(c.EnterBets(seat=seat, amounts={"ante": 50_00, "blind": 50_00}))
    t.tap()
    for seat in (4, 5):
        t.do(c.EnterBets(seat=seat, amounts={"play": 200_00}))
    for cards in ("As Ks Qs", "3h 2d", "9d 7d"):
        t.tap()
        t.enter(cards)
    t.do(c.EraseCard(place="house.2"))
    t.enter("7c 8c 4h Js Ts")
    if t.table.phase == "counting":
        t.do(c.CountStub(cards=41))
    t.approved(c.SignPayout(seat=4), MANAGER)
    t.do(c.Confirm())


def _closing(t):
    t.set_up(card_source="hand", chip_readers=False, controls={"stub_count_rounds": 1})
    t.do(c.EnterBets(seat=1, amounts={"ante": 10_00, "blind": 10_00}))
    t.tap()
    t.do(c.EnterBets(seat=1, amounts={"play": 40_00}))
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
        t.tap()
        t.enter(cards)
    t.do(c.CountStub(cards=43))
    t.do(c.Confirm())
    t.read(r.Observe(event=e.CountDiffered(variance=-25_00)))
    t.approved(c.CloseTable(count=OPENING_COUNT, tips=10_00), MANAGER)
    t.do(c.CountDrop(shift=1, amount=190_00), MANAGER)
    generous = r.Offer(rules=default_rules("casino-holdem"), favours_player=("aa",))
    t.read(r.Configure(offer=generous, settings=Settings()))
    t.do(c.ApproveRules(reason="A promotion"), MANAGER)


def _jackpots(t):
    """On the table's own meter, and on the floor's."""
    offer = r.Offer(rules=jackpots.jackpot_rules())
    t.read(r.Configure(offer=offer, settings=Settings()))
    t.do(c.TakeTable())
    t.approved(c.OpenTable(count=OPENING_COUNT))
    t.do(c.AdjustMeter(amount=2_340_15, reserve=100_00, reason="From the old system"), MANAGER)
    players = t.service.players
    players.add([Listed("1001", "Test Player", ("04A1B2C3",)), Listed("1002", "Test Leaver")], SUPERVISOR)
    players.add([Listed("1002", "Test Leaver é")], SUPERVISOR)
    players.erase("1002", MANAGER)
    players.bar("1001", "self_excluded", "Asked for it", date(2099, 12, 31), SUPERVISOR)
    t.do(c.SeatPlayer(seat=4, player="04A1B2C3"))
    players.lift("1001", "Upheld", MANAGER)
    t.do(c.MoveSitting(seat=4, to=1))
    t.do(c.PauseSitting(seat=1))
    for amount in (1_500_00, 1_600_00):  # Large cash, once they are added up.
        t.do(c.BuyIn(amount=amount, seat=1))
    t.do(c.BuyIn(amount=200_00, seat=1))
    won = jackpots.play(t, {1: jackpots.ROYAL, 2: jackpots.STRAIGHT_FLUSH, 3: "Ah Ad"})
    t.approved(c.CorrectRound(round=won.number, cards={"seat1.2": "Kd"}, reason="Misread"), MANAGER)
    t.do(c.SeatPlayer(seat=2))
    t.approved(c.GiveRounds(seat=2, from_round=won.number))
    t.read(r.Configure(offer=offer, settings=Settings(shared_meter=True)))
    jackpots.play(t, {1: jackpots.STRAIGHT_FLUSH})
    t.read(r.MeterTold(claim=min(t.table.open_claims), amount=61_000_00))
    t.read(r.Configure(offer=r.Offer(rules=default_rules("three-card-poker")), settings=Settings()))
    t.chips = {}
    t.bet(1, ante=5, pair_plus=5, six_card=5)
    t.tap()
    t.draw("4s 3d 2c", "9s 9d 9c")
    t.bet(1, play=5)
    t.tap()
    t.do(c.Confirm())
    t.chips = {}
    t.approved(c.CloseTable(count=OPENING_COUNT), MANAGER)


def _another_country(t):
    """A currency without decimals, the house's own chips, and France's controls."""
    settings = Settings(
        currency="XPF",
        denominations=(5, 25, 100),
        chips=({"value": 5, "colour": "#aa2233", "label": "5F"},),
        controls={"opening_min_antes": 5000, "fill_equals_opening": True, "ante_max_times_min": [40]},
    )
    rules = jackpots.jackpot_rules(payouts={"smallest_chip": 5})
    t.read(r.Configure(offer=r.Offer(rules=rules), settings=settings))
    t.set_up()


def _stop_in_mid_round(t):
    t.set_up()
    t.do(c.TakeTable())
    t.approved(c.OpenTable(count=OPENING_COUNT))
    t.bet(1, ante=10, blind=10)
    t.tap()
    t.draw(*map(" ".join, PACKETS))
    t.ask(c.Fill(count={25_00: 4}))
    t.ask(c.VoidRound(reason="Device failure"))


def live_through_everything(folder):
    """Gives the journal's path."""
    with _table(folder, NOON_MS) as t:
        t.set_up()
        for part in (_registries, _papers, _round_with_readers, _corrections, _mishaps, _weak_chip, _upkeep):
            part(t)
        _royal_flush_by_hand(t)
        _badges(t)
        _closing(t)
        _jackpots(t)
        _another_country(t)
    path, copy = t.service.store.path, folder / "copy.db"
    back_up(path, copy)
    restore(copy, path, None, t.at_ms)
    t.service.config.key_file.path.unlink()
    with _table(folder, t.at_ms) as t:
        _stop_in_mid_round(t)
    return path


def _counted(cells):
    """Without a rating's theoretical win, which is there only once it has been worked out."""
    return {key: value for key, value in cells.items() if key != "theoretical"}


def _said_of(path):
    with open_for_reading(path) as db:
        reports = {
            name: [_counted(row.cells) for row in report(db, name, Scope(), theory=False).rows]
            for name in get_args(ReportName)
        }
        alerts = {"T1": [alert.text for alert in alert_views(recover(db, "T1")[0])]}
    return {
        "heads": json_lines(run("verify", "--db", path, "--json").stdout)[-1]["heads"],
        "records": json_lines(run("export", "--db", path).stdout),
        "csv": run("export", "--db", path, "--format", "csv").stdout,
        "reports": reports,
        "alerts": alerts,
    }


def keep(name):
    with TemporaryDirectory() as folder:
        path = live_through_everything(Path(folder))
        said = json.dumps(_said_of(path)).encode()
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        files = {
            "db": path.read_bytes(),
            "json": said,
            "key": Path(folder, "journal.keys/T1.key").read_bytes(),
        }
    (KEPT / name).mkdir()  # Never a second time.
    for suffix, content in files.items():
        (KEPT / name / f"table.{suffix}.xz").write_bytes(lzma.compress(content))


if __name__ == "__main__":
    keep(sys.argv[1])
