"""Buy-ins, fills and credits, the counts, and the dealer's own money."""

import pytest

from dealer_assist.games import default_rules, parse_rules
from dealer_assist.journal.entries import latest_entries
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context, Request
from dealer_assist.table.format.events import CountDiffered
from dealer_assist.table.format.signing import fingerprint_of
from dealer_assist.table.refusals import ReadBack, Refusal
from dealer_assist.table.settings import Settings
from dealer_assist.view.books import paper_items
from tests.support.refusals import refused
from tests.support.rounds import LOSS, ROYAL, WIN, play_again, two_seats
from tests.support.tables import DEALER, MANAGER, OPENING_COUNT, SUPERVISOR, Engine

OPENING, HOUR_MS = 16_000_00, 3_600_000
CLOSE, OPEN = c.CloseTable(count=OPENING_COUNT), c.OpenTable(count=OPENING_COUNT)


def is_read_back(engine, command):
    try:
        engine.do(command, read_back=True, ask_pit=True)
    except ReadBack:
        return True
    return False


def test_papers_are_acknowledged_numbered_and_listed():
    engine = Engine()
    engine.do(c.BuyIn(amount=100_00, seat=3))
    assert engine.news == ["Buy-in of 100 is booked (entry 1, seat 3)"]
    fill = c.Fill(count={25_00: 4}, cashier="Test Cashier", runner="Test Runner")
    assert engine.needs(fill) == ("supervisor", ["Fill of 100 (4 × 25)", "Fills this shift: 0 → 100"])
    engine.approved(fill)
    engine.approved(c.Credit(count={5_00: 1}))
    assert [(item.text, item.note) for item in paper_items(engine.table, True)] == [
        ("Credit of 5", "Entry 3, slip 2, round 1"),
        ("Fill of 100", "Entry 2, slip 1, cashier Test Cashier, runner Test Runner, round 1"),
        ("Buy-in of 100", "Entry 1, seat 3, round 1"),
    ]
    play_again(engine)
    assert engine.news == []
    engine.approved(CLOSE)
    engine.approved(OPEN)
    engine.approved(fill)
    assert [(paper.number, paper.serial) for paper in engine.table.papers] == [(1, 3)]


@pytest.mark.parametrize(
    ("paper", "total"),
    [
        (c.BuyIn(amount=100_00), "Drop"),
        (c.Fill(count={25_00: 4}), "Fills"),
        (c.Credit(count={25_00: 4}), "Credits"),
    ],
)
def test_a_paper_is_reversed_once_by_a_signed_entry(paper, total):
    engine = Engine()
    engine.approved(paper)
    engine.approved(paper)
    reverse = c.ReversePaper(paper=2, reason="Entered twice")
    signer, (what, change) = engine.needs(reverse)
    assert (signer, "of 100 is reversed (entry 2" in what, change) == (
        "supervisor",
        True,
        f"{total} this shift: 200 → 100",
    )
    assert engine.approved(reverse)[0].reason == "Entered twice"
    assert abs(engine.table.tray.expected - OPENING) == 100_00
    assert [bool(item.actions) for item in paper_items(engine.table, True)] == [False, True]
    with refused(Refusal, "reversed already"):
        engine.approved(reverse)
    with refused(Refusal, "no entry 3"):
        engine.approved(c.ReversePaper(paper=3, reason="Mistyped"))


@pytest.mark.parametrize(
    ("units", "read_back", "signer"),
    [
        (2_999, False, None),
        (3_000, True, None),
        (16_000, True, None),
        (16_001, True, "supervisor"),
        (25_000, True, "manager"),
        (10_000_000_000, True, "manager"),
    ],
)
def test_a_large_buy_in_is_read_back_alerted_and_past_the_tray_signed(units, read_back, signer):
    buy_in, engine = c.BuyIn(amount=units * 100, seat=2), Engine()
    assert (is_read_back(Engine(), buy_in), engine.needs(buy_in)[0]) == (read_back, signer)
    engine.approved(buy_in, MANAGER)
    told = f"Seat 2: large cash buy-in of {units:,}: shift 1, entry 1"
    assert [alert.text for alert in engine.view().alerts] == [told] * read_back
    assert engine.needs(c.ReversePaper(paper=1, reason="Mistyped"))[0] == (
        "manager" if units >= 25_000 else "supervisor"
    )


