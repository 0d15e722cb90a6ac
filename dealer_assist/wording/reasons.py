"""A preset reason is stored in English, whoever chose it, and is read in the reader's language."""

from dealer_assist.wording.commands import WORDS
from dealer_assist.wording.language import N_, say
from dealer_assist.wording.problems import TROUBLES

SEAT_NOT_ENTERED = N_("Its bets were not entered")
NOBODY_PLAYS, NOBODY_PLAYED = N_("Nobody plays there"), N_("Nobody played there")
LISTED_AS_BLOCKED = N_("Listed as blocked in an import")
_PRESETS = frozenset(
    {
        *(reason for words in WORDS.values() for reason in words.reasons),
        *TROUBLES.values(),
        *(SEAT_NOT_ENTERED, NOBODY_PLAYS, NOBODY_PLAYED, LISTED_AS_BLOCKED),
        # The program's own, and the demo's.
        N_("Restored from a backup"),
        N_("The demo was closed in mid-round"),
        N_("The round could not go on"),
        N_("At her own request"),
    }
)


def reason_text(stored: str) -> str:
    """What somebody typed stays as it is."""
    return say(stored) if stored in _PRESETS else stored
