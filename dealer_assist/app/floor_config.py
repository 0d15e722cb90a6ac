"""The floor's config file: one with a `[collector]` section."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, ValidationError

from dealer_assist.core.errors import InputError, faults_of
from dealer_assist.core.keywords import plain_keys
from dealer_assist.files.floor_section import FloorLink, Streams
from dealer_assist.files.pit_section import PitConfig
from dealer_assist.wording.choices import VoiceKeys

DEFAULT_FLOOR_PORT = 8480


class FloorConfig(VoiceKeys):
    journal: Path
    port: Annotated[int, Field(ge=0, le=65535)] = DEFAULT_FLOOR_PORT
    floor: FloorLink
    collector: Streams = Streams()
    pit: PitConfig | None = None


def parse_floor_config(document: dict[str, Any], folder: Path) -> FloorConfig:
    faults: list[str] = []
    try:
        config = FloorConfig.model_validate(plain_keys(document, faults), context={"folder": folder})
    except ValidationError as error:
        raise InputError(*faults, *faults_of(error)) from None
    if faults:
        raise InputError(*faults)
    return config.model_copy(update={"journal": folder / config.journal.expanduser()})
