"""Whatever a released program may call is still there."""

import json

from tests.support import surface
from tests.support.released import losses, unpacked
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
