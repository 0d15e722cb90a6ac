"""Whatever people do, against books that are kept apart from the product.

The tray balances, no debt vanishes, no money moves unsigned, and every decided round can be paid.
The model uses only the commands that were sent, and whether they were taken.
"""

import random
from collections import Counter

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from dealer_assist.journal.recorder import Recorder
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.runner import Runner
from dealer_assist.table import readings as r
from dealer_assist.table.format import events as e
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.rows import parse_command
from dealer_assist.table.settings import Settings
from tests.support.journals import faults_in
from tests.support.tables import DEALER, MANAGER, RELIEF, SUPERVISOR, Engine

PEOPLE = (DEALER, RELIEF, SUPERVISOR, MANAGER)
# They deal nothing and are never disabled, so that the end of each run has someone to sign.
OWNER, LAST_DEALER = (
    Person(id="owner", name="Owner", role="manager"),
    Person(id="last", name="Last", role="dealer"),
)
RANK = {"dealer": 0, "supervisor": 1, "manager": 2}
SETTINGS = {"chip_readers": False, "controls": {"dealer_bet_max": 5}}
BOARD, HOUSE, FIRST_CARD = "Qs Js Ts 3h 3d", "8d 8c", {1: "As", 2: "9d"}
# By a seat's second card: what an Ante of 1 wins, with its Blind and a Play of 4x.
NETS = {1: {"Ks": 505, "Ah": 5, "2c": -6}, 2: {"Kd": 6, "9h": 5, "4c": -6}}
SEEDS = st.integers(0, 2**32)


def rank_for(units):
    return 2 if units >= 25_000 else 1 if units >= 5_000 else 0


