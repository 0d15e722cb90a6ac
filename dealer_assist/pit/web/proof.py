"""The check of the whole journal. It can take minutes, so it runs behind the pages, one at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

from dealer_assist.model import ExplainedError
from dealer_assist.pit.pages.proof import Proof, check_journal
from dealer_assist.pit.worker import Workers
from dealer_assist.table.decision import require
from dealer_assist.table.people import Person


class Prover:
    def __init__(self, journal: Path, workers: Workers) -> None:
        self._journal, self._workers = journal, workers
        self._starting = threading.Lock()
        self.latest = Proof()

    def start(self, heads: Sequence[str], by: Person) -> Proof:
        with self._starting:
            require(self.latest.state != "running", "A check is running already.")
            self.latest = begun = Proof.begun(heads, by)
        threading.Thread(target=self._check, args=(begun,), name="proof", daemon=True).start()
        return begun

    def _check(self, begun: Proof) -> None:
        def progress(done: int, total: int) -> None:
            self.latest = begun.model_copy(update={"percent": 100 * done // (total + 1)})

        try:
            self.latest = self._workers.run(check_journal, self._journal, begun, progress=progress)
        except (ExplainedError, OSError) as error:
            self.latest = begun.model_copy(update={"state": "failed", "error": str(error)})
