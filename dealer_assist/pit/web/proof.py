"""The check of the whole journal. It can take minutes, so it runs behind the pages, one at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

from dealer_assist.audit.heads import kept_in
from dealer_assist.core.errors import ExplainedError, InputError
from dealer_assist.pit.pages.proof import Proof, check_journal
from dealer_assist.pit.queries import QueryPool
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import require
from dealer_assist.wording.phrases import Phrase
from drivers.threads import start_thread


class Prover:
    def __init__(self, journal: Path, queries: QueryPool) -> None:
        self._journal, self._queries = journal, queries
        self._starting = threading.Lock()
        self.latest = Proof()
        self.verdict = Proof()  # The last check that ran to its end. A mistyped head does not undo it.
        # The furthest head of a check that missed one. Only a check that goes as far takes that back.
        self.missed: tuple[int, int] | None = None

    def start(self, heads: Sequence[str], by: Person) -> Proof:
        with self._starting:
            if self.latest.state == "running" and self.latest.heads == tuple(heads):  # A double click.
                return self.latest
            require(self.latest.state != "running", "check_running")
            self.latest = begun = Proof.begun(heads, by)
        start_thread("proof", lambda: self._check(begun))
        return begun

    def _check(self, begun: Proof) -> None:
        def progress(done: int, total: int) -> None:
            self.latest = begun.model_copy(update={"percent": 100 * done // (total + 1)})

        try:
            done = self._queries.run(check_journal, self._journal, begun, progress=progress)
            self._note_heads(done)
            self.verdict = self.latest = done
        except (ExplainedError, OSError) as error:
            text = Phrase.of(_lines, *error.faults) if isinstance(error, InputError) else str(error)
            failure = {"state": "failed", "error": text, "mistyped": isinstance(error, InputError)}
            self.latest = begun.model_copy(update=failure)

    def _note_heads(self, done: Proof) -> None:
        given = (kept.head[:2] for kept in kept_in(done.heads)[0])
        furthest, before = max(given, default=(0, 0)), self.missed or (0, 0)
        if any(fault.kind == "head" for fault in done.faults):
            self.missed = max(furthest, before)
        elif furthest >= before:
            self.missed = None


def _lines(*faults: str) -> str:
    return "\n".join(faults)
