from dataclasses import replace

import pytest

from dealer_assist.service.cards import CardsConfig
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Refusal
from drivers.cards.shuffler import codec
from drivers.cards.shuffler.emulator import MACHINE_FAULTS
from drivers.emulation.wire import LINE_FAULTS
from tests.support.card_tables import fitted
from tests.support.refusals import refused


@pytest.fixture
def table(fit):
    return fit("shuffler")


@pytest.mark.parametrize("fault", MACHINE_FAULTS)
def test_a_fault_blocks_the_deal_until_it_is_cleared(table, fault):
    table.hands.inject(fault)
    table.listen()
    health = table.device.health()
    assert not health.ok and "has a fault" not in health.problem
    assert health.problem in table.service.view().prompt.details
    with refused(Refusal, "not ready"):
        table.bet()
    table.hands.clear()
    table.listen()
    table.bet()
    table.settles_as_it_lies()


@pytest.mark.parametrize(("packets", "outcome"), [(0, "paying"), (2, "jam"), (4, "paying")])
def test_a_jam_voids_only_a_deal_that_is_under_way(table, packets, outcome):
    table.bet()
    table.draw(packets)
    table.hands.inject("jam")
    table.hands.clear()
    table.listen()
    assert table.play_on() == outcome


@pytest.mark.parametrize("packets", [3, 5])
def test_a_wrong_number_of_packets_is_a_misdeal(table, packets):
    table.bet()
    table.draw(packets)
    table.hands.unload()
    table.listen()
    assert table.table.round.trouble == "misdeal"


def test_a_packet_stored_but_not_acknowledged_counts_once_after_a_restart(table):
    table.bet()
    table.wire.inject("deaf")
    table.hands.draw()
    while not table.table.round.drawn:
        table.device.work()
    with table.service_down():
        table.hands.draw()
    assert table.wire.injected["deaf"] == 1
    assert table.table.round.packets == (5, 2)
    table.settles_as_it_lies()


def test_packets_taken_while_the_cable_was_out_arrive_afterwards(table):
    table.bet()
    table.wire.unplug()
    table.draw(4)
    table.hands.unload()
    table.wire.replug()
    table.listen(1)
    assert table.table.phase == "deciding"
    table.settles_as_it_lies()


def test_a_power_cut_in_mid_deal_stops_the_round(table):
    table.bet()
    table.draw(2)
    with table.service_down():
        table.hands.inject("reboot")
    assert table.table.round.trouble == "missed_card"


def test_the_rest_of_a_void_deal_is_not_the_next_round(table):
    table.bet()
    table.draw(2)
    table.do(c.VoidRound(reason="Test"), approved=True)
    table.draw()
    assert not table.table.round.begun
    table.bet()
    table.draw()
    assert (table.table.round.trouble, table.table.round.drawn) == ("missed_card", ())


def test_silence_is_a_fault_though_the_port_is_open(table):
    table.wire.rates["drop"] = 1
    table.listen(2)
    assert table.device.health().ok
    table.listen(2)
    assert table.device.health().problem == "The shuffler does not answer."
    table.wire.rates.clear()
    table.listen(1.5)
    assert table.device.health().ok and not table.table.faults


def test_a_stalled_host_does_not_blame_the_machine(table):
    table.wire.clock.sleep(60)
    table.wire.inject("split")
    table.device.work()
    assert table.device.health().ok


def test_a_packet_from_a_machine_that_deals_in_sort_mode_voids_the_round(table):
    table.bet()
    table.hands.inject("sort_mode")
    table.listen()
    table.wire.send(codec.encode(codec.Taken(table.hands._run, 1, 1, 1, "2c 3c 4c 5c 6c")))
    table.listen()
    assert table.table.round.trouble == "jam"


def test_another_tables_machine_is_not_listened_to(table):
    cards = CardsConfig(source="shuffler", port=table.config.cards.port, serial_number="OTHER")
    with table.service_down():
        table.config = replace(table.config, cards=cards)
    table.hands.draw()
    for _ in range(20):
        table.device.work()
    assert "not the one" in table.device.health().problem
    assert not table.table.round.drawn


def test_a_terrible_line_loses_no_round(table):
    for _ in range(15):
        table.bet()
        table.wire.rates = dict.fromkeys(LINE_FAULTS, 0.15)
        table.settles_as_it_lies()
        table.wire.rates = {}
        table.next_round()
    assert set(table.wire.injected) == set(LINE_FAULTS)


def test_a_round_that_began_with_a_shoe_takes_no_packets(fit):
    table = fit("shoe")
    table.bet()
    with table.service_down():
        table.hands, cards, _ = fitted("shuffler", table.wire)
        settings = table.config.settings.model_copy(update={"card_source": "shuffler"})
        table.config = replace(table.config, cards=cards, settings=settings)
    table.hands.shuffle()
    table.draw()
    assert (table.table.round.trouble, table.table.round.drawn) == ("missed_card", ())
