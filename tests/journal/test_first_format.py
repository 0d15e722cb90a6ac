"""A journal of the first format must open whole in every later release. Never make these files again.

It holds both games, house rules, mishaps, a correction, a note, a restore, staff, and a round in play.
"""

import lzma
from pathlib import Path

from dealer_assist.audit.export import ended_rounds
from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.files.records import record_document
from dealer_assist.journal.database import open_for_reading
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from tests.support.commands import json_lines
from tests.support.journals import faults_in
from tests.support.tables import DEALER, hand_table_config

HEAD = "2:54:604ce1be705faff96ce9cd979dcf50683ee945637005a3220e126837268c9500"


def unpacked(name):
    return lzma.decompress(Path(__file__).with_name(name).read_bytes())


def holds(now, then):
    """Fields may have been added since."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return all(holds(*pair) for pair in zip(now, then, strict=True))
    return now == then


def test_it_goes_on_verifies_and_exports_as_it_did(tmp_path):
    config = hand_table_config(tmp_path)
    config.journal.write_bytes(unpacked("first_format.db.xz"))
    with TableService(config) as service:
        service.command(c.Confirm(), author=DEALER)
    assert faults_in(config.journal, [HEAD]) == []

    with open_for_reading(config.journal) as db:
        *old, confirmed = [record_document(record, "T1", entry.epoch) for entry, record in ended_rounds(db)]
        assert all(settle_again(story_of(db, "T1", record["round"])).agrees for record in old)
    assert holds(old, json_lines(unpacked("first_format.jsonl.xz").decode()))
    assert confirmed["result"]["seats"][0]["total"] == "50.00"
