"""Whatever is asked in whatever order: money holds, secrets hold, there is a way on, and replay agrees.

A twin table gets the same requests but other face-down cards. Until one of those is turned, the two must
show, store and refuse exactly alike, commitments aside.
"""

import copy
import random
import re
from functools import reduce

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from pydantic import TypeAdapter

from dealer_assist.files.documents import read_toml
from dealer_assist.games import GAMES, parse_rules, settle
from dealer_assist.games.deal_plan import draws_of
from dealer_assist.games.meters import draw
from dealer_assist.journal.entries import GENESIS
from dealer_assist.journal.reading import all_entries
from dealer_assist.poker import DECK
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.apply import apply
from dealer_assist.table.decide import decide
from dealer_assist.table.decision import Context
from dealer_assist.table.format import events as e
from dealer_assist.table.format.stacks import PayoutCheck
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.rows import parse_command
from dealer_assist.table.state import Table
from dealer_assist.view.display import display_view
from dealer_assist.wording.refusals import refusal_text
from tests.support.house_games import HOUSE_GAMES
from tests.support.jackpots import ALL_SIDE_BETS
from tests.support.tables import DEALER, MANAGER, OPENING_COUNT, STAFF, Engine

STATE = TypeAdapter(Table)
SEEDS = st.integers(0, 2**32)
# Any pair wins a share, so that wins are common.
_LINES = "royal_flush straight_flush four_of_a_kind full_house flush straight three_of_a_kind two_pair pair"
_EASY = {
    "jackpot": dict(zip(_LINES.split(), ["100%"] * 8 + ["10%"], strict=True)),
    "envy": dict.fromkeys(_LINES.split(), 2),
}
WITH_JACKPOT = {
    "ultimate+": {"game": "ultimate", "side_bets": ALL_SIDE_BETS, "pays": _EASY},
    "stud+": {"game": "caribbean-stud", "side_bets": ["jackpot"], "pays": _EASY},
}


def offered(view):
    seats = [action for seat in view.felt.seats for action in (*seat.actions, seat.confirm)]
    menus = [action for menu in view.menus for action in menu.actions]
    alerts = [alert.acknowledge for alert in view.alerts]
    return [action for action in (view.primary, *view.secondary, *seats, *menus, *alerts) if action]


def filled(action, dice):
    command = copy.deepcopy(action.command)
    for field in action.inputs:
        if field.value is not None and dice.random() < 0.8:
            answer = field.value
        elif field.choices:
            answer = dice.choice(field.choices).value
        else:
            answer = dice.choice(
                {"card": DECK, "text": ("A name",), "number": (1, 41, 43), "amount": (5_00, 7_50, 20_00)}[
                    field.kind
                ]
            )
        for *parents, key in (field.path, *field.also):
            reduce(lambda inner, name: inner.setdefault(name, {}), parents, command)[key] = answer
    return parse_command(command)


class Unrecorded:
    """For the twin, whose state is set at will, so that no journal could follow it."""

    def __init__(self):
        self.table, self.vault, self.offers, self.past_round = Table(), {}, {}, None

    def record(self, request, felt):
        decision = decide(
            self.table, request, Context(self.vault, felt, self.offers, GENESIS, past_round=self.past_round)
        )
        self.table = decision.table
        self.vault |= decision.sealed
        return decision.events


class Twin(Engine):
    def _recorder(self):
        return Unrecorded()


