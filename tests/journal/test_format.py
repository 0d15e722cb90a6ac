"""The stored types: each survives a round trip, and none depends on today's checks of input."""

import dataclasses
import json
from datetime import date, time
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, JsonValue, TypeAdapter
from pydantic.fields import FieldInfo

from dealer_assist import api
from dealer_assist.core.money import Odds, parse_odds
from dealer_assist.files.rules import load_rules, presets
from dealer_assist.games import Rules, default_rules
from dealer_assist.games.prizes import ForOne, Share
from dealer_assist.journal.checkpoints import load_checkpoint
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.table import commands as c
from dealer_assist.table.apply import apply
from dealer_assist.table.decision import Request
from dealer_assist.table.format import events as e
from dealer_assist.table.format.configuration import StoredRules, StoredSettings
from dealer_assist.table.format.converters import read_event
from dealer_assist.table.format.records import Alert
from dealer_assist.table.settings import Settings
from dealer_assist.table.state import Table
from dealer_assist.view.projection import project
from tests.support.house_games import HOUSE_GAMES
from tests.support.journals import entries_of
from tests.support.released import kept_journal
from tests.support.tables import DEALER, NOON_MS

LEAVES = {
    int: st.integers(0, 10**12),
    str: st.text(max_size=4),
    bool: st.booleans(),
    NoneType: st.none(),
    date: st.dates(),
    time: st.times(),
    Odds: st.tuples(st.integers(1, 999), st.integers(1, 9)).map(
        lambda odds: parse_odds("{}:{}".format(*odds))
    ),
    Share: st.integers(0, 100_00).map(Share),
    ForOne: st.integers(1, 999).map(ForOne),
    JsonValue: st.none() | st.integers() | st.text(max_size=4) | st.lists(st.booleans(), max_size=2),
    Rules: st.sampled_from([load_rules(name) for name in (*presets(), *HOUSE_GAMES.values())]),
    Settings: st.sampled_from([Settings(), Settings(currency="usd", gaming_day={"time_zone": "Asia/Tokyo"})]),
}


def fields_of(kind):
    if issubclass(kind, BaseModel):
        return {name: field.annotation for name, field in kind.model_fields.items()}
    return get_type_hints(kind)


