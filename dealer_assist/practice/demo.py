"""A demo table put together: emulated devices, the real service, accounts, and a day of play behind it."""

import time
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from dealer_assist.core.errors import InputError
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.games import GAMES, Rules, default_rules, parse_rules
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.journal.recorder import Recorder
from dealer_assist.journal.store import Store
from dealer_assist.practice import staff
from dealer_assist.practice.patrons import enrol_players
from dealer_assist.service.config import TableConfig
from dealer_assist.service.table_service import TableService
from dealer_assist.simulation.emulated_table import EmulatedTable
from dealer_assist.simulation.history import ROUND_MS, History
from dealer_assist.simulation.patrons import REGULARS, Patrons
from dealer_assist.table import commands as c
from dealer_assist.table.format.people import Person
from dealer_assist.table.readings import Configure, Offer
from dealer_assist.table.refusals import Refusal
from dealer_assist.table.settings import CardSourceKind
from dealer_assist.wording.choices import VoiceKeys
from dealer_assist.wording.language import PLAIN, Voice, say_in, speaking

DAY_ROUNDS = 340  # A whole shift, and the start of the next.
_HISTORY_SLACK = 1.05  # An irregular round takes longer, and none may end in the future.


@dataclass(frozen=True)
class DemoTable:
    emulated: EmulatedTable
    service: TableService


def demo_rules(game: str, all_bets: bool) -> Rules:
    more = tomllib.loads((PRESETS / "demo.toml").read_text(encoding="utf-8")).get(game) if all_bets else None
    return parse_rules({"game": game, **more}) if more else default_rules(game)


def demo_voice(language: str) -> Voice:
    """With the cards that are usual where it is spoken."""
    try:
        voice = VoiceKeys(language=language).voice
    except ValidationError as error:
        raise InputError(f"--language: {error.errors()[0]['ctx']['error']}") from None
    with speaking(voice):
        indices = say_in("the demo's ace, king, queen and jack", "AKQJ")
    return voice._replace(indices=indices) if len(indices) == len(voice.indices) else voice


def on_floor(config: TableConfig, floor: FloorLink) -> TableConfig:
    """As with a `[floor]` in its file, the table plays for the floor's meter."""
    return replace(config, floor=floor, settings=config.settings.model_copy(update={"shared_meter": True}))


@contextmanager
def demo_table(
    journal: Path,
    game: str | Rules,
    cards: CardSourceKind = "shuffler",
    *,
    table_id: str = "demo",
    floor: FloorLink | None = None,
    past_rounds: int = DAY_ROUNDS,
    seed: int = 0,
    real_time: bool = True,
    all_bets: bool = False,
    offers: Iterable[str] = GAMES,
    voice: Voice = PLAIN,
) -> Iterator[DemoTable]:
    """Ready for bets, and to be served on a free port. `past_rounds` go into a new journal only."""
    staff.require_demo_journal(journal)
    rules = demo_rules(game, all_bets) if isinstance(game, str) else game
    others = [demo_rules(name, all_bets) for name in offers]
    emulated = EmulatedTable(
        journal, rules, cards, other_rules=others, table_id=table_id, seed=seed, real_time=real_time
    )
    emulated.config = replace(emulated.config, voice=voice)
    emulated.config = on_floor(emulated.config, floor) if floor else emulated.config
    emulated.fit_badge_reader()
    write_history(emulated.config, past_rounds, seed, dealers=(staff.RELIEF, staff.DEALER))
    # On a floor, chips and accounts come from its desk.
    with TableService(emulated.config, emulated.surroundings) if floor else emulated.service() as service:
        if floor is None:
            staff.open_accounts(service.staff)
            enrol_players(service.players)
        _make_ready(service, emulated)
        yield DemoTable(emulated, service)


def write_history(
    config: TableConfig, rounds: int, seed: int, dealers: Sequence[Person], regulars: Sequence[str] = REGULARS
) -> None:
    with Store(config.journal) as store:
        recorder = Recorder(store, config.id)
        if rounds and not recorder.table.version:
            History(
                recorder,
                Configure(offer=Offer(rules=next(iter(config.offers.values()))), settings=config.settings),
                seed,
                start_ms=int(time.time() * 1000 - (rounds + 1) * ROUND_MS * _HISTORY_SLACK),
                dealers=dealers,
                supervisor=staff.SUPERVISOR,
                manager=staff.MANAGER,
                patrons=Patrons(seed, regulars),
            ).play(rounds)


def _make_ready(service: TableService, emulated: EmulatedTable) -> None:
    """From wherever an earlier demo left the table."""
    runner = service.runner

    def do(command: c.Command) -> None:
        service.command(command, author=staff.DEALER, approver=staff.SUPERVISOR)

    if runner.table.round.begun:
        void = c.VoidRound(reason="The demo was closed in mid-round")
        staff.DealersScreen(service).send(void.model_dump(), runner.table.version)
    do(c.TakeTable())
    if runner.table.rules != emulated.rules:
        do(c.ChangeGame(offer=emulated.rules.game))
    if runner.table.deck_is_bad:
        do(c.ChangeDeck(reason="Routine change"))
    if runner.table.tray is None:
        do(c.OpenTable(count=emulated.hands.tray.count))
    for seat in runner.table.sittings:
        with suppress(Refusal):  # It has closed by itself.
            do(c.CloseSitting(seat=seat))
    for alert in runner.table.alerts:
        service.command(c.Acknowledge(alert=alert), author=staff.SUPERVISOR)
