"""What a report's wins say beside their bands, in a few sentences."""

from collections.abc import Callable
from typing import NamedTuple

from dealer_assist.audit.report_model import Report
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.report_charts import Labels
from dealer_assist.wording.formats import listing, number
from dealer_assist.wording.language import N_, say, say_counted

# By report: so many of its rows.
_COUNTED: dict[str, Callable[[int], str]] = {
    "days": lambda n: say_counted("{count} day", "{count} days", n, count=number(n)),
    "shifts": lambda n: say_counted("{count} shift", "{count} shifts", n, count=number(n)),
    "tables": lambda n: say_counted("{count} table", "{count} tables", n, count=number(n)),
    "games": lambda n: say_counted("{count} game", "{count} games", n, count=number(n)),
    "bets": lambda n: say_counted("{count} bet", "{count} bets", n, count=number(n)),
}
_ALONE = {
    "days": N_("The day lies within its 95% band."),
    "shifts": N_("The shift lies within its 95% band."),
    "tables": N_("The table lies within its 95% band."),
    "games": N_("The game lies within its 95% band."),
    "bets": N_("The bet lies within its 95% band."),
}
# For a single row, and among several.
_BELOW = (
    N_("The win is lower than luck readily explains: {names}. Look into it."),
    N_(
        "The win is lower than luck readily explains, even allowing for {rows} compared: "
        "{names}. Look into it."
    ),
)
_ABOVE = (
    N_("The win is higher than luck readily explains: {names}. Mistakes by players do that."),
    N_(
        "The win is higher than luck readily explains, even allowing for {rows} compared: "
        "{names}. Mistakes by players do that."
    ),
)
_MOST_NAMED = 8


class Finding(NamedTuple):
    tone: str  # The class of its notice.
    headline: str
    text: str


def finding_of(whole: Report, directory: Directory) -> Finding | None:
    judged = [row for row in whole.rows if row.cells.get("verdict")]
    if not judged:
        return None
    labels, counted, among = Labels(whole, directory), _COUNTED[whole.name], len(judged)

    def named(*verdicts: str) -> str:
        names = [
            labels.of(row) + f" ({row.cells['currency']})" * (len(whole.totals) > 1)
            for row in judged
            if row.cells["verdict"] in verdicts
        ]
        more = len(names) - _MOST_NAMED
        return (
            listing(names[:_MOST_NAMED] + [say("{count} more", count=number(more))] * (more > 0))
            if names
            else ""
        )

    below, above, unsure = named("far_below"), named("far_above"), named("low", "high")
    outside = sum(row.cells["verdict"] != "within" for row in judged)
    rows = counted(among)
    sentences = [
        say(messages[among > 1], names=names, rows=rows)
        for messages, names in ((_BELOW, below), (_ABOVE, above))
        if names
    ]
    if unsure:
        sentences.append(_by_chance(among, names=unsure, rows=rows))
    if whole.name == "bets" and outside:
        sentences.append(
            say("Players who depart from best play also move the win from one main bet to another.")
        )
    if unjudged := sum(row.cells["theoretical"] is not None for row in whole.rows) - among:
        sentences.append(say("Too few rounds for a verdict: {rows}.", rows=counted(unjudged)))
    if not outside:
        headline = (
            say(_ALONE[whole.name])
            if among == 1
            else say("Each of {rows} lies within its 95% band.", rows=rows)
        )
        return Finding("good", headline, " ".join(sentences))
    headline = say_counted(
        "{count} of {rows} lies outside its 95% band.",
        "{count} of {rows} lie outside their 95% bands.",
        outside,
        count=number(outside),
        rows=rows,
    )
    return Finding("bad" if below else "", headline, " ".join(sentences))


def _by_chance(among: int, **fields: str) -> str:
    if among >= 40:
        message = N_("{names} may be luck, which among {rows} puts about {count} outside.")
        return say(message, count=number(among / 20), **fields)
    message = N_("{names} may be luck, which among {rows} puts at least one outside {percent}% of the time.")
    return say(message, percent=number(100 * (1 - 0.95**among)), **fields)
