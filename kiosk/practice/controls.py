"""The buttons around the felt, and their look at any size."""

from collections.abc import Callable, Sequence
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QWidget

from dealer_assist.api.practice import Button
from kiosk.art import theme
from kiosk.practice.canvas import Canvas
from kiosk.practice.marks import SMALL
from kiosk.stage.marks import Mark
from kiosk.stage.text import Text


class Words(Canvas):
    """Text in a place of a fixed height, so that nothing around it moves. It wraps and shrinks to fit."""

    def __init__(self, name: str, size: int, bold: bool = False) -> None:
        super().__init__()
        self.setObjectName(name)
        self.lines = 1.0
        self._text = Text(self.area, "", size, bold=bold)

    def say(self, text: str, colour: str = theme.TEXT) -> None:
        self._text = self._text._replace(text=text, colour=colour)
        self.setAccessibleName(text)
        self.update()

    def set_scale(self, scale: float) -> None:
        super().set_scale(scale)
        self.setFixedHeight(ceil(self.lines * self._text.size * 1.22 * scale))

    def marks(self) -> Sequence[Mark]:
        return (self._text._replace(rect=self.area),)


class ButtonRow(QFrame):
    """A button keeps its widget from view to view, so that a click is never lost to an update."""

    def __init__(self, pressed: Callable[[str], object]) -> None:
        super().__init__()
        self._pressed = pressed
        self._widgets: dict[str, QPushButton] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(4)

    def show_buttons(self, buttons: Sequence[Button]) -> None:
        if list(self._widgets) != [button.id for button in buttons]:
            for widget in self._widgets.values():
                widget.setParent(None)
                widget.deleteLater()
            self._widgets = {button.id: self._add(button.id) for button in buttons}
        for button in buttons:
            widget = self._widgets[button.id]
            widget.setText(button.label)
            widget.setEnabled(button.live)
            _mark(widget, "primary", button.primary)

    def _add(self, id: str) -> QPushButton:
        widget = QPushButton()
        widget.setObjectName(id)
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        widget.clicked.connect(lambda: self._pressed(id))
        self._row.addWidget(widget, 1)
        return widget


def label(name: str, text: str = "") -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText)
    widget.setObjectName(name)
    widget.setMinimumWidth(1)
    return widget


def toggle(name: str, text: str) -> QPushButton:
    widget = QPushButton(text)
    widget.setCheckable(True)
    widget.setObjectName(name)
    widget.setProperty("small", True)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def _mark(widget: QWidget, name: str, value: bool) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().polish(widget)


def style_sheet(scale: float) -> str:
    def px(size: float) -> str:
        return f"{round(size * scale)}px"

    return f"""
        * {{ color: {theme.TEXT}; font: 500 {px(SMALL)} "{theme.font(SMALL).family()}"; }}
        #practice, #column, #faults {{ background: {theme.PANEL}; }}
        #column ButtonRow {{ min-height: {px(34)}; max-height: {px(34)}; }}
        #column ButtonRow QPushButton {{ min-height: {px(32)}; }}
        #group {{ color: {theme.GOLD}; font-weight: bold; padding-top: {px(6)}; }}
        #note {{ color: {theme.MUTED}; }}
        #accounts {{ font-size: {px(18)}; }}
        QScrollBar {{ background: {theme.PANEL}; width: {px(12)}; }}
        QScrollBar::handle {{ background: {theme.LINE}; border-radius: {px(6)}; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
        QPushButton {{
            background: {theme.RAISED}; border: 1px solid {theme.FAINT}; border-radius: {px(8)};
            min-height: {px(36)}; padding: 0 {px(6)}; font-size: {px(16)}; font-weight: bold; outline: none;
        }}
        QPushButton[small=true] {{ min-height: {px(26)}; font-size: {px(SMALL)}; font-weight: 500; }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.TEXT}; }}
        QPushButton[primary=true], QPushButton:checked {{ background: {theme.GOLD}; color: {theme.INK}; }}
        QPushButton:pressed {{ background: {theme.MUTED}; color: {theme.INK}; }}
        QPushButton:disabled {{ background: none; border-color: {theme.RAISED}; color: {theme.FAINT}; }}
    """
