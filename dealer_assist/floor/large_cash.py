"""A player's buy-ins of one gaming day, added up across the tables as their entries arrive."""

from collections.abc import Iterator
from datetime import date

from sqlite_utils import Database

from dealer_assist.core.text import natural
from dealer_assist.journal.entries import Entry
from dealer_assist.journal.players import holder_of
from dealer_assist.journal.search.contexts import configuration_at
from dealer_assist.journal.search.ratings import cash_of
from dealer_assist.table.format.causes import PlayerCash
from dealer_assist.table.format.events import BoughtIn
from dealer_assist.table.format.records import Alert
from dealer_assist.table.shift.cash import cash_alert, passes_threshold


def cash_that_adds_up(db: Database, entry: Entry, event: BoughtIn) -> Iterator[Alert]:
    """The buy-in is in the journal already. Its own table's threshold holds."""
    configured = event.rated and configuration_at(db, entry.table_id, entry.epoch, entry.sequence)
    if not (event.rated and configured):
        return
    settings, player = configured.settings.live(), holder_of(db, event.rated.player).number
    threshold, currency = settings.controls.large_cash, settings.currency
    by_table = cash_of(db, player, date.fromisoformat(entry.day), currency)
    total, here = sum(by_table.values()), by_table.get(entry.table_id, 0)
    told_at_table = not settings.is_on_a_floor and passes_threshold(
        here - event.amount, event.amount, threshold
    )
    if passes_threshold(total - event.amount, event.amount, threshold) and not told_at_table:
        tables = tuple(sorted(by_table, key=natural))
        yield cash_alert(
            total,
            PlayerCash(player=player, day=entry.day, currency=currency, threshold=threshold, tables=tables),
        )
