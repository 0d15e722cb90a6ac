"""What a report's wins say beside their bands, in a few sentences."""

from typing import NamedTuple

from dealer_assist.audit.report_model import Report
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.report_charts import Labels
from dealer_assist.wording.formats import counted, listing, number

_NOUNS = {"days": "day", "shifts": "shift", "tables": "table", "games": "game", "bets": "bet"}
_MOST_NAMED = 8


class Finding(NamedTuple):
    tone: str  # The class of its notice.
    headline: str
    text: str


def finding_of(whole: Report, directory: Directory) -> Finding | None:
    judged = [row for row in whole.rows if row.cells.get("verdict")]
    if not judged:
        return None
    labels, noun, among = Labels(whole, directory), _NOUNS[whole.name], len(judged)

    def named(*verdicts: str) -> str:
        names = [
            labels.of(row) + f" ({row.cells['currency']})" * (len(whole.totals) > 1)
            for row in judged
            if row.cells["verdict"] in verdicts
        ]
        more = len(names) - _MOST_NAMED
        return listing(names[:_MOST_NAMED] + [f"{number(more)} more"] * (more > 0)) if names else ""

    below, above, unsure = named("far_below"), named("far_above"), named("low", "high")
    outside = sum(row.cells["verdict"] != "within" for row in judged)
    allowing = f", even allowing for {counted(among, noun)} compared" * (among > 1)
    sentences = []
    if below:
        sentences.append(f"The win is lower than luck readily explains{allowing}: {below}. Look into it.")
    if above:
        sentences.append(
            f"The win is higher than luck readily explains{allowing}: {above}. Mistakes by players do that."
        )
    if unsure:
        sentences.append(
            f"{unsure} may be luck, which among {counted(among, noun)} puts {_by_chance(among)}."
        )
    if whole.name == "bets" and outside:
        sentences.append("Players who depart from best play also move the win from one main bet to another.")
    if unjudged := sum(row.cells["theoretical"] is not None for row in whole.rows) - among:
        sentences.append(f"Too few rounds for a verdict: {counted(unjudged, noun)}.")
    if not outside:
        each = f"The {noun} lies" if among == 1 else f"Each of {counted(among, noun)} lies"
        return Finding("good", f"{each} within its 95% band.", " ".join(sentences))
    lie = "lies outside its 95% band" if outside == 1 else "lie outside their 95% bands"
    return Finding(
        "bad" if below else "", f"{number(outside)} of {counted(among, noun)} {lie}.", " ".join(sentences)
    )


def _by_chance(among: int) -> str:
    if among >= 40:
        return f"about {number(among / 20)} outside"
    return f"at least one outside {1 - 0.95**among:.0%} of the time"
