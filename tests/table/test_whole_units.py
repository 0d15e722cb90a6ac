"""A currency without decimals, and the rules of a jurisdiction on limits and fills."""

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.files.rounds import settle_round
from dealer_assist.games import default_rules
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.games.currencies import in_currency
from dealer_assist.registries.chip_lists import read_chips
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.table import readings as r
from dealer_assist.table.format.records import value_of
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.settings import Settings
from dealer_assist.view.records import record_document
from dealer_assist.wording.refusals import refusal_text
from tests.support.jackpots import BOARD, HOUSE, NOTHING, SEED, STRAIGHT_FLUSH, finish, jackpot_rules, play
from tests.support.journals import faults_in
from tests.support.tables import MANAGER, OPENING_COUNT, SUPERVISOR, Engine

OPENING = {value: count for value, count in OPENING_COUNT.items() if not value % 100}
UNEVEN = jackpot_rules(bets={"jackpot": {"meter": {"to_meter": "35%", "to_reserve": "5%"}}})


def configure(engine, rules, **settings):
    engine.read(r.Configure(offer=r.Offer(rules=rules), settings=Settings.model_validate(settings)))


def in_francs(rules, **settings):
    engine = Engine(rules)
    engine.approved(c.CloseTable(count=OPENING_COUNT))
    configure(engine, in_currency(rules, "XPF"), currency="XPF", **settings)
    engine.approved(c.OpenTable(count=OPENING))
    return engine


def refusal(engine, command, **options):
    with pytest.raises(Refusal) as refused:
        engine.do(command, **options)
    return refusal_text(refused.value)


def config(tmp_path, text, rules="ultimate"):
    (path := tmp_path / "table.toml").write_text(f'table = "T1"\njournal = "j.db"\nrules = "{rules}"\n{text}')
    return load_config(path)


@pytest.mark.parametrize("rules", [path.stem for path in (PRESETS / "rules").glob("*.toml")])
def test_every_preset_can_be_set_up(tmp_path, rules):
    for chips, smallest in (("", 1_00), ("denominations = [500, 100]", 100_00)):
        table = config(tmp_path, f'currency = "xpf"\n{chips}', rules)
        [played] = table.offers.values()
        assert min(table.settings.denominations) == smallest
        assert not played.has_uneven_odds or played.payouts.smallest_chip == smallest


@pytest.mark.parametrize(
    ("table", "rules", "key"),
    [
        ("denominations = [2.5, 5]", "", "denominations"),
        ("limits.side = { min = 2.5, max = 10 }", "", "limits.side.min"),
        ("", "payouts.smallest_chip = 2.5", "payouts.smallest_chip"),
        ("", "payouts.cap = 2.5", "payouts.cap"),
        ("", 'side_bets = ["jackpot"]\nbets.jackpot.stake = 2.5', "bets.jackpot.stake"),
    ],
)
def test_a_config_refuses_decimals(tmp_path, table, rules, key):
    (tmp_path / "own.toml").write_text(f'game = "ultimate"\n{rules}')
    with pytest.raises(InputError, match=f"{key}: 2.50 cannot be paid in JPY, which has no decimals"):
        config(tmp_path, f'currency = "JPY"\n{table}', "own.toml")


def test_the_engine_refuses_decimals():
    engine = in_francs(UNEVEN, controls={"dealer_bet_max": 10})
    play(engine, {1: NOTHING})
    for command, author in (
        (c.EnterBets(seat=1, amounts={"ante": 7_50}), None),
        (c.AcceptBet(seat=1, bet="ante", amount=7_50, reason="Why not"), None),
        (c.BetForDealer(seat=1, amounts={"ante": 7_50}), None),
        (c.BuyIn(amount=7_50), None),
        (c.CloseTable(count=OPENING, tips=7_50), None),
        (c.ChangeLimits(ante_min=7_50, ante_max=50_00, side_min=1_00, side_max=5_00), None),
        (c.CorrectRound(round=1, seat=1, amounts={"bonus": 7_50}, reason="The camera"), None),
        (c.AdjustMeter(amount=-7_50, reason="A mistake"), MANAGER),
    ):
        said = refusal(engine, command, **({"author": author} if author else {}))
        assert said == "7.50 cannot be paid in XPF, which has no decimals."
    engine.do(c.CountDrop(shift=1, amount=7_50), MANAGER)  # That shift was in euros.
    engine.chips = {}
    engine.bet(1, ante=7.5, blind=7.5)
    engine.tap()
    assert (engine.table.phase, engine.events[-1].problems[0].kind) == ("betting", "unpayable")


@pytest.mark.parametrize("shared", [False, True])
def test_a_meter_moves_in_whole_units(shared):
    engine = in_francs(UNEVEN, shared_meter=shared)
    play(engine, {1: STRAIGHT_FLUSH})
    for claim in list(engine.table.open_claims):
        engine.read(r.MeterTold(claim=claim, amount=SEED + 1_00))
    record, _ = engine.past_round(1)
    assert (record.deal.meter, record.prizes) == (SEED + 1_00, {1: 5_000_00})
    assert faults_in(engine.recorder.store.path) == []
    assert settle_round(record_document(record, "T1", 1), [UNEVEN]).result == record.result


