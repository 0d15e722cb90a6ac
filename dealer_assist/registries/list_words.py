"""How English and French lists say that a chip or an account is in use or not. All are `plain`."""

import re
from collections.abc import Collection, Iterable

from dealer_assist.core.errors import InputError
from dealer_assist.files.spreadsheets import Column, Listing, Row, plain, quoted, spaced
from dealer_assist.wording.language import N_, say


def _french(*stems: str) -> set[str]:
    return {stem + ending for stem in stems for ending in ("", "e", "s", "es")}


IN_USE = frozenset(
    {"valid", "active", "ok", "enabled", "in play", "in use", "in service"}
    | {"valide", "actif", "en jeu", "en service", "en circulation"}
)
BARRED = frozenset(
    set("blocked stolen lost missing withdrawn retired destroyed void voided cancelled canceled".split())
    | set("invalid inactive disabled revoked suspended counterfeit blacklisted banned".split())
    | _french("bloque", "vole", "perdu", "manquant", "retire", "detruit", "annule", "desactive", "suspendu")
    | {"invalide", "inactif", "contrefait", "hors service", "not valid", "non valide", "out of service"}
)
CURRENCY = (
    r"(?:US|CA?|AU?|NZ|HK)?\$|[€£¥]|(?!GBp)(?i:euros?|dollars?|pounds?|eur|usd|gbp|chf)"
    r"|(?!CTS)[A-Z]{3}"  # Any other code, but not cents, nor pence.
)
# Too loose to be taken for a status, but enough to stop at. "Block A" and "Vol. 2" are a place and a volume.
_BARRING = re.compile(
    rf"\b({'|'.join(sorted(BARRED))}|(blocks?|vols?)(?! (\d\d?|[a-z])$)|blocking|bloqu\w+|blocage"
    r"|(black|block|hot|stop|deny) ?list\w*|listes? noires?|opposition|thefts?|robbe\w+|derob\w+"
    r"|dispar[ui]\w*|loss(es)?|pertes?|fraud\w*|fakes?|forged|contrefa\w+|expire[de]?|perime\w*"
    r"|(not|never|don t|no longer) (to )?(be )?(accept|pa[yi]|use|play|honou?r|valid)\w*"
    r"|(pas|plus) (accept|pay|utilis|jou|valid|valab)\w*|refus\w*|reject\w*|interdit\w*)\b"
)
_OF_STATUS = re.compile(r"status|statut|\b(stat|state|etat|valid\w*|activ\w*|bloc\w+)\b")
_YES = frozenset("yes y true 1 x oui o vrai ✓ ✔ ☑".split())
_NO = frozenset("no n false 0 non faux - ☐".split())


def yes_or_no(cell: str) -> bool | None:
    word = cell.lower()
    return True if word in _YES else False if word in _NO else None


def speaks_of_barring(text: str) -> bool:
    return bool(_BARRING.search(spaced(text)))


def could_bar(heading: str, cell: str) -> bool:
    """Of a filled cell in a column that is not read."""
    is_ticked = cell.lower() not in ("1", "o", "y") and yes_or_no(cell)
    says_barred = speaks_of_barring(cell) or (speaks_of_barring(heading) and yes_or_no(cell) is not False)
    return bool(is_ticked or says_barred or _OF_STATUS.search(spaced(heading)))


class HiddenStatus:
    """What could bar a listed person, outside the columns that are read. `words` are of this kind of list."""

    def __init__(
        self, listing: Listing, labels: Iterable[tuple[str, str]], words: re.Pattern[str], advice: str
    ) -> None:
        self._words, self._advice = words, advice
        self.unread = {
            at: each.heading for at, each in enumerate(listing.columns) if not (each.gives or each.ignored)
        }
        self._barring = [each for each in labels if speaks_of_barring(each[1]) or self._says_so(each[1])]

    def require_none(self, row: Row, has_own: bool) -> None:
        """No cell is shown, since such a list holds private matters."""
        if self._barring and not has_own:
            place, label = self._barring[0]
            raise ValueError(f"{quoted(label)} ({place}) could be everybody's status: give each their own")
        for at, heading in self.unread.items():
            if (cell := row.written[at]) and (
                could_bar(heading, cell)
                or self._says_so(cell)
                or (self._says_so(heading) and yes_or_no(cell) is not False)
            ):
                raise ValueError(
                    f"the cell under {quoted(heading)} could be {self._advice}. "
                    f"If it does not matter, use --ignore-column {quoted(heading)}"
                )

    def _says_so(self, text: str) -> bool:
        return bool(self._words.search(spaced(text)))


def require_idle_bracket(column: Column, idle: Collection[str] = ()) -> None:
    """A heading may offer choices, as "(Y/N)", or add `idle` words. All else may turn its meaning."""
    choices = [each.strip() for each in re.split(r"[/,|]| or | ou ", column.unit.lower().strip("()[]?:* "))]
    is_offer = len(choices) > 1 and (
        all(yes_or_no(each) is not None for each in choices)
        or (column.gives == "status" and all(plain(each) in IN_USE | BARRED for each in choices))
    )
    if not is_offer and set(plain(column.unit).split()) - {"optional", "facultatif", "x", *idle}:
        message = N_(
            "{unit} in the heading {heading} is not understood, "
            "and could change what the column means: say it in each row, and remove it"
        )
        raise InputError(say(message, unit=quoted(column.unit), heading=quoted(column.heading)))
