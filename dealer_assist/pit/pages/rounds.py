"""One ended round: its page, its dispute sheet, and its decisions beside the best ones."""

import time
from pathlib import Path

from sqlite_utils import Database

from dealer_assist.analysis.review import Review, review
from dealer_assist.audit.prize_slips import slips_of
from dealer_assist.audit.story import Story, settle_again, story_of
from dealer_assist.core.errors import ExplainedError
from dealer_assist.games.layout import SEATS
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.players import names_for
from dealer_assist.journal.search.rounds import RoundSummary, summary_of
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render
from dealer_assist.pit.pages.replay import Line, lines_of, moments_of
from dealer_assist.table.commands import MAX_TEXT
from dealer_assist.table.format import events as e
from dealer_assist.view.felt import ended_felt
from dealer_assist.view.game import game_view
from dealer_assist.wording.language import say

_REVIEW_WAIT_S = 0.2  # Short, since it holds a worker. The page asks again.


class NotInJournal(ExplainedError):
    pass


def ended_story(db: Database, table_id: str, number: int, epoch: int | None) -> Story:
    story = story_of(db, table_id, number, epoch)
    if story is None:
        raise NotInJournal(
            say(
                "Table {table} has no ended round {round}. A round opens here once it ends.",
                table=table_id[:40],
                round=number,
            )
        )
    return story


def review_of(story: Story) -> Review:
    return review(story.revisions[-1], story.rules, _REVIEW_WAIT_S)


def page(
    journal: Path,
    frame: Frame,
    table_id: str,
    number: int,
    epoch: int | None,
    settle: bool,
    sent: str = "",
    warning: str = "",
) -> str:
    """`sent` is the request id of a note or review, which reaches a floor's journal after the table's."""
    with open_for_reading(journal) as db:
        story = ended_story(db, table_id, number, epoch)
        return render(
            "round.html",
            frame,
            **_account(story, Directory(db)),
            again=settle_again(story) if settle else None,
            **_players(db, story, frame),
            taken=[sent, *(step.request for step in story.afterwards if step.request)],
            longest_note=MAX_TEXT,
            free_seats=[seat for seat in SEATS if seat not in story.revisions[-1].nets],
            awaited=sent and all(step.request != sent for step in story.afterwards),
            previous=_neighbour(db, story, -1),
            following=_neighbour(db, story, 1),
            warning=warning,
        )


def sheet(
    journal: Path, frame: Frame, table_id: str, number: int, epoch: int | None, warning: str = ""
) -> str:
    with open_for_reading(journal) as db:
        story = ended_story(db, table_id, number, epoch)
        account, now_ms = _account(story, Directory(db)), time.time_ns() // 1_000_000
        return render(
            "sheet.html",
            frame,
            **account,
            **_players(db, story, frame),
            again=settle_again(story),
            now_ms=now_ms,
            warning=warning,
        )


def decisions(journal: Path, frame: Frame, table_id: str, number: int, epoch: int | None) -> str:
    with open_for_reading(journal) as db:
        story = ended_story(db, table_id, number, epoch)
    return render("decisions.html", frame, review=review_of(story))


def _account(story: Story, directory: Directory) -> dict[str, object]:
    felts = [ended_felt(record, story.rules, story.settings) for record in story.revisions]
    moments = moments_of(story, directory.name)
    return {
        "story": story,
        "round": story.summary,
        "zone": story.settings.gaming_day.zone,
        "game": game_view(story.rules, story.settings),
        "moments": moments,
        "irregular": [line for each in moments for line in each.lines if line.told.irregular],
        "lost": _lost_lines(story, directory),
        "revision": story.revisions[-1].revision,
        "corrected": "corrected" in story.revisions[-1].flags,
        "slips": slips_of(story),
        "felt": felts[-1],
        "notes": [step for step in story.afterwards if isinstance(step.event, e.NoteAdded)],
        "reviews": [step for step in story.afterwards if isinstance(step.event, e.RoundReviewed)],
        "directory": directory,
    }


def _players(db: Database, story: Story, frame: Frame) -> dict[str, object]:
    record = story.revisions[-1]
    players = {
        each.seat: record.players[each.seat].player
        for each in record.deal.seats
        if each.seat in record.players
    }
    return {"players": dict(sorted(players.items())), "names": names_for(db, players.values(), frame.viewer)}


def _lost_lines(story: Story, directory: Directory) -> list[Line]:
    known = {step.hash for step in (*story.faults, *story.steps, *story.afterwards)}
    lines = (
        line
        for branch in story.lost_branches
        for line in lines_of(branch, [*branch.steps, *branch.afterwards], directory.name).values()
    )
    return list({line.step.hash: line for line in lines if line.step.hash not in known}.values())


def _neighbour(db: Database, story: Story, offset: int) -> RoundSummary | None:
    """Among the lost rounds of a restore, another lost one."""
    own = story.summary
    newest = summary_of(db, own.table, own.number + offset)
    return summary_of(db, own.table, own.number + offset, own.epoch) if story.lost_in_restore else newest
