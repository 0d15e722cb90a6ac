"""Every transition. It decides nothing and reads no secret, so a journal replays to the live state."""

from collections.abc import Iterable
from functools import lru_cache

from dealer_assist.core.copies import replace
from dealer_assist.games.layout import seat_at
from dealer_assist.games.results import Result, SeatResult
from dealer_assist.table.books import books_after
from dealer_assist.table.format import events as e
from dealer_assist.table.format.records import Flag
from dealer_assist.table.format.stacks import Stack
from dealer_assist.table.meter.apply import meters_after
from dealer_assist.table.sittings.apply import sittings_after, still_active, with_players
from dealer_assist.table.state import Ending, Judged, Round, Table

MAX_OPEN_ASKS = 10
# Nearly half of a journal. They change neither the books nor the rest of the table.
_OF_THE_ROUND_ALONE = e.CardsTurned, e.StepClosing, e.PayoutChecked, e.RoundSettled
_NEW_ROUND = Round()  # A copy is quicker than the constructor.


def apply(table: Table, event: e.Event) -> Table:
    now = _round_after(table.round, event) if isinstance(event, e.RoundEvent) else table.round
    passive = event.PASSIVE or (isinstance(event, e.RoundCorrected) and event.for_rating)
    if not passive or now is not table.round:
        table = replace(table, round=now, version=table.version + (not passive))
    if not isinstance(event, _OF_THE_ROUND_ALONE):
        table = books_after(_table_after(table, event), event)
    if table.round.may_be_a_slip and not _leaves_a_slip_alone(event):
        table = replace(table, round=replace(table.round, may_be_a_slip=False))
    if passive or not table.asks:
        return table
    # A request of format 1 has no entry for its lapse.
    new_shift = isinstance(event, e.TableOpened | e.TableClosed)
    asks = {id: ask for id, ask in table.asks.items() if ask.terms or not (ask.lapses or new_shift)}
    return replace(table, asks=asks)


def _leaves_a_slip_alone(event: e.Event) -> bool:
    """What the stop itself brings about, and what the table does not notice."""
    match event:
        case e.AlertRaised():
            return event.alert.kind in ("round_stopped", "pin_guessing", "barred_player", "blocked_badge")
        case e.SittingEvent() | e.RoundCorrected(for_rating=True):
            return True
        case e.ApprovalAsked(again=True) | e.ApprovalAnswered(by=None):
            return True
    return isinstance(
        event, e.RoundStopped | e.DayBegan | e.RegistryChanged | e.ServiceStarted | e.HeadSigned
    )