def count_of(units):
    return {1_000_00: max(units, 0) // 1000, 1_00: max(units, 0) % 1000}


class Books:
    """In whole units. `tray` is None while the table is closed."""

    def __init__(self):
        self.tray, self.shift, self.currency, self.dealer = 16_000, 1, "EUR", DEALER
        self.papers, self.debts, self.forgiven, self.unsigned = [], Counter(), Counter(), set()
        self.rounds, self.number = {}, 1  # Each is a dict. The one called `number` is in play.

    def carry_out(self, command, author):
        """Gives the rank that had to sign, and those who dealt the round concerned."""
        return getattr(self, command["type"])(**command | {"author": author}) or (0, ())

    def net(self, number, seat):
        played = self.rounds[number]
        return played["antes"][seat] * NETS[seat][played["cards"][seat]]

    def take_table(self, author, **_):
        playing, changes, self.dealer = self.rounds.get(self.number), author != self.dealer, author
        if playing and changes:
            before = tuple(playing["dealers"])
            playing["dealers"].append(author.id)
            return 1, before
        return None

    def open_table(self, count, **_):
        assert self.tray is None
        self.tray, self.shift, self.papers = (
            sum(chip * n for chip, n in count.items()) // 100,
            self.shift + 1,
            [],
        )
        return 1, ()

    def close_table(self, count, **_):
        assert count == count_of(self.tray)
        self.tray = None
        return 1, ()

    def buy_in(self, amount, **_):
        needed = 2 if amount >= 25_000_00 else int(amount > self.tray * 100)
        self.paper(-amount // 100)
        return needed, ()

    def fill(self, count, type, **_):
        units = sum(chip * n for chip, n in count.items()) // 100
        assert type == "fill" or units <= self.tray
        self.paper(units if type == "fill" else -units)
        return max(rank_for(units), 1), ()

    credit = fill

    def paper(self, units):
        self.tray += units
        self.papers.append(units)

    def reverse_paper(self, paper, **_):
        units, self.papers[paper - 1] = self.papers[paper - 1], None
        self.tray -= units
        return max(rank_for(abs(units)), 1), ()

    def confirm(self, seat=None, type="confirm", **_):
        playing, needed = self.rounds[self.number], 0
        for each in [seat] if seat else playing["antes"].keys() - playing["paid"].keys():
            net = playing["paid"][each] = self.net(self.number, each)
            tip = playing["tips"].get(each, 0) * (1 if net > 0 else -1)
            if type == "confirm":
                self.tray -= net + tip
                needed = max(needed, rank_for(net))
            else:
                assert rank_for(net)
                self.debts.update({(self.number, each): net, (self.number, 0): tip})
                playing.setdefault("deferred_tips", {})[each] = tip
                self.unsigned.add((self.number, each))
        self.number += playing["paid"].keys() == playing["antes"].keys()
        return needed, playing["dealers"]

    defer_wins = confirm

    def void_round(self, **_):
        playing = self.rounds[self.number]
        self.debts.update({(self.number, seat): -net for seat, net in playing["paid"].items()})
        playing["void"], self.number = True, self.number + 1
        return max([1, *(rank_for(abs(net)) for net in playing["paid"].values())]), playing["dealers"]

    def correct_round(self, round, cards, **_):
        [(place, card)] = cards.items()
        seat, played = int(place[4]), self.rounds[round]
        assert round < self.number
        assert "void" not in played
        before, played["cards"][seat] = self.net(round, seat), card
        difference = self.net(round, seat) - before
        # What the house gave up, or never paid, is not refunded.
        forgiven = self.forgiven[round, seat]
        undone = (
            min(abs(forgiven), abs(difference)) * (forgiven * difference < 0) * (1 if forgiven > 0 else -1)
        )
        self.forgiven[round, seat] -= undone
        self.debts[round, seat] += difference + undone
        if self.debts[round, 0]:
            self.debts[round, 0] = sum(
                tip for at, tip in played["deferred_tips"].items() if self.net(round, at) > 0
            )
        if not self.debts[round, seat]:
            self.unsigned.discard((round, seat))
        return max(rank_for(abs(difference)), 1), played["dealers"]

    def mark_paid(self, round, seat, type, **_):
        units, unsigned = self.debts.pop((round, seat)), (round, seat) in self.unsigned
        self.unsigned.discard((round, seat))
        if type == "write_off":
            self.forgiven[round, seat] += units
            return max(rank_for(abs(units)), 1), self.rounds[round]["dealers"]
        self.tray -= units * (self.rounds[round]["currency"] == self.currency)
        return rank_for(abs(units)) * unsigned, self.rounds[round]["dealers"]

    write_off = mark_paid


class Money(RuleBasedStateMachine):
    @initialize()
    def open_table(self):
        self.engine, self.books = Engine(**SETTINGS), Books()
        self.asks, self.disabled, self.configured = {}, set(), "EUR"
        for person in (*PEOPLE, OWNER):
            self.staff.add(person, "none")

    @property
    def staff(self):
        return Staff(Runner(self.engine.recorder, lambda: self.engine.at_ms))

    def send(self, command, author, approver=None, ask_pit=False):
        """Whether it was taken."""
        if self.disabled & {author, approver}:  # They cannot sign in.
            return False
        try:
            events = self.engine.do(parse_command(command), author, approver=approver, ask_pit=ask_pit)
        except Refusal:
            return False
        if asked := [event for event in events if isinstance(event, e.ApprovalAsked) and not event.again]:
            self.asks[asked[0].id] = command, author, (self.books.shift, self.books.tray is None)
        else:
            self.book(command, author, approver)
        return True

    def book(self, command, author, approver):
        dealer = self.books.dealer
        assert author == dealer or RANK[author.role] or command["type"] == "take_table"
        needed, dealt = self.books.carry_out(command, author)
        if needed:
            assert approver not in (None, author, dealer), command
            assert approver.id not in dealt
            assert RANK[approver.role] >= needed
        if command["type"] == "close_table":
            assert self.engine.table.last_closing.variance == max(
                -self.engine.table.last_closing.tray.expected, 0
            )
            self.follow_config()

    def follow_config(self):
        if self.books.number not in self.books.rounds:
            config = Settings.model_validate(SETTINGS | {"currency": self.configured})
            self.engine.read(r.Configure(offer=r.Offer(rules=self.engine.table.rules), settings=config))
            self.books.currency = self.configured if self.books.tray is None else self.books.currency

    def deal(self, dice):
        books, engine = self.books, self.engine
        if books.tray is None or books.number in books.rounds or books.dealer in self.disabled:
            return
        antes, tips = (
            {seat: dice.choice((5, 10, 50)) for seat in NETS},
            {dice.choice((1, 2)): dice.choice((1, 5))},
        )
        cards = {seat: dice.choice(list(nets)) for seat, nets in NETS.items()}

        def do(**command):
            engine.do(parse_command(command), books.dealer)

        for seat, ante in antes.items():
            do(type="enter_bets", seat=seat, amounts={"ante": ante * 100, "blind": ante * 100})
        for seat, tip in tips.items():
            do(type="bet_for_dealer", seat=seat, amounts={"ante": tip * 100})
        do(type="tap")
        engine.draw(BOARD, *(f"{FIRST_CARD[seat]} {cards[seat]}" for seat in NETS), HOUSE)
        for seat, ante in antes.items():
            do(type="enter_bets", seat=seat, amounts={"play": ante * 400})
        for _ in range(3):
            do(type="tap")
        played = {"antes": antes, "cards": cards, "tips": tips, "paid": {}, "dealers": [books.dealer.id]}
        books.rounds[books.number] = played | {"currency": books.currency}

    def some_command(self, dice):
        books, seat = self.books, dice.choice((1, 2))
        units, reason = dice.choice((100, 4_000, 20_000, 30_000)), {"reason": "Test"}
        round_, debtor = dice.choice([key for key, amount in books.debts.items() if amount] or [(1, 1)])
        cards = {f"seat{seat}.2": dice.choice(list(NETS[seat]))}
        settled = [n for n, played in books.rounds.items() if n < books.number and "void" not in played]
        stuck = books.dealer in self.disabled
        weighted = [
            (20 if stuck else 1, {"type": "take_table"}),
            (20 if books.tray is None else 0.2, {"type": "open_table", "count": count_of(units)}),
            (0.7, {"type": "close_table", "count": count_of(books.tray or 0)}),
            (1, {"type": "buy_in", "amount": units * 100}),
            (2, {"type": dice.choice(("fill", "credit")), "count": count_of(units)}),
            (1, {"type": "reverse_paper", "paper": dice.randint(1, len(books.papers) + 1), **reason}),
            (2, {"type": "confirm", "seat": dice.choice((1, 2, None))}),
            (3, {"type": "confirm", "seat": 2}),
            (3, {"type": "defer_wins", **reason}),
            (1, {"type": "void_round", **reason}),
            (4, {"type": "correct_round", "round": dice.choice(settled or [1]), "cards": cards, **reason}),
            (1, {"type": "mark_paid", "round": round_, "seat": debtor}),
            (1, {"type": "write_off", "round": round_, "seat": debtor, **reason}),
        ]
        weights, commands = zip(*weighted, strict=True)
        return dice.choices(commands, weights)[0]

    @rule(seed=SEEDS)
    def work(self, seed):
        dice = random.Random(seed)
        for _ in range(40):
            if dice.random() < 0.15:
                self.deal(dice)
            command = self.some_command(dice)
            anyone = command["type"] == "take_table" or dice.random() < 0.15
            approver = dice.choice((None, None, RELIEF, SUPERVISOR, SUPERVISOR, MANAGER, OWNER))
            self.send(
                command, dice.choice(PEOPLE) if anyone else self.books.dealer, approver, dice.random() < 0.8
            )
            self.the_books_agree()

    @rule(seed=SEEDS, by=st.sampled_from([SUPERVISOR, MANAGER, OWNER]))
    def answer(self, seed, by):
        dice = random.Random(seed)
        for ask, (command, author, shift) in list(self.asks.items())[-4:] * (by not in self.disabled):
            approve = dice.random() < 0.8
            try:
                self.engine.do(parse_command({"type": "answer_ask", "ask": ask, "approve": approve}), by)
            except Refusal:
                continue
            del self.asks[ask]
            if approve:
                assert author not in self.disabled
                assert shift == (self.books.shift, self.books.tray is None)
                self.book(command, author, by)

    @rule(person=st.sampled_from(PEOPLE))
    def disable_or_enable(self, person):
        (self.staff.enable if person in self.disabled else self.staff.disable)(person.id)
        self.disabled ^= {person}

    @rule(currency=st.sampled_from(["EUR", "JPY"]))
    def restart(self, currency):
        before = self.engine.recorder
        self.engine.recorder, self.configured = Recorder(before.store, "T1"), currency
        assert self.engine.table == before.table
        self.follow_config()

    @invariant()
    def the_books_agree(self):
        table, books = self.engine.table, self.books
        assert self.engine.debts == {key: units * 100 for key, units in books.debts.items() if units}
        assert table.settings.currency == books.currency
        assert (table.tray and table.in_tray / 100) == books.tray

    def teardown(self):
        if not hasattr(self, "engine"):
            return
        assert self.send({"type": "take_table"}, LAST_DEALER, OWNER)
        if self.books.number in self.books.rounds:
            assert self.send({"type": "confirm"}, LAST_DEALER, OWNER)
        self.send({"type": "open_table", "count": count_of(100)}, LAST_DEALER, OWNER)
        for round_, seat in self.engine.debts:
            assert self.send({"type": "mark_paid", "round": round_, "seat": seat}, LAST_DEALER, OWNER)
        self.the_books_agree()
        assert self.send({"type": "close_table", "count": count_of(self.books.tray)}, LAST_DEALER, OWNER)
        with self.engine.recorder.store.reading() as db:
            query = "SELECT DISTINCT json_extract(body, '$.id') FROM journal WHERE kind = ? ORDER BY 1"
            asked, ended = (
                db.execute(query, (kind,)).fetchall() for kind in ("approval_asked", "approval_answered")
            )
        assert asked == ended
        assert faults_in(self.engine.recorder.store.path) == []


TestMoney = Money.TestCase
TestMoney.settings = settings(max_examples=20, stateful_step_count=30, phases=[Phase.generate])