def test_a_small_buy_in_that_the_tray_cannot_cover_is_read_back():
    engine = Engine(controls={"large_cash": 50_000})
    assert [is_read_back(engine, c.BuyIn(amount=amount)) for amount in (OPENING + 1, OPENING)] == [
        True,
        False,
    ]


def test_an_amount_typed_as_a_count_is_read_back_and_counts_once_it_was_seen():
    engine, fill = Engine(), c.Fill(count={1_000_00: 5000})
    assert engine.needs(fill) == (
        "manager",
        ["An unusual amount.", "Fill of 5,000,000 (5000 × 1,000)", "Fills this shift: 0 → 5,000,000"],
    )
    with refused(ReadBack, "unusual amount") as raised:
        engine.do(fill, approver=MANAGER, read_back=True)
    engine.do(fill, approver=MANAGER, read_back=True, seen=raised.value.shown.terms.digest)
    assert engine.table.tray.fills == 5_000_000_00
    counts = (OPENING_COUNT, OPENING_COUNT | {50: 1}, {50: 2000}, {50: 2001})
    assert [is_read_back(Engine(), c.Fill(count=count)) for count in counts] == [False, True, False, True]


def test_an_opening_is_shown_beside_the_last_closing():
    engine = Engine()
    engine.approved(CLOSE)
    assert engine.needs(c.OpenTable(count={5_00: 2000}))[1] == [
        "The tray, since the last closing: 16,000 → 10,000"
    ]
    counts = ({5_00: 2000}, {5_00: 2001}, *({100_00: chips} for chips in (80, 79, 320, 321)))
    assert [is_read_back(engine, c.OpenTable(count=count)) for count in counts] == [False, True] * 3


def test_a_credit_cannot_exceed_the_tray():
    engine = Engine()
    with refused(Refusal, "does not hold 16,000.50"):
        engine.approved(c.Credit(count=OPENING_COUNT | {50: 1}))
    engine.approved(c.Credit(count=OPENING_COUNT))
    assert engine.table.tray.expected == 0
    engine = two_seats()
    engine.do(c.Confirm(seat=2))
    with refused(Refusal, "does not hold"):
        engine.approved(c.Credit(count=OPENING_COUNT))


def test_a_closing_with_a_variance_is_counted_again_and_shows_what_is_left_open():
    engine = Engine()
    engine.do(c.CallSupervisor(reason="Dispute"))
    engine.bet(4, ante=25)
    short = c.CloseTable(count=OPENING_COUNT | {100_00: 99}, tips=42_00)
    with refused(ReadBack, "Count the tray again"):
        engine.do(short, read_back=True)
    assert engine.needs(short)[1] == [
        "The tray is 100 short.",
        "Chips worth 25 lie on the felt.",
        "Counted 15,900, expected 16,000.",
        "Tips: 42.",
        "Open alert. The dealer calls the supervisor: Dispute",
    ]
    assert not is_read_back(engine, CLOSE)
    engine.approved(short)
    report = engine.view().report
    assert (report.urgent, dict(report.lines)["Tips"], dict(report.lines)["Win"]) == (
        ("Variance",),
        "42",
        "-100",
    )


def test_the_count_rooms_drop_is_set_against_the_recorded_one():
    engine = Engine()
    engine.do(c.BuyIn(amount=100_00))
    with refused(Refusal, "Shift 1 has not been closed"):
        engine.do(c.CountDrop(shift=1, amount=100_00), SUPERVISOR)
    engine.approved(c.CloseTable(count=OPENING_COUNT | {100_00: 99}))
    engine.approved(OPEN)
    [counted] = engine.do(c.CountDrop(shift=1, amount=100_00), SUPERVISOR)
    assert dict(counted) == {"shift": 1, "counted": 100_00, "recorded": 100_00}
    engine.do(c.CountDrop(shift=1, amount=80_00), SUPERVISOR)
    assert [alert.text for alert in engine.view().alerts] == [
        "The drop box was counted 20 short: shift 1, counted 80"
    ]


