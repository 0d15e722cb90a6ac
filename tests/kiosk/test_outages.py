"""Without a live service, or after a fault of its own, the kiosk shows no payout."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtNetwork import QHostAddress, QNetworkProxy, QNetworkProxyFactory, QTcpServer, QTcpSocket

from dealer_assist.app.serving import running
from dealer_assist.registries.lock_outs import MAX_FAILURES
from dealer_assist.service.table_service import TableService
from dealer_assist.table.refusals import SignedOut
from kiosk import application
from tests.support.kiosk import AtKiosk, discard, kiosk_at
from tests.support.tables import DEALER, SUPERVISOR, hand_table, play_by_hand


class Relay(QTcpServer):
    """Stands between kiosk and service, to lose answers or to fall silent."""

    def __init__(self, url):
        super().__init__()
        self.target, self.silent, self.answers_to_lose, self.commands = urlsplit(url).port, False, 0, 0
        self.listen(QHostAddress.SpecialAddress.LocalHost)
        self.url = f"http://127.0.0.1:{self.serverPort()}"
        self.newConnection.connect(self._join)

    def _join(self):
        near, far = self.nextPendingConnection(), QTcpSocket(self)
        far.setProxy(QNetworkProxy(QNetworkProxy.ProxyType.NoProxy))
        far.connectToHost("127.0.0.1", self.target)
        doomed = []

        def ask():
            data = near.readAll().data()
            if data.startswith(b"POST /api/commands"):
                self.commands += 1
                if self.commands <= self.answers_to_lose:
                    doomed.append(data)
            far.write(data)

        def answer():
            data = far.readAll()
            if doomed:
                near.abort()
            elif not self.silent:
                near.write(data)

        near.readyRead.connect(ask)
        far.readyRead.connect(answer)
        far.disconnected.connect(near.disconnectFromHost)


@pytest.fixture
def relayed(qtbot, service):
    with running(service) as url:
        relay = Relay(url)
        with AtKiosk(qtbot, relay.url) as kiosk:
            kiosk.sign(DEALER)
            yield relay, kiosk
        for socket in relay.findChildren(QTcpSocket):
            socket.blockSignals(True)
        discard(relay)


def buy_in(kiosk):
    kiosk.tap("menu")
    kiosk.tap("buy_in")
    kiosk.tap("choice:10000")
    kiosk.do("primary")


def only_tile(kiosk):
    [tile] = kiosk.window.shown.tiles
    return tile.name


def test_the_service_stops_and_comes_back(qtbot, tmp_path):
    with ExitStack() as outlasting:
        with hand_table(tmp_path) as service, running(service) as url:
            kiosk = outlasting.enter_context(AtKiosk(qtbot, url))
            kiosk.sign(DEALER)
            play_by_hand(service, confirm=False)
            kiosk.see("payout", "PAY | 50")
        kiosk.see("offline", "Pay nothing")
        assert only_tile(kiosk) == "offline"

        with TableService(replace(service.config, port=urlsplit(url).port)) as service, running(service):
            kiosk.see("payout", "PAY | 50")
            kiosk.do("primary", "Confirm")
            kiosk.see("title", "Round 2")


def test_a_service_that_falls_silent(relayed, service):
    relay, kiosk = relayed
    play_by_hand(service, confirm=False)
    kiosk.see("payout")
    relay.silent = True
    kiosk.see("offline")
    relay.silent = False
    kiosk.see("payout")


def test_a_command_whose_answer_is_lost_acts_once(relayed, service):
    relay, kiosk = relayed
    relay.answers_to_lose = 2
    buy_in(kiosk)
    kiosk.see("cue", "Place your bets")
    assert (relay.commands, service.runner.table.tray.drop) == (3, 100_00)


def test_a_form_sent_again_after_no_answer_acts_once(relayed, service):
    relay, kiosk = relayed
    relay.answers_to_lose = 1000
    buy_in(kiosk)
    kiosk.see("message", "did not answer")
    relay.answers_to_lose = 0
    kiosk.do("primary", "Buy-in")
    kiosk.see("cue", "Place your bets")
    assert service.runner.table.tray.drop == 100_00


def test_a_sign_in_that_ends_leads_to_the_sign_in_screen(kiosk, service):
    service.staff.disable(DEALER.id, by=None)
    kiosk.see("heading", "Sign in")


@pytest.mark.qt_no_exception_capture
def test_a_fault_in_a_slot_takes_the_payout_off_the_screen(kiosk, service, monkeypatch, capsys):
    play_by_hand(service, confirm=False)
    kiosk.see("payout")
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    application.report_faults(kiosk.window.show_fault)

    QTimer.singleShot(0, lambda: 1 / 0)
    kiosk.see("fault")
    assert only_tile(kiosk) == "fault"
    assert "ZeroDivisionError" in capsys.readouterr().err
    kiosk.see("payout", "PAY | 50")


def test_a_proxy_is_never_used(qtbot, service):
    proxy = QTcpServer()
    proxy.listen(QHostAddress.SpecialAddress.LocalHost)
    QNetworkProxy.setApplicationProxy(
        QNetworkProxy(QNetworkProxy.ProxyType.HttpProxy, "127.0.0.1", proxy.serverPort())
    )
    try:
        with kiosk_at(qtbot, service) as kiosk:
            kiosk.see("cue", "Place your bets")
    finally:
        QNetworkProxy.setApplicationProxy(QNetworkProxy())
        QNetworkProxyFactory.setUseSystemConfiguration(True)
    assert not proxy.hasPendingConnections()
    discard(proxy)


def test_a_stranger_who_guesses_at_the_api_locks_nobody_out_of_the_kiosk(kiosk, service):
    kiosk.tap("menu")
    kiosk.tap("sign_out")
    for _ in range(MAX_FAILURES):
        with pytest.raises(SignedOut):
            service.staff.authenticate(SUPERVISOR.id, "0000")
    kiosk.sign(SUPERVISOR)
    kiosk.see("primary", "Take the table")