def values_of(kind):
    """Any value of a type, with every field drawn."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return values_of(inner[0])
    if origin is Literal:
        return st.sampled_from(inner)
    if origin in (Union, UnionType):
        return st.one_of(list(map(values_of, inner)))
    if origin is dict:
        return st.dictionaries(*map(values_of, inner), max_size=2)
    if origin is frozenset or (origin is tuple and inner[-1] is ...):
        return st.lists(values_of(inner[0]), max_size=2).map(origin)
    return st.tuples(*map(values_of, inner)) if origin is tuple else instances_of(kind)


@cache
def instances_of(kind):
    if kind in LEAVES:
        return LEAVES[kind]
    if issubclass(kind, Enum):
        return st.sampled_from(kind)
    make = kind if dataclasses.is_dataclass(kind) or issubclass(kind, tuple) else kind.model_construct
    return st.builds(make, **{name: values_of(each) for name, each in fields_of(kind).items()})


def parts_of(kind):
    yield kind
    is_model = isinstance(kind, type) and issubclass(kind, BaseModel)
    for inner in fields_of(kind).values() if is_model else get_args(kind):
        yield from parts_of(inner)


@pytest.mark.parametrize("kind", e.EVENTS)
@settings(max_examples=12)
@given(data=st.data())
def test_every_event_survives_a_round_trip(kind, data):
    event = data.draw(instances_of(e.EVENTS[kind]))
    assert read_event(kind, event.VERSION, event.model_dump_json()) == event


STATE = TypeAdapter(Table)


@settings(max_examples=25)
@given(instances_of(Table))
def test_every_state_survives_a_checkpoint(table):
    assert STATE.validate_json(STATE.dump_json(table)) == table


@pytest.mark.parametrize("name", [*presets(), *HOUSE_GAMES.values()], ids=str)
def test_rules_and_settings_come_back_as_they_were_stored(name):
    rules, chosen = (
        load_rules(name),
        Settings(
            limits={"ante": {"min": "2.50", "max": 1000}},
            currency="xpf",
            chips=[{"value": 5, "colour": "red"}],
        ),
    )
    stored = json.loads(StoredRules.of(rules).model_dump_json())
    assert stored["definition"]["name"] == rules.game
    assert dict(StoredRules.model_validate(stored).live()) == {
        key: getattr(rules, key) for key in Rules.model_fields
    }
    assert StoredSettings.model_validate_json(StoredSettings.of(chosen).model_dump_json()).live() == chosen


def test_no_event_holds_a_live_setting_a_validator_or_a_model_of_the_api():
    parts = [part for event in e.EVENTS.values() for part in parts_of(event)]
    models = {part for part in parts if isinstance(part, type) and issubclass(part, BaseModel)}
    assert len(models) > len(e.EVENTS)
    assert [model for model in models if issubclass(model, Rules | Settings | c.Command | api.Message)] == []
    for model in models:
        decorators = model.__pydantic_decorators__
        assert not (decorators.field_validators or decorators.model_validators), model


def test_every_stored_union_of_models_is_tagged():
    def untagged(kind, tagged=False):
        inner = get_args(kind)
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            return [
                u
                for field in kind.model_fields.values()
                for u in untagged(field.annotation, field.discriminator)
            ]
        if isinstance(kind, type) and dataclasses.is_dataclass(kind):
            return [union for each in fields_of(kind).values() for union in untagged(each)]
        models = [each for each in inner if isinstance(each, type) and issubclass(each, BaseModel)]
        here = [kind] if get_origin(kind) in (Union, UnionType) and models[1:] and not tagged else []
        tags = any(isinstance(each, FieldInfo) and each.discriminator for each in inner)
        return here + [union for each in inner for union in untagged(each, tags)]

    assert untagged(e.RoundEnded | e.RoundCorrected) != []
    assert [union for kind in (Table, *e.EVENTS.values()) for union in untagged(kind)] == []


def test_what_today_would_refuse_as_input_is_still_read_and_shown():
    body = e.TableConfigured(
        rules=StoredRules.of(default_rules("ultimate")),
        fingerprint="",
        settings=StoredSettings.of(Settings()),
    ).model_dump(mode="json")
    body["rules"]["side_bet_label"] = "A label far longer than any that is taken"
    body["settings"] |= {"currency": "points", "gaming_day": {"starts": "06:00", "time_zone": "Gone/Zone"}}
    table = apply(Table(), read_event("table_configured", 2, json.dumps(body)))
    assert project(table, "T1").game.pay_tables[1].label == body["rules"]["side_bet_label"]
    assert table.settings.gaming_day.of(NOON_MS) == date(2026, 6, 15)


def test_a_new_field_is_left_out_while_it_holds_its_default():
    assert list(Alert(kind="floor").model_dump()) == ["kind", "round", "seat", "bet", "amount", "detail"]
    assert Alert(kind="floor", chips=["E0"]).model_dump()["chips"] == ("E0",)


@pytest.mark.parametrize("kind", [kind for kind, event in e.EVENTS.items() if event.VERSION > 1])
@pytest.mark.parametrize(
    "body", ["{}", "[]", "7", "{", '{"alert": 1, "rules": [], "command": 2, "reason": 3}']
)
def test_an_old_entry_that_is_damaged_is_unreadable_and_no_crash(kind, body):
    with pytest.raises(ValueError):
        read_event(kind, 1, body)


@pytest.mark.parametrize(("kind", "version"), [("bought_in", 2), ("bought_in", 0), ("sold_out", 1)])
def test_an_event_from_a_newer_release_is_not_guessed_at(kind, version):
    with pytest.raises(ValueError, match="unknown event"):
        read_event(kind, version, '{"amount": 1}')


def test_old_alerts_get_the_facts_that_the_program_acts_on(tmp_path):
    events = [entry.event() for entry in entries_of(kept_journal("format1/floor", tmp_path))]
    alerts = [event.alert for event in events if isinstance(event, e.AlertRaised)]
    [blocked] = (alert for alert in alerts if alert.kind == "blocked_chip")
    assert blocked.chips == ("E004000000000001", "E0FFFFFFFFFFFFFF")
    [cloned] = (alert for alert in alerts if alert.kind == "cloned_chip" and alert.cause)
    assert cloned.cause.rounds == (("T3", 1), ("T4", 1))


def test_without_a_usable_checkpoint_the_journal_is_replayed_once(tmp_path):
    with Store(kept_journal("format1/corrected", tmp_path)) as store:
        with store.transaction() as db:
            db.execute("UPDATE checkpoints SET checksum = 'of another state'")
        recorder = Recorder(store, "T2")
        recorder.record(Request(c.BuyIn(amount=5_00), NOON_MS + 10**6, author=DEALER))
        with store.reading() as db:
            assert load_checkpoint(db, "T2") == (recorder.table, recorder.head)