class AnySequence(RuleBasedStateMachine):
    @initialize(
        game=st.sampled_from([*GAMES, *HOUSE_GAMES, *WITH_JACKPOT]),
        source=st.sampled_from(["shuffler", "shoe", "hand"]),
        readers=st.booleans(),
        burn=st.booleans(),
        seed=SEEDS,
    )
    def open_table(self, game, source, readers, burn, seed):
        written = WITH_JACKPOT.get(game) or {
            "game": read_toml(HOUSE_GAMES[game])["game"] if game in HOUSE_GAMES else game
        }
        rules = parse_rules(
            {**written, "dealing": {"burn": burn and source != "shuffler"}, "payouts": {"cap": 300}}
        )
        options = {"card_source": source, "chip_readers": readers, "controls": {"stub_count_rounds": 2}}
        self.engine, self.twin = Engine(rules, **options), Twin(rules, **options)
        self.twin.recorder.past_round = self.engine.past_round
        self.deck = random.Random(seed).sample(DECK, 52)
        self.known_commands = [c.Tap(), c.Confirm()]
        self.compared = 0

    def both(self, act):
        """The refusal, if any."""
        refusals = []
        for engine in (self.twin, self.engine):  # The twin first, since it looks into the other's journal.
            try:
                act(engine)
                refusals.append(None)
            except Refusal as refusal:
                refusals.append(refusal_text(refusal))
        assert refusals[0] == refusals[1]
        self.compare_and_mend_twin()
        return refusals[0]

    def compare_and_mend_twin(self):
        def told(engine):
            text = engine.view().model_dump_json() + repr(engine.events[self.compared :])
            text += display_view(engine.table, {}).model_dump_json()
            text = re.sub(r'\["Table key","[^"]+"\],', "", text)  # The twin has no journal to sign.
            text = re.sub(r"([0-9]+\.[0-9]+)\.[0-9a-f]{6}\b", r"\1", text)  # Nor a head for a claim's id.
            return re.sub(r"([0-9]+:[0-9]+:)?[0-9a-f]{64}", "commitment", text)

        turned = [event for event in self.engine.events[self.compared :] if isinstance(event, e.CardsTurned)]
        if not turned:
            assert told(self.engine) == told(self.twin)
        else:
            # Start the twin again from here, with other cards under what is still face down.
            self.twin.recorder.table, self.twin.events = self.engine.table, list(self.engine.events)
            self.twin.recorder.vault = {
                key: sealed.model_copy(update={"card": "2c"})
                for key, sealed in self.engine.recorder._vault.items()
            }
        self.compared = len(self.engine.events)

    def draw(self, count, unread=False, **options):
        drawn = len(self.engine.table.round.drawn)
        cards = "??" if unread else " ".join((self.deck * 2)[drawn : drawn + count])
        others = " ".join(["2c"] * len(cards.split()))
        self.both(lambda engine: engine.draw(cards if engine is self.engine else others, **options))

    @rule(seed=SEEDS, steps=st.integers(1, 9))
    def play_on(self, seed, steps):
        dice = random.Random(seed)
        for _ in range(steps):
            self.step(dice)

    def step(self, dice):
        """Do what the screen asks, as a dealer with well-behaved players would."""
        table, view = self.engine.table, self.engine.view()
        if table.phase == "closing":
            self.both(Engine.scan)
        elif table.phase == "dealing":
            in_packets = table.settings.in_packets
            self.draw(len(draws_of(table.plan, True)[len(table.round.packets)]) if in_packets else 1)
        elif request := view.card_request:
            card = dice.choice([card for card in DECK if card not in request.taken])
            assert self.send(c.EnterCard(place=request.place, card=card)) is None
        elif table.phase == "counting" or table.deck_count_is_due:
            assert self.send(c.CountStub(cards=52 - len(table.plan))) is None
        elif table.phase == "stopped":
            assert self.send(c.VoidRound(reason="Stopped")) is None
        else:
            if table.phase in ("betting", "deciding"):
                self.place_right_bets(dice)
                view = self.engine.view()
            assert self.send(filled(view.primary or view.secondary[0], dice)) is None

    def place_right_bets(self, dice):
        table, amounts = self.engine.table, {}
        for seat, bet in table.open_spots:
            if table.street:
                times = dice.choice((0, *table.street.multiples))
                amounts[seat, bet] = table.round.bets(seat)["ante"] * times
            else:
                minimum = (
                    table.settings.limits.on(table.game.bet_named[bet]) or table.settings.limits.ante
                ).min
                amounts[seat, bet] = minimum if seat in (2, 5) and bet != table.game.play else 0
        for engine in (self.engine, self.twin):
            engine.chips |= {spot: amount / 100 for spot, amount in amounts.items()}
        if table.bets_by_hand or table.round.held_for:
            for seat in {seat for seat, _ in amounts}:
                own = {bet: amount for (at, bet), amount in amounts.items() if at == seat}
                self.send(c.EnterBets(seat=seat, amounts=own))

    def send(self, command, author=DEALER, approver=MANAGER, **options):
        self.known_commands.append(command)
        return self.both(lambda engine: engine.do(command, author, approver=approver, **options))

    @rule(seed=SEEDS)
    def any_offered_action(self, seed):
        dice = random.Random(seed)
        actions = offered(self.engine.view())
        assert len({(action.id, str(action.command)) for action in actions}) == len(
            {action.id for action in actions}
        )
        kind = dice.choice(sorted({action.command["type"] for action in actions}))
        action = dice.choice([action for action in actions if action.command["type"] == kind])
        refusal = self.send(filled(action, dice))
        assert action.inputs or refusal is None

    @rule(
        seed=SEEDS, author=st.sampled_from(STAFF), approver=st.sampled_from([None, *STAFF]), ask=st.booleans()
    )
    def any_earlier_command_by_anyone(self, seed, author, approver, ask):
        self.send(random.Random(seed).choice(self.known_commands), author, approver, ask_pit=ask)

    @rule(approve=st.booleans())
    def answer_the_asks(self, approve):
        for ask in self.engine.table.asks:
            self.send(c.AnswerAsk(ask=ask, approve=approve), MANAGER)

    @rule(
        seat=st.sampled_from([2, 5, 6]), spot=st.integers(0, 5), amount=st.sampled_from([0, 5, 7.5, 20, 999])
    )
    def move_chips(self, seat, spot, amount):
        for engine in (self.engine, self.twin):
            engine.chips[seat, engine.table.game.bets[spot % len(engine.table.game.bets)].name] = amount

    @rule(unread=st.booleans(), doubtful=st.booleans())
    def draw_unasked(self, unread, doubtful):
        self.draw(1, unread, doubtful=unread and doubtful)

    @rule(kind=st.sampled_from(["missed_card", "jam", "unloaded"]))
    def mishap(self, kind):
        self.both(lambda engine: engine.read(r.CardMishap(kind=kind)))

    @rule(verdict=st.sampled_from(["right", "overpaid"]))
    def see_payout(self, verdict):
        self.both(lambda engine: engine.read(r.PayoutsSeen(checks=(PayoutCheck(seat=2, verdict=verdict),))))

    @rule(amount=st.sampled_from([0, 10_00, 35_00]))
    def correct_the_last_round(self, amount):
        if last := self.engine.table.round.number - 1:
            amounts = {self.engine.table.game.play: amount}
            self.send(c.CorrectRound(round=last, seat=2, amounts=amounts, reason="Review"))

    @rule(seed=SEEDS)
    def correct_an_earlier_card(self, seed):
        dice = random.Random(seed)
        if last := self.engine.table.round.number - 1:
            cards = {"seat2.1": dice.choice(DECK)}
            self.send(c.CorrectRound(round=dice.randint(1, last), cards=cards, reason="Review"))

    def no_card_is_turned_before_its_stage(self):
        table = Table()
        for event, after in zip(self.engine.events, [*self.engine.events[1:], None], strict=True):
            if isinstance(event, e.CardsTurned) and not isinstance(after, e.RoundEnded):
                due = {slot.place for slot in table.plan if slot.turned_at <= table.round.stage}
                assert {reveal.place for reveal in event.reveals} <= due
            table = apply(table, event)

    @invariant()
    def money_adds_up(self):
        table, nets = self.engine.table, 0
        for event in self.engine.events:
            if isinstance(event, e.TableOpened):
                nets = 0
            if isinstance(event, e.RoundCorrected):
                nets += sum(event.owed.values())
            if isinstance(event, e.DebtsBooked):
                nets -= sum(debt.amount for debt in event.debts)
            if isinstance(event, e.DebtSettled) and not event.written_off:
                nets += event.debt.amount
            if isinstance(event, e.RoundEnded) and event.record.result:
                assert event.record.result == settle(event.record.deal, table.rules)
                for seat, dealt in zip(event.record.result.seats, event.record.deal.seats, strict=True):
                    assert -sum(dealt.bets.values()) <= seat.net <= 300_00
                    nets += seat.net
        assert table.tray is None or table.tray.players_net == nets
        if table.round.result:
            assert table.round.result == settle(table.deal, table.rules)

    @invariant()
    def the_meter_is_its_stakes_less_its_prizes(self):
        table = self.engine.table
        if not (meter := table.own_meter):
            return
        records = [self.engine.past_round(number)[0] for number in range(1, table.round.number)]
        played = [record for record in records if record.result]
        seats = [seat for deal in (table.deal, *(each.deal for each in played)) for seat in deal.seats]
        staked = meter.terms.rules.contribution(seat.bets.get("jackpot", 0) for seat in seats)
        prizes = sum(prize for record in played for prize in record.prizes.values())
        if claim := table.round.claim:
            prizes += sum(draw(table.round.meter, meter.terms.rules.seed, claim.shares).prizes.values())
        moves = (event for event in self.engine.events if isinstance(event, e.MeterMoved))
        put_in = sum(m.amount + m.reserve for m in moves if m.reason in ("seed", "reseed", "adjustment"))
        assert meter.liability == put_in + staked.to_meter + staked.to_reserve - prizes
        assert meter.amount >= meter.terms.rules.seed and meter.reserve >= 0

    def teardown(self):
        if not hasattr(self, "engine"):
            return
        self.no_card_is_turned_before_its_stage()
        with self.engine.recorder.store.reading() as db:
            stored = [entry.event() for entry in all_entries(db)]
        assert reduce(apply, stored, Table()) == self.engine.table
        assert STATE.validate_json(STATE.dump_json(self.engine.table)) == self.engine.table

        # Following the screen settles a round, from wherever the table stands.
        if self.engine.table.dealer != DEALER:
            self.send(c.VoidRound(reason="Relief"), self.engine.table.dealer, STAFF[2])
            self.send(c.VoidRound(reason="Relief"), self.engine.table.dealer)
            self.send(c.TakeTable())
        self.send(c.OpenTable(count=OPENING_COUNT))
        dice, start = random.Random(0), len(self.engine.events)
        for _ in range(120):
            self.step(dice)
            if any(
                isinstance(event, e.RoundEnded) and event.record.result
                for event in self.engine.events[start:]
            ):
                return
        raise AssertionError(f"stuck at: {self.engine.view().prompt}")


TestAnySequence = AnySequence.TestCase
TestAnySequence.settings = settings(max_examples=48, stateful_step_count=30, phases=[Phase.generate])
