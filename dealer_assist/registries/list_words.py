"""How English and French lists say that a chip or an account is in use or not. All are `plain`."""

from dealer_assist.files.spreadsheets import plain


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
_YES = frozenset("yes y true 1 x oui o vrai ✓ ✔ ☑".split())
_NO = frozenset("no n false 0 non faux - ☐".split())


def yes_or_no(cell: str) -> bool | None:
    word = cell.lower()
    return True if word in _YES else False if word in _NO else None


def speaks_of_barring(text: str) -> bool:
    words = plain(text).split()
    return any(" ".join(words[at : at + n]) in BARRED for at in range(len(words)) for n in (1, 2, 3))
