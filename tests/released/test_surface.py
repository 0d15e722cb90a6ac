"""Whatever a released program may call is still there."""

import csv
import json

from dealer_assist.pit.pages import report_files
from dealer_assist.pit.pages.report_periods import Choice
from tests.support import surface
from tests.support.released import KEPT, kept_journal, losses, unpacked
from tests.support.tables import hand_table

RELEASED = json.loads(unpacked("surface.json"))


def test_every_command_keeps_its_flags():
    assert losses(surface.flags(), RELEASED["flags"]) == []


def test_every_public_name_keeps_its_arguments_and_attributes():
    assert losses(surface.names(), RELEASED["names"]) == []


def test_every_route_keeps_its_fields(tmp_path):
    with hand_table(tmp_path) as service:
        assert losses(surface.routes(service), RELEASED["routes"]) == []


def test_a_loss_is_noticed():
    assert losses({"a": {"b": 1, "new": 2}}, {"a": {"b": 1}}) == []
    assert losses({"a": [{"b": 2}]}, {"a": [{"b": 1, "c": 1}]}) == [
        "/a/0/c is gone",
        "/a/0/b was 1, and is 2",
    ]


def test_a_reports_csv_begins_with_its_released_columns(tmp_path, monkeypatch):
    monkeypatch.setattr(report_files, "await_figures", lambda *_: None)
    journal, target = kept_journal("format1/corrected", tmp_path), tmp_path / "report.csv"
    for name, released in json.loads((KEPT / "csv_headers.json").read_text()).items():
        report_files.save(journal, name, Choice.of({}), target)
        header = next(csv.reader(target.read_text("utf-8-sig").splitlines()))
        assert header[: len(released)] == released, name
