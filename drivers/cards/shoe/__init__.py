"""The Bee-Tek USPC shoe."""