def test_a_journal_from_before_the_rounding_plays_on_with_its_meter(monkeypatch):
    with monkeypatch.context() as earlier:
        for module in ("payable", "round.bet_checks"):
            earlier.setattr(f"dealer_assist.table.{module}.smallest_unit", lambda currency: 1)
        engine = Engine(UNEVEN, currency="XPF", denominations=[value / 100 for value in OPENING_COUNT])
        engine.bet(1, ante=7.5, blind=7.5, jackpot=5)
        engine.tap()
    engine.draw(BOARD, NOTHING, HOUSE)
    engine.do(c.EnterBets(seat=1, amounts={"play": 22_50}))
    while engine.table.phase == "deciding":
        engine.tap()
    finish(engine)
    old = record_document(engine.past_round(1)[0], "T1", 1)
    configure(engine, in_currency(UNEVEN, "XPF"), currency="XPF")
    record = play(engine, {1: STRAIGHT_FLUSH})
    assert (record.deal.meter, record.prizes, len(engine.table.meters)) == (SEED + 2_75, {1: 5_000_00}, 1)
    assert faults_in(engine.recorder.store.path) == []
    assert settle_round(old, [UNEVEN]).deal.seats[0].bets["ante"] == 7_50


def test_a_chip_with_decimals_is_not_enrolled(tmp_path):
    with TableService(config(tmp_path, 'currency = "XPF"')) as service:
        with pytest.raises(InputError, match=r"0\.50 cannot be paid in XPF"):
            service.chips.enrol({"E004010000000001": 100_00, "E004010000000002": 50})
        assert service.chips.enrol({"E004010000000001": 100_00}) == 1
    (path := tmp_path / "chips.csv").write_text("uid;valeur\nE004010000000001;2,50 JPY\n")
    with pytest.raises(InputError, match=r"line 2: 2\.50 cannot be paid in JPY"):
        read_chips(path)


def test_a_typed_round_that_names_its_currency():
    def blind(stake, **more):
        seat = {"seat": 1, "cards": "Qd 4d", "bets": {"ante": stake, "blind": stake, "play": stake}}
        document = {"game": "ultimate", "board": "Kd 9d 5d 3h 2c", "dealer": "Ks 7c", "seats": [seat], **more}
        return settle_round(document, []).result.seats[0].bets[-1].net

    assert (blind(5), blind(5, currency="KWD"), blind(5, currency="xof")) == (7_50, 7_50, 8_00)
    with pytest.raises(InputError, match=r"seat 1: bets\.ante: 7\.50 cannot be paid in XOF"):
        blind(7.5, currency="XOF")


def test_the_preset_for_france_holds_the_table_to_its_rules():
    table = load_config(PRESETS / "tables" / "france.toml")
    assert (table.voice.language, table.voice.indices) == ("fr", "ARDV")
    engine = Engine()
    engine.approved(c.CloseTable(count=OPENING_COUNT))
    engine.read(r.Configure(offer=r.Offer(rules=default_rules("ultimate")), settings=table.settings))
    assert refusal(engine, c.OpenTable(count={100_00: 249})) == "The tray must open with at least 25,000."
    engine.approved(c.OpenTable(count={100_00: 250}))
    for chips in (24, 26):
        assert (
            refusal(engine, c.Fill(count={1_000_00: chips})) == "A fill must equal the opening count, 25,000."
        )
    engine.approved(c.Fill(count={1_000_00: 25}), MANAGER)
    engine.approved(c.Credit(count={1_000_00: 1}), SUPERVISOR)
    assert engine.table.in_tray == value_of({1_000_00: 49})
    limits = c.ChangeLimits(ante_min=10_00, ante_max=150_00, side_min=1_00, side_max=5_00)
    assert refusal(engine, limits) == "With that minimum, the Ante's maximum must be 100, 200 or 300."
    engine.approved(limits.model_copy(update={"ante_max": 300_00}))
    assert faults_in(engine.recorder.store.path) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("controls.ante_max_times_min = [10, 20]", "limits.ante.max: must be 50 or 100"),
        ('chips = [{ value = 7, colour = "red" }]', "chips: 7 is not one of the denominations"),
        ('chips = [{ value = 5, colour = "#f00;" }]', "chips.0.colour: '#f00;' is not a colour"),
        ("chips = [{ value = 5, label = 25 }]", "would mislead on a chip of 5"),
        ('chips = [{ value = 500, label = "5K" }]', "would mislead on a chip of 500"),
        ('chips = [{ value = 5, label = "Five euros" }]', "at most 6"),
        ('chips = [{ value = 5, label = "A" }, { value = 1, label = "A" }]', "two chips have the label"),
        ("chips = [{ value = 5 }, { value = 5 }]", "5 is given twice"),
    ],
)
def test_faults_of_limits_and_chips(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault):
        config(tmp_path, text)


def test_the_view_has_the_chips_as_the_house_draws_them():
    chips = [{"value": 0.5, "label": "50c"}, {"value": 1000, "colour": "Red", "label": "1 000€"}]
    shown = [(chip.value, chip.colour, chip.label) for chip in Engine(chips=chips).view().game.chips]
    assert shown == [(50, "", "50c"), (1_000_00, "#cc2b35", "1 000€")]