def for_the_dealer(packets, rules="ultimate", most=5, **amounts):
    engine = Engine(rules, controls={"dealer_bet_max": most})
    engine.do(c.BetForDealer(seat=1, amounts={bet: units * 100 for bet, units in amounts.items()}))
    play_again(engine, packets, confirm=False)
    return engine


@pytest.mark.parametrize(
    ("packets", "players", "dealers", "notes"),
    [
        (
            WIN,
            50,
            5,
            ("Ante 5: pay 5, all to the tip box", "Blind 2: to the tip box", "Bonus 1: to the tip box"),
        ),
        (LOSS, -60, -7, ("Ante 5: take it", "Blind 2: take it", "Bonus 1: to the tip box")),
    ],
)
def test_bets_for_the_dealer_move_the_tray_and_stay_out_of_the_win(packets, players, dealers, notes):
    engine = for_the_dealer(packets, ante=5, blind=2, bonus=1)
    assert engine.view().felt.seats[0].payout.notes == tuple(f"Dealer's {note}" for note in notes)
    engine.do(c.Confirm())
    engine.approved(c.CloseTable(count={1_00: 16_000 - players - dealers}))
    report = engine.table.last_closing
    assert (report.variance, report.win, report.tray.dealer_bets) == (0, -players * 100, dealers * 100)


def test_a_bet_for_the_dealer_is_rounded_as_the_players_is():
    rules = parse_rules({"game": "ultimate", "payouts": {"smallest_chip": 1, "rounding": "down"}})
    engine = for_the_dealer(("Kd 9d 5d 3h 2c", "Qd 4d", "9c 7c"), rules, blind=5)
    engine.do(c.Confirm())
    assert engine.table.tray.dealer_bets == 7_00


def test_a_large_win_for_the_dealer_is_signed_for_or_owed():
    engine = for_the_dealer(ROYAL, most=50, blind=50)
    signer, [first, *_] = engine.needs(c.Confirm())
    assert (signer, first) == ("manager", "Seat 1 is paid 5,050, and the dealer 25,000.")
    engine.do(c.DeferWins(reason="No manager"))
    assert (engine.debts, engine.table.tray.expected) == ({(1, 1): 5_050_00, (1, 0): 25_000_00}, OPENING)
    engine.approved(c.MarkPaid(seat=0), MANAGER)
    assert (engine.table.tray.dealer_bets, engine.table.tray.players_net) == (25_000_00, 0)


@pytest.mark.parametrize(("house", "gain"), [("Qh 7d 2c", 250_00), ("Ah Ad Ac", 50_00)])
def test_the_dealers_ante_gets_the_bonus_at_its_odds_however_the_players_was_rounded(house, gain):
    bonus = {"straight_flush": 5, "three_of_a_kind": 4, "straight": "3:2"}
    rules = parse_rules({"game": "three-card-poker", "pays": {"ante_bonus": bonus}})
    engine = Engine(rules, controls={"dealer_bet_max": 100})
    engine.do(c.BetForDealer(seat=1, amounts={"ante": 100_00}))
    engine.bet(1, ante=5.5)
    engine.tap()
    engine.draw("9s 8d 7c", house)
    engine.bet(1, play=5.5)
    engine.tap()
    engine.do(c.Confirm())
    assert engine.table.tray.dealer_bets == gain


def test_one_correction_undoes_both_a_write_off_and_the_tip_that_was_owed_beside_it():
    engine = for_the_dealer(ROYAL, ante=5)
    engine.do(c.DeferWins(reason="No manager"))
    engine.approved(c.WriteOff(round=1, seat=1, reason="The player has left"), MANAGER)
    assert engine.debts == {(1, 0): 5_00}
    to_a_push = c.CorrectRound(round=1, cards={"seat1.1": "4c", "seat1.2": "2c"}, reason="Misread")
    engine.approved(to_a_push, MANAGER)
    assert (engine.debts, engine.table.written_off, engine.table.tray.expected) == ({}, (), OPENING)


