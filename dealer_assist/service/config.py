"""All that a table is told by its config file."""

from dataclasses import dataclass, field
from pathlib import Path

from dealer_assist.api import DEFAULT_PORT
from dealer_assist.files.floor_section import FloorLink
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.games import Rules
from dealer_assist.journal.keys import KeyFile
from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.cards import CardsConfig
from dealer_assist.service.chips import ReaderConfig
from dealer_assist.table.settings import Settings
from dealer_assist.wording.language import PLAIN, Voice


@dataclass(frozen=True)
class TableConfig:
    id: str
    journal: Path
    offers: dict[str, Rules]  # The first is played; a supervisor can switch to the others.
    settings: Settings
    cards: CardsConfig = field(default_factory=CardsConfig)
    readers: tuple[ReaderConfig, ...] = ()
    port: int = DEFAULT_PORT
    pit: PitConfig | None = None  # A second address for the console, beside the one on loopback.
    floor: FloorLink | None = None
    keys: Path | None = None  # The folder of its key, if not the one beside the journal.
    badges: BadgesConfig | None = None
    voice: Voice = PLAIN  # It is no setting, since nothing stored has a language.

    @property
    def key_file(self) -> KeyFile:
        return KeyFile(self.journal, self.id, self.keys)
