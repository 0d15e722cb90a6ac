"""Games that the product does not ship: each is its file alone."""

from pathlib import Path

HOUSE_GAMES = {
    path.stem: path for path in sorted((Path(__file__).parents[1] / "games" / "house").glob("*.toml"))
}