def _round_after(now: Round, event: e.RoundEvent) -> Round:
    match event:
        # Those of every round come first, since each case that is tried slows a replay.
        case e.CardsDealt():
            return replace(
                now,
                drawn=now.drawn + event.commitments,
                packets=(*now.packets, len(event.commitments)),
                doubts=now.doubts + (event.commitments if event.doubtful else ()),
            )
        case e.CardsTurned():
            cards = {reveal.place: reveal.card for reveal in event.reveals if reveal.place and reveal.card}
            revealed = now.revealed.union(reveal.commitment for reveal in event.reveals)
            return replace(now, cards=cards | now.cards, revealed=revealed)
        case e.StepClosing(by_card=True):
            return replace(now, closing=True, folds_shown=(), closed_by_card=True, cutoff=event.cutoff)
        case e.StepClosing():
            # A tap that answers nothing begins anew: the bets may have changed while the step was held.
            answers = (*now.answers, event.answer) if event.answer else ()
            return replace(now, closing=True, folds_shown=event.folds, answers=answers)
        case e.BetsLocked():
            return _open(_lock(now, now.locked + event.stacks), now.stage + 1)
        case e.PayoutChecked():
            return replace(now, checks=now.checks | {event.check.seat: event.check})
        case e.RoundSettled():
            now = _without_old_checks(now, event.result)
            return _judged_again(replace(now, result=event.result, early=None), event.result)
        case e.SeatsConfirmed():
            confirmed = replace(now, confirmed=now.confirmed | event.nets, prizes=_prizes_after(now, event))
            return _flag(confirmed, "unverified") if event.unverified else confirmed
        case e.RoundEnded():
            return now

        case e.StepHeld():
            return replace(now, closing=False, held_for=event.problems)
        case e.BetsEntered():
            return replace(now, entered=_merge(() if event.replace_all else now.entered, event.stacks))
        case e.BetAccepted():
            return replace(now, accepted=_merge(now.accepted, [event.stack]))
        case e.BetsCorrected():
            others = tuple(stack for stack in now.locked if stack.seat != event.seat)
            if not event.stacks:
                cards = {place: card for place, card in now.cards.items() if seat_at(place) != event.seat}
                now = replace(now, cards=cards, entered=tuple(s for s in now.entered if s.seat != event.seat))
            return _unsettle(_flag(_lock(now, others + event.stacks), "corrected"))
        case e.ChipsChanged():
            return replace(now, locked=_merge(now.locked, [event.stack]))
        case e.DealerBetPlaced():
            placed = _merge(now.dealer_bets, [event.stack])
            return replace(now, dealer_bets=tuple(stack for stack in placed if stack.amount))
        case e.DealerBetsSettled():
            return replace(now, dealer_bets=tuple(s for s in now.dealer_bets if s.seat not in event.nets))
        case e.WentByHand(what="bets"):
            return _flag(replace(now, bets_by_hand=True, cutoff=None, held_for=()), "by_hand")
        case e.WentByHand():
            return _flag(replace(now, cards_by_hand=True, trouble=None, doubts=()), "by_hand")
        case e.StepReopened():
            # Reopened betting lifts the lock; what was entered by hand need not be entered again.
            locked = now.locked if now.stage > 1 else ()
            entered = () if locked else tuple(stack for stack in now.locked if stack.by_hand)
            before = _open(_unsettle(_flag(now, "corrected")), now.stage - 1)
            out = len(now.drawn) if locked else None
            before = before if locked else replace(before, players={})
            return replace(
                before, drawn_at_reopening=out, locked=locked, entered=entered, shown_before={}, set_aside=()
            )

        case e.DoubtAnswered(was_card=True):
            return replace(now, doubts=now.doubts[1:])
        case e.DoubtAnswered():
            drawn = tuple(commitment for commitment in now.drawn if commitment != now.doubts[0])
            return replace(now, doubts=now.doubts[1:], drawn=drawn, discarded=now.discarded + now.doubts[:1])
        case e.DeckUnloaded():
            return replace(now, unloaded=True)
        case e.CardEntered():
            typed, just = (_to_the_end(places, event.place) for places in (now.typed, now.just_entered))
            cards = now.cards | {event.place: event.card}
            return _flag(replace(now, cards=cards, typed=typed, just_entered=just), "by_hand")
        case e.CardErased():
            cards = {place: card for place, card in now.cards.items() if place != event.place}
            erased = replace(now, cards=cards, typed=_to_the_end(now.typed, event.place))
            return _without_results(erased, seat_at(event.place))
        case e.CardsCorrected():
            corrected = replace(now, cards=now.cards | event.cards, typed=(), just_entered=())
            return _unsettle(_flag(corrected, "corrected"))
        case e.StubCounted():
            return replace(now, stub_counted=True)

        case e.RoundStopped():
            doubt = now.deck_in_doubt or event.trouble in ("bad_stub", "duplicate_card")
            stopped = replace(now, trouble=event.trouble, closing=False, deck_in_doubt=doubt)
            return replace(stopped, may_be_a_slip=event.by_one_tap)
        case e.RoundResumed():
            return replace(now, trouble=None, deck_in_doubt=False)
        case e.SeatsSettled(result=result):
            # A seat comes again when a later one's cards bring it envy.
            earlier = tuple(s for s in (now.early.seats if now.early else ()) if s.seat not in result.nets)
            seats, now = earlier + result.seats, _without_old_checks(now, result)
            return _judged_again(replace(now, early=result.model_copy(update={"seats": seats})), result)
        case e.PayoutSigned():
            return replace(now, signed=now.signed | {event.payout.seat: event.payout})
        case e.PayoutOverridden():
            return _flag(replace(now, overridden=now.overridden | {event.check.seat}), "override")
    return now


