"""Every kind of screen, from the real engine and projection, at its most crowded."""

from itertools import islice
from pathlib import Path

import pytest
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractButton

from dealer_assist import api
from dealer_assist.games import default_rules
from dealer_assist.journal.custody import JournalLost
from dealer_assist.runtime.http_errors import refused_for
from dealer_assist.table import commands as c
from dealer_assist.table.decision import Request
from dealer_assist.table.format.records import Alert
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.readings import PayoutsSeen, RaiseAlert
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.rows import parse_command
from dealer_assist.view.books import paper_items
from dealer_assist.view.projection import past_round, project, staff_member
from kiosk.window import KioskWindow
from tests.support.jackpots import ALL_SIDE_BETS, jackpot_rules
from tests.support.large_games import large_rules, shuffled, stakes
from tests.support.tables import DEALER, MANAGER, NOON_MS, OPENING_COUNT, Engine

HANDS = ("Ah Kh", "9d 9s", "7c 2d", "Qs 7d", "Ks 4c", "3h 8h", "Qc As")
BOARD, HOUSE = "Qh Jh Th 4d 9c", "Qd 6s"
# The side bets, and the packets as a shuffler gives them.
JACKPOT_DEALS = {
    "ultimate": (
        ALL_SIDE_BETS,
        ("Qs Js Ts Jh 2d", "Ah Kh", "Qd Qc", "As Ks", "Ad Ac", "7c 4d", "6h 5h", "9d 8c", "Jd 3c"),
    ),
    "caribbean-stud": (
        ["jackpot"],
        (
            *("Qd Qc 9d 7c 2d", "2h 5h 7h 9h Jh", "As Ks Qs Js Ts", "Ah Kh Qh 4d 2c"),
            *("3h 5d 8h Th Jd", "2s 4s 6h 8d Tc", "6d 6c 6s 9c 9s", "Ad Kc Jc 8s 3d"),
        ),
    ),
    "three-card-poker": (
        ["pair_plus", "six_card"],
        ("Ah 2d 3c", "Qd Qc 9d", "As Ks Qs", "Kh 9h 4d", "7c 4h 2s", "6h 5h Jd", "9c 8d Ts", "Kd Jh Qh"),
    ),
}
WIDE_LIMITS = {"ante": {"min": 5, "max": 10_000}, "side": {"min": 1, "max": 5_000}}
DEVICES = (
    api.DeviceView(name="Shuffler", kind="cards", ok=True),
    api.DeviceView(name="Reader 1", kind="chips", ok=True),
)
LOST_READER = api.DeviceView(
    name="Reader 2", kind="chips", ok=False, problem="It does not answer.", remedy="Enter bets by hand."
)


class StillClient(QObject):
    """Holds a view that a test has made. It is for looking at screens: a command is only tried."""

    changed = Signal()

    def __init__(self, view, engine=None):
        super().__init__()
        self.view, self.engine = view, engine
        self.person, self.signed_in = staff_member(DEALER), True

    def recent(self, done):
        table = self.engine.table
        done([past_round(*self.engine.past_round(n), table) for n in range(table.round.number - 1, 0, -1)])

    def papers(self, done):
        done(list(paper_items(self.engine.table, True)))

    def send(self, command, done, seen, **_):
        request = Request(parse_command(command), NOON_MS, author=DEALER, read_back=True, seen=seen)
        with pytest.raises(Refusal) as raised:
            self.engine.recorder.rehearse(request, self.engine.felt())
        done(refused_for(raised.value))

    def await_badge(self, *_):
        pass

    def close(self):
        pass


