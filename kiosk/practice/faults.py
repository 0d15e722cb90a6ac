"""The panel that makes things go wrong."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea, QWidget

from dealer_assist.api.practice import Fault, SwitchFault
from dealer_assist.wording.language import N_, say
from kiosk.practice.controls import label, toggle

_NOTE = N_("Switch a fault on, play on, and watch the kiosk. Switch it off to put it right.")


class FaultPanel(QScrollArea):
    moved = Signal(object)  # A `Move`.

    def __init__(self, columns: int) -> None:
        super().__init__(widgetResizable=True)
        self._columns = columns
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._switches: dict[str, QPushButton] = {}

    def show_faults(self, faults: Sequence[Fault]) -> None:
        if list(self._switches) != [fault.id for fault in faults]:
            self._build(faults)
        for fault in faults:
            self._switches[fault.id].setChecked(fault.state != "off")
            waits = fault.state == "waiting"
            self._switches[fault.id].setText(
                say("{fault} (waits)", fault=fault.title) if waits else fault.title
            )

    def _build(self, faults: Sequence[Fault]) -> None:
        sheet = QWidget()
        sheet.setObjectName("faults")
        grid = QGridLayout(sheet)
        note = label("note", say(_NOTE))
        note.setWordWrap(True)
        grid.addWidget(note, 0, 0, 1, self._columns)
        self._switches = {}
        for group, members in groupby(faults, key=lambda fault: fault.group):
            top = grid.rowCount()
            grid.addWidget(label("group", group), top, 0, 1, self._columns)
            for index, fault in enumerate(members):
                grid.addWidget(self._switch(fault), top + 1 + index // self._columns, index % self._columns)
        grid.setRowStretch(grid.rowCount(), 1)
        self.setWidget(sheet)

    def _switch(self, fault: Fault) -> QPushButton:
        switch = self._switches[fault.id] = toggle(fault.id, fault.title)
        switch.clicked.connect(lambda on: self.moved.emit(SwitchFault(fault=fault.id, on=on)))
        return switch
