"""Why what a page shows may be false, or not all."""

from dealer_assist.core.text import natural
from dealer_assist.files.floor_section import DESK
from dealer_assist.pit.web.console import Console
from dealer_assist.wording.formats import listing, number
from dealer_assist.wording.language import say, say_counted

_NAMED_TABLES = 8


def warning_for(console: Console, table: str | None = None) -> str:
    return " ".join(filter(None, (proof_warning(console), _link_warning(console, table))))


def proof_warning(console: Console) -> str:
    """Faults that a check found stand until a later one has run to its end without any."""
    summary, latest = console.prover.verdict.summary, console.prover.latest
    if summary and summary.faults:
        return say_counted(
            "The proof has failed: it found {count} fault in this journal. These figures may be false.",
            "The proof has failed: it found {count} faults in this journal. These figures may be false.",
            summary.faults,
            count=number(summary.faults),
        )
    if console.prover.missed:
        return say(
            "The proof has failed: it missed a head that no check has found since. Entries may be lost."
        )
    if latest.state == "failed" and not latest.mistyped:
        return say("The last proof could not run to its end, so these figures are unchecked.")
    return ""


def _link_warning(console: Console, table: str | None) -> str:
    """A journal file has no links."""
    tiles = console.board.tables() if console.pit.writable else []
    late = [each.table for each in tiles if each.link != "online" and table in (None, each.table)]
    late = sorted(set(late) - {DESK}, key=natural)
    if not late:
        return ""
    names = (
        listing(late)
        if len(late) <= _NAMED_TABLES
        else say_counted("{count} table", "{count} tables", len(late))
    )
    return say("The floor is not up to date with {names}: later entries may be missing here.", names=names)
