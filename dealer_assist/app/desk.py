"""The floor put together: its journal, its registries, and what the pit console asks of it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Self

from dealer_assist import api
from dealer_assist.analysis.watch import watching_floor
from dealer_assist.app.floor_config import FloorConfig
from dealer_assist.app.serving import serving
from dealer_assist.files.floor_section import DESK
from dealer_assist.floor.collector import Collector
from dealer_assist.floor.messages import LAGGING_ENTRIES
from dealer_assist.floor.orders import Sent
from dealer_assist.journal.custody import JournalLost
from dealer_assist.journal.database import JournalDamaged, StorageError, open_for_reading
from dealer_assist.journal.entries import Head
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.open_alerts import open_alerts
from dealer_assist.journal.store import Store
from dealer_assist.pit.source import OrderView, Tile
from dealer_assist.registries.chips import ChipRegistry
from dealer_assist.registries.http.app import registries_app
from dealer_assist.registries.players import PlayerRegistry
from dealer_assist.registries.safeguard import carry_over, safeguard
from dealer_assist.registries.staff import Staff
from dealer_assist.runtime.background import in_background, repeating
from dealer_assist.runtime.runner import Runner
from dealer_assist.service.devices import Surroundings
from dealer_assist.table.commands import Acknowledge, AdjustMeter, AnswerAsk, Command, WithdrawAsk
from dealer_assist.table.format.people import Person
from dealer_assist.table.refusals import Forbidden, Refusal
from dealer_assist.table.rows import row_of
from dealer_assist.table.state import Table
from dealer_assist.view.alerts import ALERTS_SHOWN, alert_views, more_alerts
from dealer_assist.view.asks import ask_view
from dealer_assist.wording.language import PLAIN, Voice, speaking, voice
from dealer_assist.wording.orders import order_title
from dealer_assist.wording.refusals import REFUSALS, refusal_text

_Alerts = tuple[tuple[api.AlertView, ...], int]  # Those listed, and how many more are open.


class Desk:
    """Its own alerts, registry changes and meters are entries of the floor journal, under the id `DESK`."""

    writable = True

    def __init__(self, config: FloorConfig) -> None:
        self.config, self.journal = config, config.journal
        self._recorded: dict[tuple[str, Voice], tuple[Head, _Alerts]] = {}
        with ExitStack() as opened:
            self.store = opened.enter_context(Store(config.journal))
            older = safeguard(self.store)
            self.runner = Runner(Recorder(self.store, DESK), Surroundings().now_ms)
            carry_over(self.runner, older)
            self.staff, self.chips = Staff(self.runner, voice=config.voice), ChipRegistry(self.runner)
            self.players = PlayerRegistry(self.runner)
            self.collector = Collector(self.runner, self.chips, config.floor, config.collector, self.staff)
            self.staff.badges.read_at = self.collector.read_badge
            opened.pop_all()

    def tiles(self) -> list[Tile]:
        collector, halted = self.collector, self.runner.halted
        collector.note_reader(voice())
        own = Tile(
            table=DESK,
            alerts=tuple(alert_views(self.runner.table)),
            more_alerts=more_alerts(self.runner.table),
            asks=tuple(ask_view(ask, self.runner.table, None) for ask in self.runner.table.asks.values()),
            link="offline" if collector.fault else "online",
            seen_ms=None if collector.fault else self.runner.now_ms(),
            journal_fault=str(halted) if isinstance(halted, JournalLost | JournalDamaged) else "",
        )
        return [own, *map(self._tile, sorted({*collector.intake.chains, *tuple(collector.heartbeats)}))]

    def command(self, table_id: str, command: Command, author: Person, id: str) -> None:
        if table_id == DESK and isinstance(command, Acknowledge | AdjustMeter | AnswerAsk | WithdrawAsk):
            self.runner.submit(command, author=author, id=id, ask_pit=True)
            return
        if not row_of(command).from_console:
            raise Forbidden("only_at_table")
        with speaking(PLAIN):  # The order is kept in the journal's file.
            subject = _subject(command, self._tile(table_id))
            answer = self.collector.order(table_id, command, author, id, subject)
        if answer.refused:
            raise _refusal(answer.refused)

    def dismiss(self, table_id: str, order_id: str) -> None:
        self.collector.orders.dismiss(table_id, order_id)

    def _tile(self, table_id: str) -> Tile:
        beat, sent = self.collector.heartbeats.get(table_id), self.collector.views.get(table_id)
        _, held = self.collector.intake.chains.get(table_id, ("", Head()))
        view = sent.view if beat and sent else None
        alerts, more = (view.alerts, view.more_alerts) if view else self._recorded_alerts(table_id, held)
        if len(alerts) == ALERTS_SHOWN and not more:  # An earlier release does not count the rest.
            more = self._recorded_alerts(table_id, held)[1]
        if alerts and view and view.voice != voice():  # From an earlier release, or not asked for yet.
            worded = {alert.id: alert.text for alert in self._recorded_alerts(table_id, held)[0]}
            alerts = tuple(
                each.model_copy(update={"text": worded.get(each.id, each.text)}) for each in alerts
            )
        now = Tile(table=table_id, alerts=alerts, asks=view.asks if view else ())
        orders = tuple(
            _order_view(each, now) for each in self.collector.orders.overdue() if each.table == table_id
        )
        tile = partial(Tile, table=table_id, view=view, alerts=alerts, more_alerts=more, orders=orders)
        if beat is None:
            return tile(link="offline")
        head, offline = beat.status.head, beat.is_old
        behind = max(head.sequence - held.sequence, 0) if head.epoch == held.epoch else head.sequence
        lagging = behind > LAGGING_ENTRIES or head.epoch != held.epoch
        return tile(
            asks=view.asks if view and not offline else (),
            link="offline" if offline else "lagging" if lagging else "online",
            behind=behind,
            seen_ms=beat.at_ms,
            clock_ahead_ms=beat.clock_ahead_ms,
        )

    def _recorded_alerts(self, table_id: str, held: Head) -> _Alerts:
        """For a table that has sent no screen since the collector started."""
        if held == Head():
            return (), 0
        known = self._recorded.get((table_id, voice()))
        if known is None or known[0] != held:
            table = Table()
            # Proof says what is damaged, and Live must go on for the other tables.
            with suppress(StorageError, ValueError), open_for_reading(self.journal) as db:
                configured = configuration_at(db, table_id, held.epoch, held.sequence)
                alerts = {raised.id: raised.alert for raised, _ in open_alerts(db, table_id)}
                table = Table(rules=configured.rules.live() if configured else table.rules, alerts=alerts)
            known = self._recorded[table_id, voice()] = held, (tuple(alert_views(table)), more_alerts(table))
        return known[1]

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _subject(command: Command, tile: Tile, known: str = "") -> str:
    """`known` is what it was called when it was still open."""
    match command:
        case AnswerAsk(ask=number) | WithdrawAsk(ask=number):
            return next(
                (ask.title or ask.text for ask in tile.asks if ask.id == number), known or f"#{number}"
            )
        case Acknowledge(alert=number):
            return next((alert.text for alert in tile.alerts if alert.id == number), known or f"#{number}")
    return ""


def _refusal(refused: api.Refused) -> Refusal:
    kind = Forbidden if refused.code == Forbidden.code else Refusal
    return (
        kind(refused.why, **refused.facts)
        if refused.why in REFUSALS
        else kind("relayed", text=refused.message)
    )


def _order_view(sent: Sent, tile: Tile) -> OrderView:
    refused, command, title = sent.answer.refused if sent.answer else None, sent.order.command, sent.title
    if sent.subject is not None and voice() != PLAIN:
        title = order_title(command, _subject(command, tile, sent.subject))
    return OrderView(
        id=sent.order.id or "",
        title=title,
        author=sent.author,
        author_id=sent.order.author,
        at_ms=sent.at_ms,
        outcome="not_done" if refused else "done" if sent.answer else "unknown",
        reason=refusal_text(_refusal(refused)) if refused else "",
        expires=sent.order.expires is not None,
    )


@contextmanager
def collecting(desk: Desk) -> Iterator[str]:
    """Runs the collector and serves the console. Gives its address on loopback."""
    app = registries_app("Dealer Assist floor", desk.runner, desk.staff, desk.chips, desk.players)
    with (
        watching_floor(desk.runner, desk.journal, desk.collector.intake.round_listeners),
        in_background(desk.collector.run),
        repeating("journal", desk.runner.check_journal, pause_s=1),
        repeating("erased names", desk.players.wipe_log, pause_s=1),
        repeating("reminders", desk.collector.reminders.look, pause_s=1),
        serving(app, desk, desk.config.port, desk.config.pit) as url,
    ):
        yield url
