"""The evidence for a pattern in the play or in the deal."""

from dealer_assist.poker.cards import DECK
from dealer_assist.table.format.causes import DealEvidence, PlayEvidence
from dealer_assist.wording.cards import SUIT_NAMES, card_code
from dealer_assist.wording.formats import listing, number, sentence
from dealer_assist.wording.language import N_, say, say_counted, voice
from dealer_assist.wording.players import player_title

_HOUSE_CARDS = {
    "first": N_("the house's first card"),
    "second": N_("the house's second card"),
    "either": N_("one of the house's cards"),
}
_CARDS = {**SUIT_NAMES, "high": N_("tens to aces"), "repeats": N_("cards of the round before")}
_HOLDERS: dict[str | int, str] = {
    "any": N_("on the table"),
    "house": N_("in the house's hand"),
    "board": N_("on the board"),
}
_SOURCES = {
    "hand": N_("dealt by hand"),
    "shuffler": N_("from the shuffler"),
    "shoe": N_("from the shoe"),
    "scanner": N_("from the scanner"),
}
_BY_A_PLAYER = N_(
    "{player}, {places}, made {decisions} on the flop or later, and {departures} departed from best play."
)
_BY_A_SEAT = N_(
    "In rounds {first} to {last} this seat made {decisions} on the flop or later, "
    "and {departures} departed from best play."
)


def play_evidence_text(found: PlayEvidence) -> str:
    places = [
        say("at {table} in rounds {first} to {last}", table=t, first=a, last=z) for t, a, z in found.places
    ]
    played = say(
        _BY_A_PLAYER if found.player else _BY_A_SEAT,
        player=sentence(player_title(found.player)),
        places=listing(places or [""]),
        first=found.first_round,
        last=found.last_round,
        decisions=say_counted("{n} decision", "{n} decisions", found.decisions, n=number(found.decisions)),
        departures=found.departures,
    )
    return f"{played} " + say(
        "Of those, {agreed} were right given {card}, where chance would give "
        "{by_chance}. The decisions fit a seen card 10^{power} times better than chance. "
        "This is a pattern, not proof against anyone: check whether a card can be seen as it is dealt.",
        agreed=found.agreed,
        card=say(_HOUSE_CARDS[found.house_card]),
        by_chance=number(found.tenths_by_chance / 10, 1),
        power=found.power_of_ten,
    )


def deal_evidence_text(found: DealEvidence) -> str:
    one_kind = N_("the card {cards}") if found.cards in DECK else N_("cards of rank {cards}")
    return say(
        "In rounds {first} to {last}, among {dealt} {where} {source}, {cards} came {times}, where chance "
        "would give about {by_chance}. The deals fit such a bias 10^{power} times better than chance. "
        "This is a pattern, not proof against anyone: check the deck, the shuffle and the reading of cards.",
        first=found.first_round,
        last=found.last_round,
        dealt=say_counted("{n} card", "{n} cards", found.dealt, n=number(found.dealt)),
        where=say(_HOLDERS.get(found.holder, N_("at seat {seat}")), seat=found.holder),
        source=say(_SOURCES[found.source]),
        cards=say(_CARDS.get(found.cards, one_kind), cards=_card_or_rank(found.cards)),
        times=say_counted("{n} time", "{n} times", found.found, n=number(found.found)),
        by_chance=number(found.by_chance),
        power=found.power_of_ten,
    )


def _card_or_rank(cards: str) -> str:
    return card_code(cards) if cards in DECK else cards.translate(str.maketrans("AKQJ", voice().indices))
