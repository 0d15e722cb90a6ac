"""Colours and type. The font is bundled, so that every table looks and measures the same."""

from functools import cache
from pathlib import Path

from PySide6.QtGui import QFont, QFontDatabase

NIGHT = "#080d12"
PANEL = "#111a22"
RAISED = "#1f2c38"
LINE = "#36485a"
FELT = "#11604a"
FELT_EDGE = "#062a22"
TEXT = "#f5f2e9"
MUTED = "#a9b7c2"
FAINT = "#66788a"
INK = "#14171c"  # Text on a light ground.
PLAQUE = "#f6efdb"
GOLD = "#e9c46f"
PAY = "#4fdc9a"
PUSH = "#9cc4ee"
TAKE = "#ff8478"
WARNING = "#ffb23e"
ALARM = "#ff4a3d"
STOP = "#b3261e"


@cache
def font(size: int, bold: bool = False) -> QFont:
    """At a size in pixels. The result is shared: copy it before changing it."""
    result = QFont(_family())
    result.setPixelSize(max(size, 1))
    result.setWeight(QFont.Weight.Bold if bold else QFont.Weight.Medium)
    # Unhinted text keeps its proportions when the painter is scaled.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result


@cache
def _family() -> str:
    for file in sorted((Path(__file__).parent / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    return "Inter"