def _table_after(table: Table, event: e.Event) -> Table:
    match event:
        case e.CardsDealt():
            return table if event.token == table.last_token else replace(table, last_token=event.token)
        case e.BetsLocked() if table.round.stage == 1:
            return replace(with_players(table), last_bets=_to_repeat(table), last_record=None, owed={})
        case e.BetsCorrected():
            return replace(with_players(table), last_bets=_to_repeat(table))
        case e.RoundEnded():
            return replace(
                table,
                endings=tuple(ending for ending in table.endings if ending.round >= event.record.number),
                round=replace(_NEW_ROUND, number=event.record.number + 1),
                sittings=still_active(table, event),
                last_record=event.record,
                owed=_added(table.owed, event.owed),
                rounds_since_stub_count=0 if table.round.stub_counted else table.rounds_since_stub_count + 1,
                deck_is_bad=table.deck_is_bad or table.round.deck_in_doubt,
            )
        case e.RoundEvent() | e.HeadSigned():  # Most events, so the cases below are spared.
            return table

        case e.MeterEvent():
            return meters_after(table, event)
        case e.SittingEvent():
            return sittings_after(table, event)
        case e.RoundCorrected(corrects=False):
            is_shown = table.last_record and table.last_record.number == event.record.number
            return replace(table, last_record=event.record) if is_shown else table
        case e.RoundCorrected():
            return replace(table, last_record=event.record, owed=_added(table.owed, event.owed))
        case e.DebtsBooked():
            return replace(table, owed={})
        case e.DebtSettled(debt=debt) if table.last_record and table.last_record.number == debt.round:
            left = any(other.round == debt.round and other != debt for other in table.debts)
            return table if left else replace(table, last_record=None)
        case e.DifferencesPaid():
            return replace(table, last_record=None, owed={})

        case e.TableConfigured():
            rules = event.rules.live()
            same_game = rules.definition == table.game
            return replace(
                table,
                rules=rules,
                settings=event.settings.live(),
                favours_player=event.favours_player,
                config_digest=event.config_digest or table.config_digest,
                round=Round(number=table.round.number, dealer_bets=table.round.dealer_bets * same_game),
                last_bets=table.last_bets * same_game,
                faults={} if event.config_digest else table.faults,
            )
        case e.RulesApproved():
            return replace(table, approved_rules=table.approved_rules | {event.rules})
        case e.DayBegan():
            return replace(table, day=event.day)
        case e.DealerChanged():
            now = table.round
            if now.begun and table.dealer and not table.is_dealt_by(event.dealer):
                now = replace(now, relieved=(*now.relieved, table.dealer.id))
            return replace(table, dealer=event.dealer, round=now)
        case e.DeckChanged():
            return replace(table, deck_is_bad=False)

        case e.TableClosed():
            return replace(table, last_record=None, owed={}, round=Round(number=table.round.number))

        case e.AlertRaised():
            now = _flag(table.round, "alert") if event.alert.round == table.round.number else table.round
            return replace(table, alerts=table.alerts | {event.id: event.alert}, last_id=event.id, round=now)
        case e.AlertAcknowledged():
            return replace(table, alerts={n: alert for n, alert in table.alerts.items() if n != event.id})
        case e.ApprovalAsked():
            return replace(table, asks=table.asks | {event.id: event}, last_id=max(event.id, table.last_id))
        case e.ApprovalAnswered() if event.id in table.asks:
            endings = (*table.endings, Ending(table.asks[event.id], event, table.round.number))
            asks = {n: ask for n, ask in table.asks.items() if n != event.id}
            return replace(table, asks=asks, endings=endings[-MAX_OPEN_ASKS:])
        case e.DeviceChanged():
            others = {name: fault for name, fault in table.faults.items() if name != event.device}
            return replace(table, faults=others | {event.device: event} if event.fault else others)
    return table