def test_an_unpaid_win_for_the_dealer_follows_a_correction():
    engine = for_the_dealer(ROYAL, most=25, ante=5, blind=25)
    engine.do(c.DeferWins(reason="No manager"))
    straight = c.CorrectRound(round=1, cards={"seat1.2": "Kh"}, reason="Misread")
    assert engine.needs(straight)[1][:2] == [
        "Pay seat 1 its win of 60, once it is signed for.",
        "Put 30 into the tip box, once it is signed for.",
    ]
    assert {"Owed to seat 1 so far: 5,050 → 60", "Owed to the tip box so far: 12,505 → 30"} < {
        *engine.needs(straight)[1]
    }
    engine.approved(straight)
    engine.do(c.MarkPaid())
    assert (engine.table.tray.dealer_bets, engine.table.tray.players_net) == (30_00, 60_00)


def test_every_bet_for_the_dealer_is_named_at_the_showdown_and_outlasts_new_limits():
    engine = Engine(controls={"dealer_bet_max": 5})
    for seat in (1, 4):
        engine.do(c.BetForDealer(seat=seat, amounts={"ante": 5_00}))
    engine.approved(c.ChangeLimits(ante_min=1_00, ante_max=90_00, side_min=1_00, side_max=9_00))
    play_again(engine, confirm=False)
    assert engine.news == ["For the dealer: seat 1 wins 5 and seat 4 pushes."]


def test_a_slip_like_the_last_one_is_pointed_out():
    engine, fill = Engine(), c.Fill(count={25_00: 4})
    for command in (c.Credit(count={25_00: 1}), fill, c.BuyIn(amount=5_00)):
        engine.approved(command)
    warning = "The last slip, entry 2, was for the same chips."
    others = (fill, c.Credit(count=fill.count), c.Fill(count={100_00: 1}))
    assert [warning in engine.needs(each)[1] for each in others] == [True, False, False]


def test_a_void_returns_a_bet_for_the_dealer():
    engine = for_the_dealer(WIN, ante=5)
    engine.approved(c.VoidRound(reason="Misdeal"))
    assert (engine.table.tray.expected, engine.table.round.dealer_bets) == (OPENING, ())


def test_a_bet_for_the_dealer_needs_the_houses_leave_and_an_open_spot():
    def bet(**amounts):
        return c.BetForDealer(seat=1, amounts=amounts)

    with refused(Refusal, "takes no bets for the dealer"):
        Engine().do(bet(ante=1_00))
    engine = Engine(controls={"dealer_bet_max": 5})
    for wrong, words in (
        (bet(ante=5_01), "at most 5"),
        (bet(play=1_00), "Seat 1 has no such"),
        (bet(ante=0), "No bet was"),
    ):
        with refused(Refusal, words):
            engine.do(wrong)
    engine.do(bet(ante=5_00, bonus=1_00))
    engine.do(bet(ante=5_00, bonus=0))
    engine.bet(1, ante=10, blind=10)
    engine.tap()
    engine.draw(*WIN)
    with refused(Refusal, "no such bet open"):
        engine.do(bet(bonus=1_00))
    engine.do(bet(play=5_00))
    assert engine.view().prompt.details[-1] == "For the dealer: seat 1 Ante 5 and seat 1 Play 5."


def test_a_new_currency_waits_for_the_closing_and_new_devices_do_not():
    engine = Engine()
    yen = Settings.model_validate(
        {"currency": "JPY", "chip_readers": False, "limits": {"ante": {"min": 500, "max": 9000}}}
    )
    configure = r.Configure(offer=r.Offer(rules=default_rules("casino-holdem")), settings=yen)
    engine.read(configure)
    assert engine.table.settings == Settings(chip_readers=False)
    assert engine.view().alerts[0].text.endswith("EUR until that shift closes, and then JPY")
    engine.do(c.Acknowledge(alert=1), SUPERVISOR)
    assert engine.read(configure) == []
    with refused(Refusal, "in the new currency"):
        engine.do(c.ChangeGame(offer="any"), SUPERVISOR)
    engine.approved(CLOSE)
    engine.read(configure)
    assert (engine.table.settings, engine.table.rules.game) == (yen, "casino-holdem")


