"""The slip on which the cage pays a prize from the meter."""

import time
from pathlib import Path

from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, Printing, render
from dealer_assist.pit.pages.rounds import NotInJournal, ended_story
from dealer_assist.table.format import events as e
from dealer_assist.wording.language import say


def page(
    journal: Path,
    frame: Frame,
    printing: Printing,
    table_id: str,
    number: int,
    epoch: int | None,
    seat: int,
    no: str,
    warning: str,
) -> str:
    """Without `no`, the seat's latest slip."""
    with open_for_reading(journal) as db:
        story = ended_story(db, table_id, number, epoch)
        slips = [slip for slip in slips_of(story) if slip.seat == seat and no in ("", slip.number)]
        if not slips:
            raise NotInJournal(
                say("Seat {seat} has no such jackpot slip in round {number}.", seat=seat, number=number)
            )
        slip = ([each for each in slips if each.state != "lost"] or slips)[-1]
        counts = [step for step in story.steps if isinstance(step.event, e.StubCounted)]
        later = story.steps[story.steps.index(counts[-1]) :] if counts else ()
        return render(
            "prize_slip.html",
            frame,
            **printing._asdict(),
            slip=slip,
            story=story,
            round=story.summary,
            count=counts[-1] if counts else None,
            ruling=next((step for step in later if isinstance(step.event, e.RoundResumed)), None),
            zone=story.settings.gaming_day.zone,
            directory=Directory(db),
            now_ms=time.time_ns() // 1_000_000,
            warning=warning,
        )
