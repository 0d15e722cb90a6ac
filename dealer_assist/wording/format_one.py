"""The facts in an alert of format 1, which kept an English sentence alone.

They serve only to word it anew. The converters leave them out, since checkpoints hold these alerts.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dealer_assist.core.money import parse_amount
from dealer_assist.table.format.records import Alert

_Facts = dict[str, Any]
_ENTRY, _TABLE = r"(?P<epoch>\d+):(?P<sequence>\d+)", r"(?P<table>\S+)"
_AHEAD = rf"the floor has entry {_ENTRY}, which this journal lacks"
_ROUNDS = r"In rounds (?P<first_round>\d+) to (?P<last_round>\d+)"
_TIMES = r"(?P<power_of_ten>10\^\d+|1[0,]*) times better than chance\. This is a pattern, .*"
_HOUSE_CARDS = {"the house's first card": "first", "the house's second card": "second"}
_HOLDERS = {"on the table": "any", "in the house's hand": "house", "on the board": "board"}
_CARDS = {"tens to aces": "high", "cards of the round before": "repeats"}
_CARDS |= {suit: suit[0] for suit in ("clubs", "diamonds", "hearts", "spades")}


def _ahead(found: _Facts) -> _Facts:
    return {"code": "floor_ahead", "epoch": found["epoch"], "sequence": found["sequence"]}


def _evidence(found: _Facts) -> _Facts:
    facts = {name: text.replace(",", "") for name, text in found.items()}
    times = facts["power_of_ten"]
    return facts | {"power_of_ten": times.partition("^")[2] or len(times) - 1}


def _play(found: _Facts) -> _Facts:
    facts = _evidence(found) | {"house_card": _HOUSE_CARDS.get(found["house_card"], "either")}
    return facts | {"tenths_by_chance": facts["tenths_by_chance"].replace(".", "")}


def _deal(found: _Facts) -> _Facts:
    holder, cards = found["holder"], found["cards"]
    named = {"holder": _HOLDERS.get(holder) or int(holder[-1]), "cards": _CARDS.get(cards, cards.split()[-1])}
    return _evidence(found) | named


def _why(why: str) -> Callable[[_Facts], _Facts]:
    return lambda found: found | {"why": why}


# The cause's code, its sentence, and what makes its facts of the named groups.
_SENTENCES: tuple[tuple[str, str, Callable[[_Facts], _Facts]], ...] = (
    ("moved_from", r"from seat (?P<seat>\d) (?P<bet>.+)", dict),
    ("clock_stepped", r"by (?P<minutes>\d+) min", dict),
    (
        "tray_counted",
        r"shift (?P<shift>\d+), counted (?P<counted>[\d,.]+)",
        lambda found: found | {"counted": parse_amount(found["counted"].replace(",", ""))},
    ),
    ("id_taken", r"another table has this table's id, .*", dict),
    ("unreadable_message", rf"a message of table {_TABLE} cannot be read", dict),
    ("set_aside", rf"entries before {_ENTRY} of table {_TABLE} are missing\. .*", _why("gap")),
    ("set_aside", rf"table {_TABLE} has forked: its entry {_ENTRY} differs .*", _why("fork")),
    ("set_aside", rf"two tables use the id {_TABLE}\. .*", _why("twin")),
    ("set_aside", rf"entry {_ENTRY} of table {_TABLE} is damaged .*", _why("damaged")),
    (
        "went_on",
        rf"{_AHEAD}\. It was restored, copied or cut, and goes on in epoch (?P<new>\d+)",
        lambda found: {"lacked": _ahead(found), "epoch": found["new"]},
    ),
    (
        "new_epoch",
        rf"table {_TABLE} goes on in epoch (?P<epoch>\d+): Restored from a backup",
        lambda found: found | {"cause": {"code": "restored"}},
    ),
    (
        "new_epoch",
        rf"table {_TABLE} goes on in epoch (?P<new>\d+): {_AHEAD}",
        lambda found: {"table": found["table"], "epoch": found["new"], "cause": _ahead(found)},
    ),
    (
        "play_evidence",
        rf"{_ROUNDS} this seat made (?P<decisions>[\d,]+) decisions? on the flop or later, "
        r"and (?P<departures>\d+) departed from best play\. Of those, (?P<agreed>\d+) were right given "
        r"(?P<house_card>[^,]+), where chance would give (?P<tenths_by_chance>[\d,]+\.\d)\. "
        rf"The decisions fit a seen card {_TIMES}",
        _play,
    ),
    (
        "deal_evidence",
        rf"{_ROUNDS}, among (?P<dealt>[\d,]+) cards? (?P<holder>{'|'.join(_HOLDERS)}|at seat \d) "
        r"(?:dealt by|from the) (?P<source>\w+), (?P<cards>[^,]+) came (?P<found>[\d,]+) times?, "
        rf"where chance would give about (?P<by_chance>[\d,]+)\. The deals fit such a bias {_TIMES}",
        _deal,
    ),
)


def with_facts(alert: Alert) -> Alert:
    """In place of its sentence, if that is one of the program's. A person's reason is none."""
    if alert.kind in ("supervisor_called", "player_card_exposed"):
        return alert
    if alert.cause and alert.cause.code == "two_tables" and alert.chips:
        more = re.search(r" and (\d{1,4}) more at ", alert.detail)  # Their UIDs were not kept.
        chips = (alert.chips[0], *[""] * int(more[1] if more else 0))
        return alert.model_copy(update={"detail": "", "chips": chips})
    for code, sentence, facts in _SENTENCES:
        if found := re.fullmatch(sentence, alert.detail):
            with suppress(ValueError):
                cause = {"code": code, **facts(found.groupdict())}
                return Alert.model_validate(dict(alert) | {"detail": "", "cause": cause})
    return alert