@pytest.mark.parametrize(("hours", "day"), [(35, "2026-06-14"), (24.01, "2026-06-14"), (24, "2026-06-15")])
def test_a_step_back_of_more_than_a_day_is_followed_also_from_mid_round(hours, day):
    engine = Engine()
    engine.at_ms += 12 * HOUR_MS
    play_again(engine, confirm=False)
    engine.at_ms -= int(hours * HOUR_MS)
    engine.do(c.Confirm())
    engine.do(c.BuyIn(amount=5_00))
    assert (str(engine.table.last_record.day), str(engine.table.day)) == ("2026-06-15", day)
    engine.at_ms -= 20 * HOUR_MS * (hours > 24)
    engine.do(c.BuyIn(amount=5_00))
    assert str(engine.table.day) == day


def test_a_closing_keeps_its_currency_its_earlier_counts_and_the_cause_of_its_alert():
    engine = Engine()
    for variance in (-5_00, -100_00, -5_00):
        engine.read(r.Observe(event=CountDiffered(variance=variance)))
    engine.approved(c.CloseTable(count=OPENING_COUNT | {100_00: 99}))
    report = engine.table.last_closing
    assert (report.earlier_variances, report.currency) == ((-5_00,), "EUR")
    assert engine.view().alerts[0].text == "The tray is 100 short: shift 1, counted 15,900"


def test_a_slip_needs_a_chip_and_each_epoch_has_its_series():
    engine = Engine()
    with refused(Refusal, "at least one chip"):
        engine.approved(c.Fill(count={5_00: 0}))
    fill = Request(c.Fill(count={5_00: 1}), engine.at_ms, author=DEALER, approver=SUPERVISOR)
    assert decide(engine.table, fill, Context(epoch=3)).table.last_serial == 2_000_001


def test_a_bet_for_the_dealer_that_wins_nothing_leaves_no_debt():
    engine = for_the_dealer(ROYAL, bonus=5)
    engine.do(c.DeferWins(reason="No manager"))
    assert engine.debts == {(1, 1): 5_050_00}
    engine = for_the_dealer(ROYAL, blind=5)
    engine.do(c.DeferWins(reason="No manager"))
    two_pair = c.CorrectRound(round=1, cards={"seat1.2": "Qh"}, reason="Misread")
    assert "Owed to the tip box so far: 2,500 → 0" in engine.needs(two_pair)[1]
    engine.approved(two_pair)
    assert engine.debts == {(1, 1): 50_00}


def test_a_bet_for_the_dealer_is_rounded_up_where_the_players_is():
    rules = parse_rules({"game": "ultimate", "payouts": {"smallest_chip": 1}})
    engine = for_the_dealer(("Kd 9d 5d 3h 2c", "Qd 4d", "9c 7c"), rules, blind=5)
    assert engine.table.round.dealer_bets[0].by_hand
    engine.do(c.Confirm())
    assert engine.table.tray.dealer_bets == 8_00


def test_a_papers_news_ends_as_bets_lock_and_as_the_round_or_the_shift_ends():
    engine, buy_in = Engine(), c.BuyIn(amount=5_00)
    engine.bet(1, ante=10, blind=10)
    for step in (engine.tap, lambda: engine.approved(c.VoidRound(reason="Misdeal"))):
        engine.do(buy_in)
        assert engine.table.last_paper
        step()
        assert engine.table.last_paper is None
    engine.chips.clear()
    engine.do(buy_in)
    engine.approved(CLOSE, MANAGER)
    assert (engine.table.last_paper, engine.table.stock) == (None, {})


def test_a_count_that_differed_stays_with_its_shift():
    engine = Engine()
    with pytest.raises(ReadBack) as asked:
        engine.do(c.CloseTable(count={5_00: 1}), read_back=True)
    assert (asked.value.why, asked.value.shown.rules) == ("count_again", engine.table.rules)
    engine.read(r.Observe(event=CountDiffered(variance=5_00 - OPENING)))
    for earlier in ((5_00 - OPENING,), ()):
        engine.approved(CLOSE)
        assert engine.table.last_closing.earlier_variances == earlier
        engine.approved(OPEN)


def test_the_last_closing_names_the_key_that_signed_it():
    engine = Engine()
    engine.approved(CLOSE)
    closing = engine.table.last_closing
    with engine.recorder.store.reading() as db:
        [signature] = latest_entries(db, "T1", 1)
    assert (closing.key, closing.head) == (fingerprint_of(signature.event().key), signature.event().closing)
    engine.approved(OPEN)
    play_again(engine)
    assert engine.table.last_closing == closing