def scenes(game, antes):
    """Yields a name, a view, its engine, and the tiles to tap."""
    rules = default_rules(game)
    table = Engine(rules, limits=WIDE_LIMITS)
    ultimate, (ante, side, play) = game == "ultimate", _bet_names(rules)

    def scene(name, *taps, devices=DEVICES):
        return name, table.view(DEALER).model_copy(update={"devices": devices}), table, taps

    def bet():
        table.chips.clear()
        for seat, amount in enumerate(antes, start=1):
            table.bet(seat, **{ante: amount, side: amount // 5}, **({"blind": amount} if ultimate else {}))

    def deal():
        bet()
        table.tap()
        table.draw(BOARD, *HANDS, HOUSE)

    yield scene("empty")
    for page in ("rules", "menu", "recall"):
        yield scene(f"empty-{page}", page)
    yield scene("fill", "menu", "fill", "key:2", "key:0", "key:next", "key:7")
    names = ("field:cashier", "key:a", "field:runner", "key:b", "primary")
    yield scene("fill-approval", "menu", "fill", "key:2", "key:next", "key:7", *names, "field:secret")
    yield scene("nothing-counted", "menu", "fill", *names)
    yield scene("read-back", "menu", "fill", "key:5", "key:0", "key:0", "key:0", *names)
    yield scene("limits", "menu", "change_limits")
    bet()
    yield scene("betting")
    yield scene("enter-bets", "seat3")
    for seat in range(1, 8):
        table.bet(seat, **{ante: 20_000 + seat, side: 6_000})
    table.tap()
    yield scene("problems")
    yield scene("problem-seat", "seat2")
    bet()
    table.tap()
    table.draw(BOARD, *HANDS[:3])
    yield scene("dealing")
    table.draw(*HANDS[3:], HOUSE)
    added = Alert(kind="chips_added", round=1, seat=4, bet=ante, amount=25_00)
    table.read(RaiseAlert(alert=added))
    table.bet(4, **{ante: antes[3] + 25})
    yield scene("alarm")
    table.bet(4, **{ante: antes[3]})
    yield scene("deciding", devices=(*DEVICES, LOST_READER))
    yield scene("devices", "devices", devices=(*DEVICES, LOST_READER))
    yield scene("exposed", "menu", "expose_card")
    for seat in (1, 2, 4, 6, 7):
        table.bet(seat, **{play: antes[seat - 1] * (4 if ultimate else 2)})
    while not table.table.last_street:
        table.tap()
    yield scene("folds")
    yield scene("fold-seat", "seat3")
    table.tap()
    yield scene("showdown")
    for seat in (1, 3, 4):
        yield scene(f"showdown-{seat}", f"seat{seat}")
    yield scene("showdown-menu", "menu")
    yield scene("correct-cards", "menu", "correct_cards", "card:Ac")
    swaps = [f"card:{card}" for card in islice(shuffled(), 21)]
    yield scene("correct-approval", "menu", "correct_cards", *swaps, "choice:Misread card", "primary")
    yield scene("large-payout", "primary")
    yield scene("void", "menu", "void_round")
    yield scene("void-approval", "menu", "void_round", "choice:Misdeal", "primary")
    table.approved(c.Confirm(seat=7), MANAGER)
    table.read(PayoutsSeen(checks=(PayoutCheck(seat=6, verdict="overpaid", difference=25_00),)))
    yield scene("wrong-payout")
    yield scene("alerts", "alerts")
    table.approved(c.OverridePayout(seat=6, reason="The player has left"))
    table.approved(c.Confirm(), MANAGER)
    yield scene("recall", "recall")
    yield scene("corrections", "recall", "correct")
    deal()
    table.approved(c.CardsByHand())
    table.tap()
    table.do(c.CardsDiffer() if table.table.showdown else c.ExposeCard(holder="house", reason="Flipped"))
    yield scene("stopped")
    table.approved(c.VoidRound(reason="Misdeal"))
    table.chips.clear()
    yield scene("after-void")
    yield scene("recall-void", "recall")
    for seat in range(1, 8):
        table.approved(c.CorrectRound(round=1, seat=seat, amounts={side: 9_999_50}, reason="Tag"), MANAGER)
    fill = c.Fill(count={1_000_00: 900, 25_00: 40}, cashier="A cashier's long name", runner="A runner's too")
    for command in (fill, c.BuyIn(amount=12_500_00, seat=3), fill, c.ReversePaper(paper=3, reason="Twice")):
        table.approved(command, MANAGER)
    table.do(c.AnswerAsk(ask=table.ask(fill), approve=False, reason="The cage is counting"), MANAGER)
    table.ask(c.CorrectRound(round=1, cards={"board.1": "2h"}, reason="Player's dispute upheld"))
    yield scene("owed")
    yield scene("owed-menu", "menu")
    for page in ("tray", "debts", "requests"):
        yield scene(page, "menu", page)
    yield scene("closing", "menu", "close_table", "key:7")
    yield scene("recount", "menu", "close_table", "key:7", "primary")
    yield scene("closing-approval", "menu", "close_table", "key:7", "primary", "stands")
    table.approved(c.CloseTable(count=OPENING_COUNT, tips=1_250_00))
    yield scene("closed")

    capped = rules.model_copy(update={"payouts": rules.payouts.model_copy(update={"cap": 1_000_00})})
    table = Engine(capped, limits=WIDE_LIMITS)
    bet()
    table.tap()
    table.draw("Qh Jh Th 4d 8c", *HANDS, "2c 6s")
    for seat, amount in enumerate(antes, start=1):
        table.bet(seat, **{play: amount * (4 if ultimate else 2)})
    while table.table.phase != "paying":
        table.tap()
    yield scene("capped", "seat1")
    yield "halted", project(table.table, "T1", halted=JournalLost(Path("T1.db"))), None, ()

    yield from by_hand_scenes(rules, antes, " ".join((BOARD, HOUSE, *HANDS[::-1])).split())


def by_hand_scenes(rules, antes, cards):
    """`cards` are typed in the order in which they are asked for."""
    game, cards = rules.definition, iter(cards)
    table = Engine(rules, limits=WIDE_LIMITS, card_source="hand", chip_readers=False)

    def scene(name, *taps):
        return name, table.view(DEALER), table, taps

    yield scene("by-hand-empty")
    for seat, ante in enumerate(antes, start=1):
        own_limits = {bet.name: bet.limits.max // 100 for bet in game.bets if bet.limits}
        amounts = {bet: stake * 100 for bet, stake in (stakes(game, ante) | own_limits).items()}
        table.do(c.EnterBets(seat=seat, amounts=amounts))
    yield scene("by-hand-bets", "seat3")
    yield scene("by-hand-keypad", "seat3", f"bet:{game.ante}:other", "key:7")
    table.tap()
    for seat in (1, 2, 4, 6, 7):
        table.do(
            c.EnterBets(seat=seat, amounts={game.play: antes[seat - 1] * 100 * game.streets[0].multiples[0]})
        )
    while table.table.phase != "paying":
        if table.table.phase == "deciding":
            yield scene(f"by-hand-street-{table.table.round.stage}")
            table.tap()
        else:
            place = table.table.places_to_enter[0]
            if place.endswith(".1") or place == "board.2":
                yield scene(f"entering-{place}")
            table.enter(next(cards))
    yield scene("by-hand-paying")
    yield scene("change-a-card", "menu", "erase_card", "choice:house.1")
    table.approved(c.Confirm(), MANAGER)
    table.approved(
        c.CorrectRound(round=1, seat=3, amounts=dict.fromkeys(game.bet_named, 0), reason="Empty"), MANAGER
    )
    yield scene("by-hand-owed")
    yield scene("add-a-seat", "recall", "correct", "correct_round:1:3:add")


def large_scenes(name, antes, cap=None):
    """As `scenes`, for a house's game with many bets or cards."""
    rules = large_rules(name)
    rules = rules.model_copy(update={"payouts": rules.payouts.model_copy(update={"cap": cap})})
    game, table, deck = rules.definition, Engine(rules, limits=WIDE_LIMITS), shuffled()

    def scene(name, *taps):
        return name, table.view(), table, taps

    for seat, ante in enumerate(antes, start=1):
        own_limits = {bet.name: bet.limits.max // 100 for bet in game.bets if bet.limits}
        table.bet(seat, **stakes(game, ante) | own_limits)
    yield scene("betting")
    yield scene("enter-bets", "seat3")
    yield scene("rules", "rules")
    if len(table.view().game.pay_tables) > 3:
        yield scene("more-rules", "rules", "more")
    table.tap()
    packets = [len(game.layout.board), *[game.layout.seat] * len(antes), game.layout.house]
    table.draw(*(" ".join(islice(deck, cards)) for cards in packets if cards))
    for seat in (1, 2, 4, 6, 7):
        table.bet(seat, **{game.play: antes[seat - 1] * game.streets[0].multiples[0]})
    yield scene("deciding")
    while not table.table.last_street:
        table.tap()
    yield scene("folds")
    while table.table.phase != "paying":
        table.tap()
    table.approved(c.Confirm(seat=5), MANAGER)
    for seat in range(1, 7):
        yield scene(f"showdown-{seat}", f"seat{seat}")
    yield scene("correct-cards", "menu", "correct_cards", "card:As", "card:Ah")
    if cap is None:
        yield from by_hand_scenes(rules, antes, shuffled())


def jackpot_scenes(game, antes):
    """As `scenes`, with every side bet at every seat. Seat 3 has a royal flush."""
    side_bets, packets = JACKPOT_DEALS[game]
    rules = jackpot_rules(game, side_bets)
    game = rules.definition

    def scene(name, *taps):
        return name, table.view(DEALER), table, taps

    def bets(ante):
        return stakes(game, ante) | ({game.meter_bet.name: 5} if game.meter_bet else {})

    def deal():
        for seat, ante in enumerate(antes, start=1):
            table.bet(seat, **bets(ante), **{game.play: 0})
        yield scene("betting")
        table.tap()
        yield scene("collect")
        table.draw(*packets)
        for seat in (1, 2, 3, 4, 7):
            table.bet(seat, **{game.play: antes[seat - 1] * game.streets[0].multiples[0]})
        yield scene("deciding")

    table = Engine(rules, limits=WIDE_LIMITS)
    yield scene("menu", "menu")
    yield scene("rules", "rules")
    if game.meter_bet:
        yield scene("more-rules", "rules", "more")
        yield scene("last-rules", "rules", "more", "more")
        yield scene("adjust", "menu", "adjust_meter", "key:7", "key:sign")
        yield scene("adjust-approval", "menu", "adjust_meter", "key:7", "field:reason", "key:a", "primary")
    yield from deal()
    while table.table.phase != "paying":
        table.tap()
    yield scene("showdown")
    for seat in (1, 2, 4, 6):
        yield scene(f"showdown-{seat}", f"seat{seat}")
    if game.meter_bet:
        yield scene("count", "primary")
        table.do(c.CountStub(cards=52 - len(table.table.plan)))
        yield scene("signing", "primary")
        table.approved(c.SignPayout(seat=3), MANAGER)
        yield scene("signed", "seat3")
        for seat in (1, 2, 4, 6):
            yield scene(f"envy-{seat}", f"seat{seat}")
    yield scene("correct-bets", "seat2", "seat2", "correct_bets:2")
    yield scene("correct-cards", "menu", "correct_cards")
    table.approved(c.Confirm(), MANAGER)
    table.chips.clear()
    yield scene("after")
    yield scene("recall", "recall", "seat3")
    yield scene("add-a-bet", "recall", "correct", "correct_round:1:3")
    list(deal())
    table.approved(c.VoidRound(reason="Misdeal"))
    table.chips = {spot: amount for spot, amount in table.chips.items() if spot[1] != game.play}
    yield scene("void")

    table = Engine(rules, limits=WIDE_LIMITS, card_source="hand", chip_readers=False, shared_meter=True)
    for seat, ante in enumerate(antes, start=1):
        table.do(c.EnterBets(seat=seat, amounts={bet: stake * 100 for bet, stake in bets(ante).items()}))
    yield scene("by-hand-bets", "seat3")
    yield scene("by-hand-keypad", "seat3", f"bet:{game.ante}:other", "key:7")
    table.tap()
    holders = ["board"] * bool(game.layout.board) + [f"seat{seat}" for seat in range(1, 8)] + ["house"]
    lying = {
        f"{holder}.{number}": card
        for holder, packet in zip(holders, packets, strict=True)
        for number, card in enumerate(packet.split(), start=1)
    }
    while table.table.phase != "paying":
        if table.table.phase == "deciding":
            if table.table.round.stage == 1:
                for seat in (1, 2, 3, 4, 7):
                    play = antes[seat - 1] * 100 * game.streets[0].multiples[0]
                    table.do(c.EnterBets(seat=seat, amounts={game.play: play}))
                yield scene("by-hand-deciding")
            table.tap()
            continue
        place = table.table.places_to_enter[0]
        if place in ("house.1", "seat6.1", "seat3.1", "seat2.1", "seat1.1"):
            yield scene(f"entering-{place}")
        if place == "seat3.1":
            table.approved(c.Confirm(seat=7), MANAGER)
        table.enter(lying[place])
    for seat in (3, 4, 7):
        yield scene(f"by-hand-paying-{seat}", f"seat{seat}")


def _bet_names(rules):
    return (
        next(bet.name for bet in rules.definition.bets if bet.spot == spot)
        for spot in ("ante", "side", "play")
    )


def opened(view, engine=None, taps=(), size=(1280, 800)):
    window = KioskWindow(StillClient(view, engine))
    window.resize(*size)
    window.show()
    for tap in taps:
        window.findChild(QAbstractButton, tap).click()
    window.repaint()
    return window
