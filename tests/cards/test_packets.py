"""Packets of three and of five: from a shuffler that is told them, and from one that cannot be."""

from dataclasses import replace

import pytest

from dealer_assist.games import GAMES, default_rules
from dealer_assist.service.cards.fitting import check_cards
from dealer_assist.table import commands as c
from drivers.cards.shuffler import codec
from drivers.cards.shuffler.driver import ShufflerDriver
from drivers.cards.source import CaughtUp, Mishap, Packet
from drivers.clock import ManualClock
from drivers.emulation.protocol_wire import serial_url
from drivers.emulation.wire import Wire
from drivers.links.serial_link import SerialLink

OLD_BRIDGE = (  # What it says, and all that the host answers.
    (b"", b"$HELLO*C1446436\n"),
    (b"$STATUS,1,Example,A1234,5F3A9C01,ready,ok,7,0,0*1622FC8B\n", b""),
    (b"$TAKEN,5F3A9C01,31,7,1,Kd 9c 5s 3h 2d*D4C01F63\n", b"$ACK,5F3A9C01,31*2F05027B\n"),
    (b"$STATUS,1,Example,A1234,5F3A9C01,packet,ok,7,1,0*57F48828\n", b""),
    (b"$TAKEN,5F3A9C01,32,7,2,Ks ??*8F9F2A5E\n", b"$ACK,5F3A9C01,32*B60C53C1\n"),
    (b"$UNLOADED,5F3A9C01,33*6F5FC287\n", b"$ACK,5F3A9C01,33*C10B6357\n"),
)
NEW_BRIDGE = (
    (b"", b"$HELLO*C1446436\n"),
    (b"$STATUS,1,Example,A1234,5F3A9C01,ready,ok,7,0,0,packets=5/2*451D6214\n", b"$PACKETS,3,3*451E05FC\n"),
    (b"$STATUS,1,Example,A1234,5F3A9C01,ready,ok,7,0,0,packets=3/3*36972E30\n", b""),
    (b"$TAKEN,5F3A9C01,31,7,1,Qd 6c 4s*884CCE5B\n", b"$ACK,5F3A9C01,31*2F05027B\n"),
)


class Listener:
    heard = b""

    def receive(self, data):
        self.heard += data

    def tick(self):
        pass


def converse(transcript, wanted):
    wire, bridge, reports = Wire(ManualClock()), Listener(), []
    wire.attach(bridge)
    driver = ShufflerDriver(SerialLink(serial_url(wire)), wire.clock)
    driver.wanted = wanted
    for said, answer in transcript:
        bridge.heard = b""
        if said:
            wire.send(said)
        for _ in range(3):
            reports += driver.poll(0.05)
            driver.acknowledge()
        assert bridge.heard == answer
    return driver, reports


@pytest.mark.parametrize("wanted", [(5, 2), (3, 3)])
def test_an_old_bridge_hears_nothing_new(wanted):
    driver, reports = converse(OLD_BRIDGE, wanted)
    assert reports == [
        CaughtUp(None),
        Packet(("Kd", "9c", "5s", "3h", "2d"), "5F3A9C01.7.1", None, False),
        Packet(("Ks", None), "5F3A9C01.7.2", "5F3A9C01.7.1", False),
        Mishap("unloaded"),
    ]
    assert (driver.ready, driver.deals_otherwise) == (True, wanted != (5, 2))


def test_a_new_bridge_is_told_once():
    driver, reports = converse(NEW_BRIDGE, (3, 3))
    assert (reports[-1].cards, driver.deals_otherwise) == (("Qd", "6c", "4s"), False)


def test_a_bridge_that_keeps_other_sizes_is_named():
    driver, _ = converse((*NEW_BRIDGE[:2], (NEW_BRIDGE[1][0], b"")), (3, 3))
    assert driver.deals_otherwise


def test_fields_of_a_bridges_own_are_no_sizes():
    [status] = codec.FrameParser().feed(
        b"$STATUS,1,Example,A1234,5F3A9C01,ready,ok,7,0,0,3,3,warm*57D2BC6E\n"
    )
    assert (status.waiting, status.packets) == (0, None)


@pytest.fixture
def table(fit):
    table = fit("shuffler")
    table.config = replace(table.config, offers={name: default_rules(name) for name in GAMES})
    with table.service_down():
        pass
    return table


def switch(table, game):
    table.do(c.ChangeGame(offer=game), approved=True)
    table.listen()


def test_a_supervisor_switches_among_all_games(table):
    for game in (*reversed(GAMES), "three-card-poker"):
        table.wire.inject("deaf")
        switch(table, game)
        table.listen(1.5)
        assert table.device.health().ok
        table.bet()
        table.settles_as_it_lies()
        table.next_round()


def test_an_old_bridge_deals_threes_only_once_it_is_set_on_its_panel(table):
    table.hands.can_be_set = False
    table.listen(1.5)
    switch(table, "three-card-poker")
    assert "The shuffler may not be set to packets of 3." in table.service.view().prompt.details
    table.bet()
    assert table.play_on() == "misdeal"
    table.hands.first_packet = table.hands.later_packets = 3
    table.next_round()
    table.bet()
    table.settles_as_it_lies()
    assert table.device.health().ok

    table.service.close()
    *_, finding = check_cards(table.config.cards, table.surroundings, GAMES.values())
    assert finding.text == "It cannot be told the packets of Three Card Poker or Caribbean Stud."


@pytest.mark.parametrize("game", ["three-card-poker", "caribbean-stud"])
@pytest.mark.parametrize(("kind", "order"), [("shoe", "one_at_a_time"), ("honeywell", "in_twos")])
def test_single_cards_fall_to_their_places(fit, game, kind, order):
    table = fit(kind, game=game, cards=order)
    table.bet()
    table.draw(2)
    table.hands.inject("unread_card")
    table.settles_as_it_lies()


@pytest.mark.parametrize("game", ["three-card-poker", "caribbean-stud"])
@pytest.mark.parametrize("packets", [2, 4])
def test_a_packet_too_few_or_too_many_is_a_misdeal(fit, game, packets):
    table = fit("shuffler", game=game)
    table.bet()
    table.draw(packets)
    table.hands.unload()
    table.listen()
    assert table.table.round.trouble == "misdeal"
