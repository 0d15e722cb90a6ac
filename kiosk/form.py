"""Answers being gathered for an action's inputs, or for an id and its PIN."""

import re
from copy import deepcopy
from typing import Any

from dealer_assist.api import Input
from dealer_assist.core.money import parse_amount
from dealer_assist.wording.formats import decimal_sign, money
from dealer_assist.wording.language import N_, say
from kiosk.intents import Answer, GoTo, Layer, Order, PickCard, Switch, Type

Value = str | int | bool | None

ID = Input(kind="text", label=N_("Staff id"), path=("id",))
SECRET = Input(kind="text", label=N_("PIN or password"), path=("secret",))
PLAYER = Input(kind="text", label=N_("Player's number"), path=("player",))
TOUCH = N_("Type it, or touch your badge")

_TYPABLE = {"amount": r"\d{0,9}(\.\d{0,3})?", "number": r"\d{0,6}", "text": r".{0,256}"}
# Also 12€50, and AZERTY's comma and point with Shift amiss. Left out, they would make it 1250.
_DECIMAL_SIGN = re.compile(r",|(?<=[0-9])[€?;]")


def label_of(field: Input) -> str:
    """Those that come with a view are translated already."""
    return say(field.label) if field in (ID, SECRET, PLAYER) else field.label


class Form:
    def __init__(self, inputs: tuple[Input, ...], index: int = 0, decimals: bool = True) -> None:
        self.inputs = inputs
        self.decimals = decimals  # Whether the currency has any.
        self.layer: Layer = "letters"
        self.index = index
        self._answers: dict[tuple[str, ...], Value] = {}
        self._typed: str | None = None  # None until the first key, which replaces what the field held.
        self.holder = ""  # The name of the person whose badge stands for the id.
        self.reader = ""  # What the empty id says of the badge reader.

    @property
    def current(self) -> Input:
        return self.inputs[self.index]

    @property
    def lacking(self) -> int | None:
        """The first field that still needs an answer."""
        empty = (index for index, field in enumerate(self.inputs) if self.value(field) is None)
        return next((index for index in empty if not self.inputs[index].optional), None)

    @property
    def chips_total(self) -> int | None:
        counts = [field.chip * int(self.value(field) or 0) for field in self.inputs if field.chip]
        return sum(counts) if counts else None

    def value(self, field: Input) -> Value:
        value = (field == ID and self.holder) or self._answers.get(field.path, field.value)
        return 0 if value is None and field.chip and not field.optional else value

    def shown(self, field: Input) -> str:
        value = self.value(field)
        if field == SECRET:
            return "•" * len(str(value or ""))
        if field == self.current and self._typed is not None:
            return self._typed.replace(".", decimal_sign()) if field.kind == "amount" else self._typed
        if value is None:
            return ""
        if field.kind in ("choice", "text"):  # A preset reason is sent in English, whatever it is shown in.
            typed = str(value) if field.kind == "text" else ""
            return next((choice.label for choice in field.choices if choice.value == value), typed)
        return money(int(value)) if field.kind == "amount" else str(value)

    def changed(self, field: Input) -> bool:
        return self.value(field) != field.value

    def fill(self, command: dict[str, Any]) -> dict[str, Any]:
        filled = deepcopy(command)
        for field in self.inputs:
            if (value := self.value(field)) is not None:
                for *parents, key in (field.path, *field.also):
                    place = filled
                    for parent in parents:
                        place = place.setdefault(parent, {})
                    place[key] = value
        return filled

    def uncounted(self) -> "Form":
        """With the other answers, and no chips."""
        form = Form(self.inputs, decimals=self.decimals)
        form._answers = {field.path: self.value(field) for field in self.inputs if not field.chip}
        return form

    def credentials(self) -> tuple[str, str]:
        """The PIN is forgotten as it is read."""
        secret = self._answers.pop(SECRET.path)
        self._go_to(1)
        return str(self.value(ID)).strip(), str(secret)

    def take_badge(self, holder: str) -> None:
        """With none, the last has lapsed. Either way, a PIN that was begun was for somebody else."""
        if holder or self.holder:
            self.holder, self._answers = holder, {}
            self._go_to(1 if holder else 0)

    def follow(self, inputs: tuple[Input, ...]) -> None:
        """The action's fields have been sent anew. Answers stay with their paths, and so does the cursor."""
        path = self.current.path if self.inputs else None
        self.inputs, paths = inputs, [field.path for field in inputs]
        if path in paths:
            self.index = paths.index(path)
        elif inputs:
            self._go_to(0)

    def edit(self, intent: object) -> None:
        match intent:
            case Type(characters):
                self._type((self._typed or "") + characters)
            case Order.ERASE:
                whole_field = self._typed is None and self.current.kind != "text"
                self._type("" if whole_field else (self._typed or self._editable())[:-1])
            case Answer(value) | PickCard(value):
                self._answers[self.current.path] = value
                self._go_to(min(self.index + 1, len(self.inputs) - 1))
            case GoTo(index):
                self._go_to(index)
            case Order.NEXT:
                self._go_to((self.index + 1) % len(self.inputs))
            case Switch(layer):
                self.layer = layer

    def _editable(self) -> str:
        """A preset becomes the dealer's own text, from the words that they see."""
        value, presets = self.value(self.current), self.current.choices * (self.current.kind == "text")
        return next((each.label for each in presets if each.value == value), str(value or ""))

    def _go_to(self, index: int) -> None:
        self.index, self._typed = index, None
        self.layer = "digits" if self.current == SECRET else "letters"

    def _type(self, text: str) -> None:
        if self.current == ID and self.holder:  # Somebody gives an id instead.
            text, self.holder = "" if text == self.holder[:-1] else text, ""
        kind, below_zero = self.current.kind, False
        text = _DECIMAL_SIGN.sub(".", text) if kind == "amount" else text
        if self.current.signed:  # The sign's key turns it round, before the digits or after them.
            below_zero, text = text.count("-") % 2 == 1, text.replace("-", "")
        if not re.fullmatch(_TYPABLE.get(kind, ""), text, re.ASCII):
            return
        value: Value = text if text.strip() else None
        if value and kind != "text":
            value = int(text) if kind == "number" else _amount(text, self.decimals)
        if below_zero:
            text, value = f"-{text}", -value if isinstance(value, int) else None
        self._typed, self._answers[self.current.path] = text, value
        if self.layer in ("capitals", "accents"):
            self.layer = "letters"


def _amount(text: str, decimals: bool) -> int | None:
    """A third decimal was meant as thousands, and must not pass for a small amount."""
    if "." in text and not decimals:  # From a real keyboard. Left out, it would make 12.50 into 1250.
        return None
    return None if len(text.partition(".")[2]) > 2 else parse_amount(f"0{text}".rstrip("."))
