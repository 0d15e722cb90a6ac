"""The table's card source: its config, and the device that carries its cards to the engine."""

from dealer_assist.service.cards.config import CardsConfig
from dealer_assist.service.cards.device import card_devices

__all__ = ["CardsConfig", "card_devices"]
