"""The practice window: the players' side of the emulated felt."""
