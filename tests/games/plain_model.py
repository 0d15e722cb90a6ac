"""The four games and their side bets, written out plainly and apart from the product, in hundredths."""

from collections import Counter
from itertools import combinations

HIGH, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL, QUADS, STRAIGHT_FLUSH, ROYAL = range(10)
SEED, STAKE = 50_000_00, 5_00


def ranks_of(cards):
    counts = Counter("23456789TJQKA".index(card[0]) + 2 for card in cards)
    return sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)


def shape_of(cards):
    """Its ranks, whether they run, and whether they are of one suit."""
    ranks = ranks_of(cards)
    if ranks == [14, *range(len(cards), 1, -1)]:
        ranks = [*ranks[1:], 1]
    runs = ranks == list(range(ranks[0], ranks[0] - len(cards), -1))
    return ranks, runs, len({card[1] for card in cards}) == 1


def five(cards):
    ranks, runs, suited = shape_of(cards)
    if runs and suited:
        return ROYAL if ranks[0] == 14 else STRAIGHT_FLUSH, ranks
    sets = {(4, 1): QUADS, (3, 2): FULL, (3, 1, 1): TRIPS, (2, 2, 1): TWO_PAIR, (2, 1, 1, 1): PAIR}
    counts = tuple(sorted(Counter(ranks).values(), reverse=True))
    return sets.get(counts, FLUSH if suited else STRAIGHT if runs else HIGH), ranks


def best(cards):
    return max(map(five, combinations(cards, 5)))


def three(cards):
    ranks, runs, suited = shape_of(cards)
    kinds = [True, len(set(ranks)) == 2, suited, runs, len(set(ranks)) == 1, runs and suited]
    return max(level for level, holds in enumerate(kinds) if holds), ranks


def at_odds(stake, odds):
    return stake * odds if odds else -stake


def bad_beat(own, house):
    pays = {STRAIGHT_FLUSH: 7500, QUADS: 500, FULL: 50, FLUSH: 30, STRAIGHT: 20, TRIPS: 9}
    return own != house and pays.get(min(own, house)[0])


def hole_cards(own, house):
    (high, low), suited = ranks_of(own), own[0][1] == own[1][1]
    if high == low == 14:
        return 1000 if ranks_of(house) == [14, 14] else 30
    if high == low:
        return 10 if high >= 11 else 3
    if high == 14 and low >= 11:
        return (25 if suited else 15) if low == 13 else (20 if suited else 5)
    return 0


def jackpot(hands, meter, order):
    """By seat: what comes from the tray less the stake, and what from the meter."""
    fixed = {QUADS: 300, FULL: 50, FLUSH: 40, STRAIGHT: 30, TRIPS: 9}
    kinds = {seat: five(cards)[0] for seat, cards in hands.items()}
    royals = [seat for seat in kinds if kinds[seat] == ROYAL]
    cage = dict.fromkeys(kinds, 0)
    for seat in (each for each in order if each in kinds):
        if kinds[seat] == STRAIGHT_FLUSH:
            cage[seat] = meter // 10
            meter = max(meter - cage[seat], SEED)
        elif seat in royals and not cage[seat]:
            cage |= dict.fromkeys(royals, meter // len(royals))
            meter = SEED
    envy = {seat: {ROYAL: 1000, STRAIGHT_FLUSH: 300}.get(kind, 0) for seat, kind in kinds.items()}
    stakes = {seat: fixed.get(kinds[seat], 0) + sum(envy.values()) - envy[seat] - 1 for seat in kinds}
    return {seat: (STAKE * stakes[seat], cage[seat]) for seat in kinds}


def sign(own, house):
    return (own > house) - (own < house)


def three_card_poker(own, house, bets):
    mine, theirs, ante, played = three(own), three(house), bets["ante"], "play" in bets
    nets = {"ante": -ante}
    if played:
        qualifies = theirs[0] > 0 or theirs[1][0] >= 12
        nets["play"] = ante * sign(mine, theirs) if qualifies else 0
        nets["ante"] = (nets["play"] if qualifies else ante) + ante * {5: 5, 4: 4, 3: 1}.get(mine[0], 0)
    if "pair_plus" in bets:
        nets["pair_plus"] = at_odds(bets["pair_plus"], played and [0, 1, 3, 6, 30, 40][mine[0]])
    if "six_card" in bets:
        odds = [0, 0, 0, 5, 10, 20, 25, 50, 200, 1000][best(own + house)[0]]
        nets["six_card"] = at_odds(bets["six_card"], odds)
    return nets


def caribbean_stud(own, house, bets):
    mine, theirs, ante = five(own), five(house), bets["ante"]
    if "raise" not in bets:
        return {"ante": -ante}
    if theirs[0] == HIGH and theirs[1][:2] != [14, 13]:
        return {"ante": ante, "raise": 0}
    odds = [1, 1, 2, 3, 4, 5, 7, 20, 50, 100][mine[0]] if mine > theirs else sign(mine, theirs)
    return {"ante": ante * sign(mine, theirs), "raise": 2 * ante * odds}
