"""One chip, and those that are blocked."""

from pathlib import Path

from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.tags import chip_tag
from dealer_assist.pit.pages.directory import Directory
from dealer_assist.pit.pages.rendering import Frame, render

_LISTED_CHIPS = 200


def page(journal: Path, frame: Frame, typed: str) -> str:
    uid = chip_tag(typed).partition(":")[2].removeprefix("0X")
    with open_for_reading(journal) as db:
        chip = next(db.query("SELECT * FROM chips WHERE uid = ?", (uid,)), None)
        [count] = db.execute("SELECT count(*) FROM chips WHERE blocked").fetchone()
        blocked = db.query(
            f"SELECT * FROM chips WHERE blocked ORDER BY changed_ms DESC LIMIT {_LISTED_CHIPS}"
        )
        zone = Directory(db).zone()
        return render("chips.html", frame, uid=uid, chip=chip, blocked=list(blocked), count=count, zone=zone)
