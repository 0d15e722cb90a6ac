"""A round's replay, held against the screens that the table served."""

from dealer_assist.audit.story import story_of
from dealer_assist.journal.database import open_for_reading
from dealer_assist.pit.pages.replay import moments_of


def served_prompts(service):
    """By the entry after which each was on the dealer's screen."""
    prompts, runner = {}, service.runner

    def note(events):
        if events:
            prompts[runner.recorder.head.sequence] = service.view().prompt

    runner.listeners.append(note)
    return prompts


def misquotes(journal, table, numbers, served):
    """And the share of the steps before a round's end that quote the screen."""
    with open_for_reading(journal) as db:
        moments = [m for n in numbers for m in moments_of(story_of(db, table, n), str) if not m.ended]
    quoted = {m.lines[-1].step.sequence: m.prompt for m in moments if m.prompt}
    wrong = [(at, said, served.get(at)) for at, said in quoted.items() if said != served.get(at)]
    return wrong, len(quoted) / max(len(moments), 1)
