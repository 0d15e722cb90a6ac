"""The felt, with what to do next and the buttons beneath it."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QStackedWidget, QVBoxLayout

from dealer_assist.api.practice import InviteOthers, PracticeView, Press
from kiosk.art.theme import GOLD
from kiosk.practice.client import PracticeClient
from kiosk.practice.controls import ButtonRow, label, mark, style_sheet, toggle
from kiosk.practice.faults import FaultPanel
from kiosk.practice.felt import FeltWidget
from kiosk.practice.strokes import signed

WIDTH, HEIGHT = 720, 1020  # At a scale of one.
_SMALLEST_TEXT_SCALE = 0.8


class PracticeWindow(QFrame):
    def __init__(self, client: PracticeClient) -> None:
        super().__init__()
        self.setObjectName("practice")
        self.setMinimumSize(420, 520)
        self.felt, self._faults = FeltWidget(), FaultPanel()
        self._title, self._winnings = label("title"), label("winnings")
        self._others, self._show_faults = toggle("others", "Other players"), toggle("show-faults", "Faults")
        self._headline, self._detail, self._accounts = label("headline"), label("detail"), label("accounts")
        self._pit = QLabel(openExternalLinks=True)
        self._way_on, self._decisions, self._controls = (
            ButtonRow(lambda button: client.send(Press(button=button))) for _ in range(3)
        )
        self._lay_out()
        self.felt.moved.connect(client.send)
        self._faults.moved.connect(client.send)
        self._others.clicked.connect(lambda play: client.send(InviteOthers(play=play)))
        client.changed.connect(self.show_view)
        self.show_view(None)

    def show_view(self, view: PracticeView | None) -> None:
        self.felt.show_view(view)
        self.setEnabled(view is not None)
        if view is None:
            self._headline.setText("Waiting for the table")
            self._detail.clear()
            return
        self._title.setText(view.game.title)
        self._winnings.setText(f"Round {view.round}  ·  So far {signed(view.winnings)} {view.game.currency}")
        self._others.setChecked(view.others_play)
        faults_on = sum(fault.state != "off" for fault in view.faults)
        self._show_faults.setText(f"Faults ({faults_on} on)" if faults_on else "Faults")
        self._faults.show_faults(view.faults)
        self._headline.setText(view.headline)
        mark(self._headline, "attention", view.needs_attention)
        self._detail.setText(view.detail)
        self._way_on.show_buttons([view.way_on] if view.way_on else [])
        self._decisions.show_buttons(view.decisions)
        self._controls.show_buttons(view.controls)
        accounts = "  ·  ".join(f"{account.id}\u00a0{account.pin}" for account in view.accounts)
        self._accounts.setText(f"Id and PIN:  {accounts}")
        url = escape(view.pit_url)
        self._pit.setText(f'Pit console: <a href="{url}" style="color: {GOLD}">{url}</a>')

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = max(min(self.width() / WIDTH, self.height() / HEIGHT), _SMALLEST_TEXT_SCALE)
        self.setStyleSheet(style_sheet(scale))

    def _lay_out(self) -> None:
        pages = QStackedWidget()
        pages.addWidget(self.felt)
        pages.addWidget(self._faults)
        self._show_faults.toggled.connect(lambda shown: pages.setCurrentIndex(int(shown)))
        for wrapping in (self._detail, self._accounts):
            wrapping.setWordWrap(True)
            wrapping.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._pit.setObjectName("pit")

        top, words, message, footer = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(), QVBoxLayout()
        top.setContentsMargins(12, 6, 12, 6)
        top.setSpacing(8)
        top.addWidget(self._title)
        top.addWidget(self._winnings, 1)
        top.addWidget(self._others)
        top.addWidget(self._show_faults)
        words.setSpacing(0)
        words.addWidget(self._headline)
        words.addWidget(self._detail)
        message.addLayout(words, 1)
        message.addWidget(self._way_on)
        footer.setSpacing(0)
        footer.addWidget(self._accounts)
        footer.addWidget(self._pit)

        bottom = QVBoxLayout()
        bottom.setContentsMargins(12, 6, 12, 8)
        bottom.setSpacing(6)
        bottom.addLayout(message)
        for row in (self._decisions, self._controls):
            bottom.addWidget(row)
        bottom.addLayout(footer)

        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addLayout(top)
        whole.addWidget(pages, 1)
        whole.addLayout(bottom)
