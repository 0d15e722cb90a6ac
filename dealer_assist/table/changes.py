"""What a correction changes: cards, bets and results, each before and after."""

from collections.abc import Iterator, Mapping

from dealer_assist.games import Result
from dealer_assist.table.format.records import EndedRound
from dealer_assist.table.format.terms import Change


def revision_changes(old: EndedRound, new: EndedRound) -> Iterator[Change]:
    yield from card_changes(old.deal.by_place, new.deal.by_place)
    was, now = ({seat.seat: seat.bets for seat in record.deal.seats} for record in (old, new))
    for seat in sorted(was | now):
        yield from bet_changes(seat, was.get(seat, {}), now.get(seat, {}))
    yield from net_changes(old.result, new.result)


def player_changes(old: EndedRound, new: EndedRound) -> Iterator[Change]:
    for seat, rated in new.players.items():
        if (was := old.players.get(seat)) != rated:
            before = was.player if was else None
            yield Change(what="rated", seat=seat, name=str(new.number), before=before, after=rated.player)


def card_changes(old: Mapping[str, str | None], new: Mapping[str, str | None]) -> Iterator[Change]:
    for place, card in new.items():
        if card and card != old.get(place):
            yield Change(what="card", name=place, before=old.get(place), after=card)


def bet_changes(seat: int, old: Mapping[str, int], new: Mapping[str, int]) -> Iterator[Change]:
    for bet in {**old, **new}:
        if old.get(bet) != new.get(bet):
            yield Change(what="bet", seat=seat, name=bet, before=old.get(bet, 0), after=new.get(bet, 0))


def net_changes(old: Result | None, new: Result | None) -> Iterator[Change]:
    was, now = (old.nets, new.nets) if old and new else ({}, {})
    for seat in sorted(was | now):
        if was.get(seat, 0) != now.get(seat, 0):
            yield Change(what="net", seat=seat, before=was.get(seat, 0), after=now.get(seat, 0))
    before, after = (old.prizes, new.prizes) if old and new else ({}, {})
    for seat in sorted(before | after):
        if (prizes := (before.get(seat, 0), after.get(seat, 0)))[0] != prizes[1]:
            yield Change(
                what="prize", seat=seat, before=prizes[0], after="?" if prizes[1] is None else prizes[1]
            )
