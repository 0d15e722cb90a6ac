"""The parts of the practice window, and what each shows of the view. `shapes` puts them together."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from dealer_assist.api.practice import InviteOthers, Move, PracticeView, Press, TouchCard
from dealer_assist.wording.formats import money_with_currency
from dealer_assist.wording.language import say, say_in
from kiosk.art import theme
from kiosk.art.manner import Manner
from kiosk.practice.canvas import Canvas
from kiosk.practice.controls import ButtonRow, Words, label, style_sheet, toggle
from kiosk.practice.faults import FaultPanel
from kiosk.practice.felt import FeltWidget
from kiosk.practice.marks import SMALL
from kiosk.practice.placement import scale_within
from kiosk.practice.sign import Sign

Send = Callable[[Move], object]


class PracticeWindow(QFrame):
    def __init__(self, send: Send, felt: FeltWidget, faults: FaultPanel, drawn_for: QSize) -> None:
        super().__init__()
        self.setObjectName("practice")
        self.felt, self.sign, self._faults, self._drawn_for = felt, Sign(), faults, drawn_for
        self._title, self._winnings = Words("title", 18, bold=True), Words("winnings", SMALL)
        self._headline, self._detail = Words("headline", 19, bold=True), Words("detail", 15)
        self._others = toggle("others", "")
        self._show_faults = toggle("show-faults", "")
        self._show_accounts = toggle("show-accounts", "")
        self._how_to_touch = label("group")
        self._accounts = QLabel(openExternalLinks=True, alignment=Qt.AlignmentFlag.AlignCenter)
        self._accounts.setObjectName("accounts")
        self._way_on, self._decisions, self._controls = (
            ButtonRow(lambda button: send(Press(button=button))) for _ in range(3)
        )
        self._badges = ButtonRow(lambda card: send(TouchCard(card=card)))
        accounts = self._with_badges(side_by_side=drawn_for.width() > drawn_for.height())
        self._pages = QStackedWidget()
        self._pages.addWidget(felt)
        self._page_of = {self._show_faults: faults, self._show_accounts: accounts}
        for switch, page in self._page_of.items():
            self._pages.addWidget(page)
            switch.clicked.connect(partial(self._turn_to, switch, page))
        felt.moved.connect(send)
        faults.moved.connect(send)
        self._others.clicked.connect(lambda play: send(InviteOthers(play=play)))

    def show_view(self, view: PracticeView | None) -> None:
        if view and (manner := Manner(view.voice, view.game.chips)) != self.felt.manner:
            for canvas in self.findChildren(Canvas):
                canvas.manner = manner
        with self.felt.manner.kept():
            self._show(view)

    def _show(self, view: PracticeView | None) -> None:
        self._others.setText(say("Other players"))
        self._show_accounts.setText(say_in("practice", "Accounts"))
        self._how_to_touch.setText(say("Touch the table's reader with a badge or a card"))
        faults_on = sum(fault.state != "off" for fault in view.faults) if view else 0
        self._show_faults.setText(say_in("practice", "Faults") + f" ({faults_on})" * bool(faults_on))
        self.felt.show_view(view)
        self.sign.show_view(view)
        self.setEnabled(view is not None)
        if view is None:
            self._headline.say(say("Waiting for the table"))
            self._detail.say("")
            return
        self._title.say(view.game.title, theme.GOLD)
        so_far = money_with_currency(view.winnings, view.game.currency, "−", signed=True)
        self._winnings.say(
            say("Round {round} · So far {amount}", round=view.round, amount=so_far), theme.MUTED
        )
        self._others.setChecked(view.others_play)
        self._faults.show_faults(view.faults)
        self._headline.say(view.headline, theme.WARNING if view.needs_attention else theme.TEXT)
        self._detail.say(view.detail, theme.MUTED)
        self._way_on.show_buttons([view.way_on] if view.way_on else [])
        self._decisions.show_buttons(view.decisions)
        self._controls.show_buttons(view.controls)
        self._badges.show_buttons(view.badges)
        self._accounts.setText(_accounts_page(view))

    def resizeEvent(self, event: QResizeEvent) -> None:
        scale = scale_within(self.size(), self._drawn_for)
        self.setStyleSheet(style_sheet(scale))
        for canvas in self.findChildren(Canvas):
            canvas.set_scale(scale)

    def _with_badges(self, side_by_side: bool) -> QWidget:
        page, badges = QWidget(), QVBoxLayout()
        badges.addStretch()
        badges.addWidget(self._how_to_touch)
        badges.addWidget(self._badges)
        badges.addStretch()
        box = QHBoxLayout(page) if side_by_side else QVBoxLayout(page)
        box.setContentsMargins(8, 0, 8, 0)
        box.addWidget(self._accounts, 1)
        box.addLayout(badges, 1)
        return page

    def _turn_to(self, switch: QPushButton, page: QWidget) -> None:
        for other in self._page_of.keys() - {switch}:
            other.setChecked(False)
        self._pages.setCurrentWidget(page if switch.isChecked() else self.felt)


def _accounts_page(view: PracticeView) -> str:
    rows = "".join(
        f"<tr><td>{escape(account.id)}&emsp;</td><td><b>{escape(account.pin)}</b></td></tr>"
        for account in view.accounts
    )
    url = escape(view.pit_url)
    heads = "".join(
        f"<td>{escape(head)}</td>" for head in (say_in("practice", "Id"), say_in("practice", "PIN"))
    )
    link = f'<a href="{url}" style="color: {theme.GOLD}">{url}</a>'
    console = escape(say("Pit console: {link}", link="\0")).replace("\0", link)
    return f'<table align="center"><tr style="color: {theme.GOLD}">{heads}</tr>{rows}</table><p>{console}</p>'
