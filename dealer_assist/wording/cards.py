"""Cards and their places."""

from dealer_assist.games.layout import CardLayout
from dealer_assist.wording.catalogues import CLOSES, ENGLISH, OPENS
from dealer_assist.wording.formats import sentence
from dealer_assist.wording.games import game_text
from dealer_assist.wording.language import N_, say, say_in, voice

SUIT_NAMES = {"c": N_("clubs"), "d": N_("diamonds"), "h": N_("hearts"), "s": N_("spades")}
# In a sentence, and as a heading.
_HOLDERS = {
    "board": (N_("the board"), N_("Board")),
    "house": (N_("the house"), N_("House")),
    "burn": (N_("the burn"), N_("Burn")),
}
_SEAT = (N_("seat {seat}"), N_("Seat {seat}"))
_NTH_CARD = (
    N_("{holder}, first card"),
    N_("{holder}, second card"),
    N_("{holder}, third card"),
    N_("{holder}, fourth card"),
    N_("{holder}, fifth card"),
    N_("{holder}, sixth card"),
    N_("{holder}, seventh card"),
)


def card_index(card: str) -> str:
    """As the house's deck prints it, whatever the language. A rank alone will do."""
    return dict(zip("TAKQJ", ("10", *voice().indices), strict=False)).get(card[0], card[0])


def suit_letters() -> str:
    """Those that are typed for spades, hearts, diamonds and clubs."""
    return say_in("keys for spades, hearts, diamonds and clubs", "SHDC").strip(f"{OPENS}·{CLOSES}")


def card_code(card: str) -> str:
    """Where English names a card as files do: "Kh"."""
    return card if (voice().language, voice().indices) == (ENGLISH, "AKQJ") else card_sign(card)


def card_name(card: str) -> str:
    return say("{rank} of {suit}", rank=card_index(card), suit=say(SUIT_NAMES[card[1]]))


def card_sign(card: str) -> str:
    return card_index(card) + "♣♦♥♠"["cdhs".index(card[1])]


def holder_name(place: str, heading: bool = False) -> str:
    holder = place.partition(".")[0]
    return say(_HOLDERS.get(holder, _SEAT)[heading], seat=holder.removeprefix("seat"))


def place_name(place: str, layout: CardLayout) -> str:
    holder, _, number = place.partition(".")
    index = int(number) - 1
    if holder != "board" or index >= len(layout.board):  # A request can be about another game's round.
        return say(_NTH_CARD[index], holder=holder_name(place, heading=True))
    name = layout.board[index]
    heading = game_text(sentence(name))
    if layout.board.count(name) == 1:
        return heading
    return say(_NTH_CARD[layout.board[:index].count(name)], holder=heading)
