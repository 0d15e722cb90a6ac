"""False alerts and detections of the two pattern alerts, on simulated sittings of 200 rounds."""

from collections.abc import Callable, Iterator
from datetime import date
from random import Random

from benchmarks.harness import Bench, Measure
from dealer_assist.analysis.deal_pattern import deal_evidence
from dealer_assist.analysis.play_pattern import PLAY_TEST, Played, play_evidence
from dealer_assist.games import GAMES, Deal, SeatDeal, default_rules
from dealer_assist.games.layout import SEATS
from dealer_assist.odds.coverage import is_like_holdem
from dealer_assist.odds.evidence import SITTING_ROUNDS
from dealer_assist.odds.positions import Position, Positions
from dealer_assist.poker import DECK, Card
from dealer_assist.poker.cards import RANK_OF
from dealer_assist.simulation.strategies import Sight, careless, sensible
from dealer_assist.table.format.records import EndedRound

WATCHED_GAMES = [name for name, game in GAMES.items() if is_like_holdem(game)]
Player = Callable[[Sight, Position | None, Random], int]  # There is no position before the flop.
Shuffle = Callable[[list[Card], Random], list[Card]]  # From the deck as the last round left it.
_OTHER_SEATS = 3


def good(sight: Sight, position: Position | None, random: Random) -> int:
    return position.bet > position.wait if position else sensible(sight, random)


def slapdash(sight: Sight, position: Position | None, random: Random) -> int:
    return careless(sight, random)


def expert_cheat(sight: Sight, position: Position | None, random: Random) -> int:
    return position.peeks[sight.house[0]] > 0 if position else rough_cheat(sight, position, random)


def rough_cheat(sight: Sight, position: Position | None, random: Random) -> int:
    """Rules of thumb alone, which owe nothing to the test's own idea of a cheat."""
    seen, own = RANK_OF[sight.house[0]], [RANK_OF[card] for card in sight.cards]
    board = [RANK_OF[card] for card in sight.board]
    pair = max((rank for rank in own if (own + board).count(rank) > 1), default=0)
    if seen in board:
        return pair >= seen
    if pair:
        return 1
    if sight.street != sight.game.streets[-1]:
        return not board and (min(own) > seen or (max(own) > seen and sensible(sight, random)))
    return max(own) > seen or (len(board) == 3 and sensible(sight, random))


def glimpsing_cheat(sight: Sight, position: Position | None, random: Random) -> int:
    """Sees the card in about half the rounds, by the colour of the seat's own first card."""
    return (expert_cheat if sight.cards[0][1] in "dh" else good)(sight, position, random)


class Seat:
    """Weighing a flop takes milliseconds, so sittings draw on one stock of hands, with fresh house cards."""

    def __init__(self, game: str, hands: int, seed: int) -> None:
        self._rules, self._random = default_rules(game), Random(seed)
        positions, self._stock = Positions(self._rules), []
        for _ in range(hands):
            deck = self._random.sample(DECK, len(DECK))
            own, board, others = deck[:2], deck[2:7], deck[7 : 7 + 2 * _OTHER_SEATS]
            seen = others if self._rules.seat_cards == "face_up" else ()
            weighed = [
                positions.value(own, board[: street.board_cards], seen) if street.board_cards else None
                for street in self._rules.definition.streets
            ]
            self._stock.append((tuple(own), tuple(board), deck[7 + len(others) :], weighed))

    def rounds(self, player: Player, first: int, count: int) -> list[Played]:
        return [self._round(player, number) for number in range(first, first + count)]

    def alerted(self, player: Player, sittings: int) -> float:
        """Each sitting follows a window of honest play. One look at all of it finds what any look could."""
        window = PLAY_TEST.window
        histories = (
            self.rounds(slapdash, 1, window) + self.rounds(player, window + 1, SITTING_ROUNDS)
            for _ in range(sittings)
        )
        return sum(play_evidence(history) is not None for history in histories) / sittings

    def _round(self, player: Player, number: int) -> Played:
        game, random, decisions = self._rules.definition, self._random, []
        own, board, unseen, weighed = random.choice(self._stock)
        house = tuple(random.sample(unseen, 2))
        for street, position in zip(game.streets, weighed, strict=True):
            bets = bool(
                player(Sight(game, street, own, board[: street.board_cards], house), position, random)
            )
            if position:
                decisions.append((position, bets))
            if bets:
                break
        return Played(number, decisions, house, unseen)


def fair(deck: list[Card], random: Random) -> list[Card]:
    return random.sample(deck, len(deck))


def one_card_short(deck: list[Card], random: Random) -> list[Card]:
    return fair([card for card in deck if card != "As"], random)


def house_favoured(deck: list[Card], random: Random) -> list[Card]:
    """In every other round or so, the house's first card is made a ten or better."""
    deck = fair(deck, random)
    high = next(place for place in reversed(range(len(deck))) if RANK_OF[deck[place]] >= 10)
    if random.random() < 0.5:
        deck[5], deck[high] = deck[high], deck[5]
    return deck


def sometimes_unshuffled(deck: list[Card], random: Random) -> list[Card]:
    return deck if random.random() < 0.2 else fair(deck, random)


def dealt(shuffle: Shuffle, rounds: int, random: Random) -> list[EndedRound]:
    deck, records = list(DECK), []
    plain = {"status": "settled", "game": "ultimate", "rules": "", "currency": "EUR", "day": date.min}
    for number in range(1, rounds + 1):
        deck = shuffle(deck, random)
        seats = tuple(
            SeatDeal(seat=seat, cards=deck[5 + 2 * seat : 7 + 2 * seat], bets={})
            for seat in SEATS[: _OTHER_SEATS + 1]
        )
        deal = Deal(board=deck[:5], house=deck[5:7], seats=seats)
        records.append(EndedRound(number=number, deal=deal, result=None, shift=1, dealer=None, **plain))
    return records


def deals_alerted(shuffle: Shuffle, sittings: int, random: Random) -> float:
    found = (deal_evidence(dealt(shuffle, SITTING_ROUNDS, random), "shuffler") for _ in range(sittings))
    return sum(map(bool, found)) / sittings


def measure(bench: Bench) -> Iterator[Measure]:
    honest, crooked = bench.scaled(1000), bench.scaled(200)
    for game in WATCHED_GAMES:
        seat = Seat(game, bench.scaled(2000, at_least=300), seed=1)
        for name, player in (("good", good), ("careless", slapdash)):
            share = 100 * seat.alerted(player, honest)
            yield Measure(f"{game}: false alerts, {name} seat", share, "%", at_most=1)
        for name, player, target in (
            ("expert", expert_cheat, 90),
            ("by rules of thumb", rough_cheat, None),
            ("expert, half the rounds", glimpsing_cheat, None),
        ):
            share = 100 * seat.alerted(player, crooked)
            yield Measure(f"{game}: one card seen, {name}", share, "%", at_least=target)
    random = Random(1)
    yield Measure("deals: false alerts", 100 * deals_alerted(fair, honest // 2 + 1, random), "%", at_most=1)
    for shuffle in (one_card_short, house_favoured, sometimes_unshuffled):
        share = 100 * deals_alerted(shuffle, crooked // 2 + 1, random)
        yield Measure(f"deals: {shuffle.__name__.replace('_', ' ')}", share, "%")
