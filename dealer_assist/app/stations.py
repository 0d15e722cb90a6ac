"""A config file describes a table or the floor. Commands that suit both open it here."""

from pathlib import Path

from dealer_assist.app.desk import Desk
from dealer_assist.app.floor_config import FloorConfig, parse_floor_config
from dealer_assist.app.table_config import load_config
from dealer_assist.files.documents import read_toml, reading
from dealer_assist.service.config import TableConfig
from dealer_assist.service.table_service import TableService


def load_station_config(path: Path) -> TableConfig | FloorConfig:
    document = read_toml(path)
    if not any(key.lower() == "collector" for key in document):
        return load_config(path)
    with reading(path):
        return parse_floor_config(document, path.parent)


def open_station(config: TableConfig | FloorConfig) -> TableService | Desk:
    return Desk(config) if isinstance(config, FloorConfig) else TableService(config)
