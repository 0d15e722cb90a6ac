"""A table's config file."""

from importlib.resources import files

import pytest

from dealer_assist.app.table_config import load_config
from dealer_assist.core.errors import InputError
from dealer_assist.table.settings import Settings

PRESETS = files("dealer_assist") / "config" / "tables"


def test_the_hand_preset_shows_the_defaults():
    config = load_config(PRESETS / "by-hand.toml")
    assert config.settings == Settings(card_source="hand", chip_readers=False)
    assert list(config.offers) == ["ultimate", "casino-holdem"]


def test_the_fitted_preset_has_an_antenna_for_every_spot():
    config = load_config(PRESETS / "fitted.toml")
    assert (config.settings.card_source, sum(len(reader.antennas) for reader in config.readers)) == (
        "shuffler",
        28,
    )


def test_every_fault_is_listed_with_its_key(tmp_path):
    (tmp_path / "house.toml").write_text('game = "ultimate"\n[pays.blind]\nroyal_flush = "lots"\n')
    path = tmp_path / "table.toml"
    path.write_text(
        'table = "T1"\njournal = "T1.db"\nrules = "house.toml"\ncurency = "USD"\n'
        '[limits]\nante = { min = 50, max = 5 }\n[gaming_day]\ntime_zone = "Paris"\n'
        '[cards]\nsource = "shoe"\n'
    )
    with pytest.raises(InputError) as raised:
        load_config(path)
    keys = [fault.split(": ")[1] for fault in raised.value.faults]
    assert sorted(keys) == ["cards", "curency", "gaming_day.time_zone", "limits.ante", "rules"]


def test_a_dealing_order_that_the_source_cannot_deal_is_refused(tmp_path):
    (tmp_path / "house.toml").write_text('game = "ultimate"\n[dealing]\nburn = true\n')
    path = tmp_path / "table.toml"
    path.write_text(
        'table = 1\njournal = "1.db"\nrules = "house.toml"\n[Cards]\nSource = "Shuffler"\nport = "COM3"'
    )
    with pytest.raises(InputError, match=r"dealing\.burn"):
        load_config(path)
