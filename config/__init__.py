"""Commented presets. A package only so that they ship in the wheel."""