def _prizes_after(now: Round, event: e.SeatsConfirmed) -> dict[int, int | None]:
    """A seat that was confirmed only because its chips had moved still waits for the deck's count."""
    shown = now.shown.prizes if now.shown and now.stub_counted else {}
    kept = {seat: prize for seat, prize in now.prizes.items() if seat not in event.nets}
    return kept | {seat: prize for seat, prize in shown.items() if seat in event.nets}


def _to_repeat(table: Table) -> tuple[Stack, ...]:
    play = table.game.play
    return tuple([_by_hand(s.seat, s.bet, s.amount) for s in table.round.locked if s.bet != play])


@lru_cache(maxsize=1024)
def _by_hand(seat: int, bet: str, amount: int) -> Stack:
    return Stack(seat=seat, bet=bet, amount=amount, by_hand=True)


def _open(now: Round, stage: int) -> Round:
    return replace(
        now,
        stage=stage,
        closing=False,
        closed_by_card=False,
        cutoff=None,
        folds_shown=(),
        held_for=(),
        answers=(),
        entered=(),
        accepted=(),
        just_entered=(),
    )


def _lock(now: Round, stacks: tuple[Stack, ...]) -> Round:
    flags = now.flags
    for stack in stacks:
        if stack.by_hand:
            flags |= {"by_hand"}
        if stack.accepted:
            flags |= {"accepted_bet"}
    return replace(now, locked=stacks, flags=flags)


def _unsettle(now: Round) -> Round:
    before = (now.shown.nets if now.shown else {}) | now.shown_before
    judged = tuple(
        Judged(_money(seat), now.checks[seat.seat], seat.seat in now.overridden)
        for seat in (now.shown.seats if now.shown else ())
        if seat.seat in now.checks
    )
    now = replace(now, checks={}, overridden=frozenset(), set_aside=now.set_aside + judged)
    return replace(now, result=None, early=None, shown_before=before)


def _without_old_checks(now: Round, result: Result) -> Round:
    """What the readers saw says nothing of a seat that envy has changed since."""
    if not (now.early and now.checks):
        return now
    changed = {seat for seat, net in now.early.nets.items() if result.nets.get(seat, net) != net}
    checks = {seat: check for seat, check in now.checks.items() if seat not in changed}
    return replace(now, checks=checks, overridden=now.overridden - changed)


def _judged_again(now: Round, result: Result) -> Round:
    if not now.set_aside:
        return now
    money = {seat.seat: _money(seat) for seat in result.seats}
    same = [each for each in now.set_aside if money.get(each.check.seat) == each.money]
    return replace(
        now,
        checks=now.checks | {each.check.seat: each.check for each in same},
        overridden=now.overridden.union(each.check.seat for each in same if each.overridden),
        set_aside=tuple(each for each in now.set_aside if each.check.seat not in money),
    )


def _money(seat: SeatResult) -> tuple[int, ...]:
    return (seat.net, *(amount for bet in seat.bets for amount in (bet.stake, bet.net)))


def _without_results(now: Round, seat: int | None) -> Round:
    """Those that rested on a card of this seat, or with None on a shared card."""
    if not (shown := now.shown):
        return now
    dropped = {each: net for each, net in shown.nets.items() if seat in (None, each)}
    return replace(
        _flag(now, "card_changed") if dropped else now,
        result=None,
        early=shown.only(shown.nets.keys() - dropped) if seat else None,
        shown_before=dropped | now.shown_before,
        checks={each: check for each, check in now.checks.items() if each not in dropped},
    )


def _to_the_end(places: tuple[str, ...], last: str) -> tuple[str, ...]:
    return (*(place for place in places if place != last), last)


def _flag(now: Round, flag: Flag) -> Round:
    return replace(now, flags=now.flags | {flag})


def _merge(stacks: Iterable[Stack], newer: Iterable[Stack]) -> tuple[Stack, ...]:
    return tuple({stack.spot: stack for stack in (*stacks, *newer)}.values())


def _added(owed: dict[int, int], more: dict[int, int]) -> dict[int, int]:
    return {seat: amount for seat in owed | more if (amount := owed.get(seat, 0) + more.get(seat, 0))}
