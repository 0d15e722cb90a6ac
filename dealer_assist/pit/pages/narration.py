"""An entry of the journal in words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, starmap
from typing import NamedTuple

from dealer_assist.audit.meter_moves import shares_text
from dealer_assist.pit.pages.codes import code_name
from dealer_assist.pit.pages.outcomes import owed_text
from dealer_assist.pit.pages.rendering import money, signed
from dealer_assist.table.changes import bet_changes, card_changes, revision_changes
from dealer_assist.table.format import events as e
from dealer_assist.table.format.meters import MeterReason
from dealer_assist.table.format.records import TIP_BOX, Alert, Debt, EndedRound, value_of
from dealer_assist.table.format.signing import fingerprint_of
from dealer_assist.table.format.stacks import PayoutCheck, PayoutVerdict, Stack
from dealer_assist.table.state import Table
from dealer_assist.view.events import detail_of
from dealer_assist.wording.alerts import alert_text
from dealer_assist.wording.books import chips_text, paper_title
from dealer_assist.wording.cards import card_sign, holder_name, place_name
from dealer_assist.wording.devices import device_name
from dealer_assist.wording.formats import listing, seats_name, sentence
from dealer_assist.wording.games import game_text, label_of
from dealer_assist.wording.hands import house_text
from dealer_assist.wording.language import N_, say, say_counted
from dealer_assist.wording.players import SITTING_STATES, player_title
from dealer_assist.wording.problems import at_seat, problem_text, trouble_text
from dealer_assist.wording.reasons import reason_text
from dealer_assist.wording.terms import answer_text, ask_text, change_text, payout_text

_OUTCOMES = {
    "approved": N_("Approval given"),
    "refused": N_("Approval refused"),
    "withdrawn": N_("Request withdrawn"),
    "lapsed": N_("Request lapsed"),
}
_ASKED_FOR = {"supervisor": N_("Asked for a supervisor"), "manager": N_("Asked for a manager")}
_MOVES: dict[MeterReason, str] = {
    "seed": N_("Meter seeded"),
    "stakes": N_("Stakes booked"),
    "prize": N_("Prize booked"),
    "reseed": N_("Meter reseeded"),
    "returned": N_("Prize returned to the meter"),
    "adjustment": N_("Meter adjusted"),
}
_VERDICTS: dict[PayoutVerdict, str] = {
    "right": N_("Right."),
    "unverified": N_("The readers could not tell whether it was right."),
    "overpaid": N_("Overpaid by {amount}."),
    "underpaid": N_("Underpaid by {amount}."),
    "loser_left": N_("{bets} had lost, and was left on the felt: {amount} too much."),
    "winner_taken": N_("{bets} had not lost, and was taken: {amount} too little."),
}


class Told(NamedTuple):
    title: str
    detail: str = ""
    stacks: tuple[Stack, ...] = ()
    device: str = ""  # What made the entry, where no person did.
    irregular: bool = False


class Hindsight(NamedTuple):
    """What the whole round tells about one of its entries."""

    reveals: Mapping[str, e.Reveal]  # By commitment.
    alerts: Mapping[int, Alert]
    asks: Mapping[int, e.ApprovalAsked]
    revisions: Sequence[EndedRound]


def tell(event: e.Event, before: Table, table: Table, hindsight: Hindsight) -> Told:
    """`table` is the state after the event. Nothing here says what is still to do: `outcomes` knows that."""
    return (
        _of_the_meter(event, table)
        or _of_sittings(event, hindsight)
        or _of_corrections(event, before, table, hindsight)
        or _of_bets(event, table)
        or _of_cards(event, table, hindsight)
        or _of_the_end(event, table)
        or _of_oversight(event, table, hindsight)
        or Told(
            code_name(event.KIND),
            detail_of(event, lambda: table.rules) or reason_text(getattr(event, "reason", "")),
        )
    )


def _of_the_meter(event: e.Event, table: Table) -> Told | None:
    match event:
        case e.MeterStaked(change=change):
            title = (
                say("Stakes for the meter") if change.stakes > 0 else say("Stakes taken back from the meter")
            )
            stakes, to_meter, to_reserve = (money(abs(each)) for each in change)
            detail = say(
                "Of {stakes} in stakes, {to_meter} is the meter's and {to_reserve} its reserve's.",
                stakes=stakes,
                to_meter=to_meter,
                to_reserve=to_reserve,
            )
            return Told(title, detail)
        case e.MeterClaimed() if not event.shares:
            return Told(say("Claim on the meter withdrawn"), irregular=True)
        case e.MeterClaimed():
            title = say("Claim on the meter changed") if event.replaces else say("Jackpot claimed")
            claimed = say("{shares} of the meter.", shares=shares_text(event.shares))
            return Told(title, _joined(claimed, say("The floor keeps it.") * event.terms.shared))
        case e.MeterAnswered():
            keeper = say("Floor") if table.settings.shared_meter else ""
            return Told(
                say("Claim answered"),
                say("The shares are of {amount}.", amount=money(event.amount)),
                device=keeper,
            )
        case e.MeterOpened(terms=terms):
            return Told(
                say("Meter opened"),
                say("{id}, with a seed of {amount}.", id=terms.id, amount=money(terms.rules.seed)),
            )
        case e.MeterMoved():
            meter, adjusts = table.meters[event.meter], event.reason == "adjustment"
            detail = _joined(
                say("Meter {change}, to {amount}.", change=signed(event.amount), amount=money(meter.amount)),
                say(
                    "Reserve {change}, to {amount}.",
                    change=signed(event.reserve),
                    amount=money(meter.reserve),
                )
                * bool(event.reserve),
                _reason(event.note) * adjusts,
            )
            title = (
                say("Reseed undone")
                if event.reason == "reseed" and event.amount < 0
                else say(_MOVES[event.reason])
            )
            return Told(title, detail, irregular=adjusts)
        case e.RoundCorrected(by_meter=True):
            return Told(say("Prize's amount received"), _prizes(event.record.prizes), device=say("Floor"))
    return None


def _of_sittings(event: e.Event, hindsight: Hindsight) -> Told | None:
    if isinstance(event, e.RoundCorrected) and event.for_rating:
        record = event.record
        earlier = [each.players for each in hindsight.revisions if each.revision < record.revision] or [{}]
        texts = (
            say(
                "Seat {seat} counts for {player}, and no longer for {other_player}.",
                seat=seat,
                player=player_title(rated.player),
                other_player=player_title(had.player),
            )
            if had
            else say("Seat {seat} counts for {player}.", seat=seat, player=player_title(rated.player))
            for seat, rated in record.players.items()
            if (had := earlier[-1].get(seat)) != rated
        )
        return Told(say("Round given to a player"), " ".join(texts))
    if not isinstance(event, e.SittingEvent):
        return None
    who = say("{player}, at seat {seat}", player=sentence(player_title(event.rated.player)), seat=event.seat)
    match event:
        case e.SittingMoved():
            return Told(say("Player moved"), say("{who}, went to seat {to}.", who=who, to=event.to))
        case e.SittingPaused():
            return Told(say("Sitting paused") if event.paused else say("Sitting resumed"), f"{who}.")
        case e.SittingClosed():
            device = {"idle": say("Table"), "elsewhere": say("Floor")}.get(event.why, "")
            return Told(
                say("Sitting closed"),
                say("{who}: {state}.", who=who, state=say(SITTING_STATES[event.why]).lower()),
                device=device,
            )
    return Told(say("Player seated"), f"{who}.")


def _of_corrections(event: e.Event, before: Table, table: Table, hindsight: Hindsight) -> Told | None:
    match event:
        case e.CardsCorrected():
            title, reason = say("Cards corrected"), event.reason
            changes = card_changes(before.round.cards, event.cards)
        case e.BetsCorrected(seat=seat):
            title, reason = say("Bets of seat {seat} corrected", seat=seat), event.reason
            changes = bet_changes(seat, before.round.bets(seat), table.round.bets(seat))
        case e.RoundCorrected(record=record):
            title, reason = say("Corrected: revision {revision}", revision=record.revision), record.reason
            earlier = [each for each in hindsight.revisions if each.revision < record.revision]
            changes = revision_changes(earlier[-1] if earlier else record, record)
        case _:
            return None
    texts = [change_text(change, table.rules) for change in changes]
    if isinstance(event, e.RoundCorrected) and not event.owed:
        prized = event.record.prizes or any(each.prizes for each in hindsight.revisions)
        texts.append(say("No payout from the tray changed") if prized else say("No payout changed"))
    return Told(title, ". ".join((*texts, _reason(reason))), irregular=True)


def _of_bets(event: e.Event, table: Table) -> Told | None:
    step = game_text(table.street.label) if table.street else say("Betting")
    readers = "" if table.bets_by_hand else say("Chip readers")
    match event:
        case e.StepClosing():
            folds = (
                say("The screen showed {seats} as folding.", seats=seats_name(event.folds))
                if event.folds
                else ""
            )
            if answer := event.answer:
                bet = label_of(table.rules, answer.bet)
                said = (
                    say("Seat {seat}: {bet} was left to the readers.", seat=answer.seat, bet=bet)
                    if answer.amount is None
                    else say(
                        "Seat {seat}: {bet} is {amount}.",
                        seat=answer.seat,
                        bet=bet,
                        amount=money(answer.amount),
                    )
                )
                chips = (
                    say("In doubt: {uid}, {amount}.", uid=chip.uid, amount=money(chip.value))
                    for chip in answer.chips
                )
                return Told(
                    say("Question about a chip answered"), _joined(said, *chips, folds), irregular=True
                )
            return Told(
                say("{step} closed by a card", step=step)
                if event.by_card
                else say("{step} closed by a tap", step=step),
                folds,
            )
        case e.StepHeld():
            texts = (at_seat(p.seat, problem_text(p, table.rules)) for p in event.problems)
            return Told(
                say("Step held"),
                say("The dealer was told: {faults}.", faults=". ".join(texts)),
                device=readers,
                irregular=True,
            )
        case e.BetsLocked():
            folds = say("Folded: {seats}.", seats=seats_name(event.folds)) if event.folds else ""
            return Told(
                say("Bets locked") if event.stacks else say("No new bet"), folds, event.stacks, readers
            )
        case e.BetsEntered():
            return Told(
                say("Bets entered by hand"), stacks=event.stacks, irregular=table.settings.chip_readers
            )
        case e.BetAccepted():
            return Told(say("Bet let stand"), reason_text(event.reason), (event.stack,), irregular=True)
        case e.ChipsChanged():
            return Told(say("Chips changed, for the same total"), stacks=(event.stack,), device=readers)
        case e.DealerBetPlaced():
            return Told(say("Bet for the dealer"), stacks=(event.stack,))
        case e.WentByHand():
            return Told(
                say("Cards by hand from here") if event.what == "cards" else say("Bets by hand from here"),
                irregular=True,
            )
        case e.RoundResumed(slip=True):
            return Told(say("Stop taken back"), say("The dealer had tapped it by mistake."), irregular=True)
        case e.StepReopened() | e.RoundResumed():
            return Told(code_name(event.KIND), reason_text(event.reason), irregular=True)
    return None


def _of_cards(event: e.Event, table: Table, hindsight: Hindsight) -> Told | None:
    device = code_name(table.settings.card_source)
    match event:
        case e.CardsDealt():
            cards = _cards(
                hindsight.reveals[sealed] for sealed in event.commitments if sealed in hindsight.reveals
            )
            title = (
                say("A read failed")
                if event.doubtful
                else say_counted(
                    "{count} card read and sealed", "{count} cards read and sealed", len(event.commitments)
                )
            )
            return Told(title, cards, device=device, irregular=event.doubtful)
        case e.CardsTurned():
            return Told(say("Seals opened"), _cards(event.reveals))
        case e.DoubtAnswered():
            return Told(
                say("The failed read was a card") if event.was_card else say("The failed read was no card"),
                irregular=True,
            )
        case e.CardEntered():
            detail = _held(place_name(event.place, table.game.layout), card_sign(event.card))
            return Told(say("Card entered by hand"), detail, irregular=table.settings.card_source != "hand")
        case e.CardErased():
            detail = _held(place_name(event.place, table.game.layout), card_sign(event.card))
            return Told(say("Typed card taken back"), detail, irregular=True)
        case e.CardExposed():
            return Told(
                say("Card exposed"),
                f"{_holder(event.holder)}. {sentence(reason_text(event.reason))}",
                irregular=True,
            )
        case e.StubCounted():
            detail = say("{cards} counted, {expected} expected.", cards=event.cards, expected=event.expected)
            return Told(say("Stub counted"), detail, irregular=event.cards != event.expected)
        case e.DeckUnloaded():
            return Told(say("Deck unloaded"), device=device)
    return None


def _of_the_end(event: e.Event, table: Table) -> Told | None:
    match event:
        case e.RoundStopped():
            return Told(say("Round stopped"), f"{trouble_text(event.trouble)}.", irregular=True)
        case e.SeatsSettled(result=result) if not result.seats:
            return Told(say("House's hand shown"), house_text(result))
        case e.SeatsSettled(result=result):
            return Told(
                say("Result shown for {seats}", seats=seats_name(result.nets)),
                _joined(_nets(result.nets), _prizes(result.prizes)),
            )
        case e.PayoutSigned():
            title = (
                say("Large payout signed for") if event.payout.from_meter == 0 else say("Jackpot signed for")
            )
            return Told(title, payout_text(event.payout))
        case e.RoundSettled(result=result):
            return Told(
                say("Payouts shown"), _joined(house_text(result), _nets(result.nets), _prizes(result.prizes))
            )
        case e.PayoutChecked(check=check):
            seen = (
                N_("Payout of seat {seat} checked")
                if check.verdict == "right"
                else N_("Payout of seat {seat} not verified")
            )
            title = say(N_("Payout of seat {seat} was wrong") if check.wrong else seen, seat=check.seat)
            irregular = check.verdict != "right"
            return Told(title, _verdict(check, table), device=say("Chip readers"), irregular=irregular)
        case e.PayoutOverridden(check=check):
            detail = _joined(_verdict(check, table), _reason(event.reason))
            return Told(say("Check of seat {seat} overridden", seat=check.seat), detail, irregular=True)
        case e.DealerBetsSettled():
            return Told(say("Bets for the dealer settled"), _nets(event.nets))
        case e.SeatsConfirmed(owed=True):
            return Told(
                say("Win of {seats} deferred", seats=seats_name(event.nets)),
                _nets(event.nets),
                irregular=True,
            )
        case e.SeatsConfirmed():
            unseen = (
                say("Not verified by the readers: {seats}.", seats=seats_name(event.unverified))
                if event.unverified
                else ""
            )
            title = say_counted(
                "Seat {seats} confirmed",
                "Seats {seats} confirmed",
                len(event.nets),
                seats=listing(event.nets),
            )
            return Told(title, _joined(_nets(event.nets), unseen), irregular=bool(unseen))
        case e.RoundEnded(record=record) if record.status == "void":
            return Told(say("Round void"), _reason(record.reason), irregular=True)
    return None


def _of_oversight(event: e.Event, table: Table, hindsight: Hindsight) -> Told | None:
    match event:
        case e.AlertRaised(alert=alert) if alert.kind == "jackpot_won":  # Its slip says how it stands.
            return Told(say("The pit was called"), alert_text(alert, table.rules))
        case e.AlertRaised():
            return Told(say("Alert"), alert_text(event.alert, table.rules), irregular=True)
        case e.AlertAcknowledged() if event.id in hindsight.alerts:
            return Told(
                say("Alert withdrawn") if event.withdrawn else say("Alert acknowledged"),
                alert_text(hindsight.alerts[event.id], table.rules),
            )
        case e.ApprovalAsked():
            title = say("A request has changed") if event.again else say(_ASKED_FOR[event.approver])
            asked = say("The request read: {request}", request=ask_text(event, table.rules))
            return Told(title, asked, device=say("Table") * event.again, irregular=True)
        case e.ApprovalAnswered():
            ask = hindsight.asks.get(event.id)
            told = (
                answer_text(event, ask.author.name if ask else say("its author"))
                if event.by or event.lapse
                else ""
            )
            return Told(say(_OUTCOMES[event.outcome]), told, device=say("Table") * bool(event.lapse))
        case e.DeviceChanged():
            title = say("Device fault") if event.fault else say("Device works again")
            return Told(
                title,
                sentence(detail_of(event, lambda: table.rules)),
                device=device_name(event.device),
                irregular=bool(event.fault),
            )
        case e.BoughtIn():
            cash = (
                say(
                    "{amount}, for {player}",
                    amount=money(event.amount),
                    player=player_title(event.rated.player),
                )
                if event.rated
                else money(event.amount)
            )
            return Told(say("Buy-in"), at_seat(event.seat, cash) if event.seat else cash)
        case e.ChipsMoved():
            return Told(code_name(event.KIND), f"{money(value_of(event.count))} ({chips_text(event.count)})")
        case e.PaperReversed():
            return Told(say("{paper} reversed", paper=paper_title(event.paper)), reason_text(event.reason))
        case e.DebtsBooked():
            tips = any(debt.seat == TIP_BOX for debt in event.debts + event.adjustments)
            return Told(say("Recorded as a debt"), _debts(event.debts + event.adjustments), irregular=tips)
        case e.DebtSettled():
            title = say("Debt written off") if event.written_off else say("Debt paid")
            return Told(title, f"{_debts([event.debt])} {sentence(reason_text(event.reason))}".strip())
        case e.DifferencesPaid():
            return Told(say("Differences paid"), ". ".join(starmap(owed_text, event.owed.items())) + ".")
        case e.NoteAdded():
            return Told(say("Note"), event.text)
        case e.HeadSigned():
            return Told(
                say("Journal signed"), say("Key {key}", key=fingerprint_of(event.key)), device=say("Table")
            )
        case e.DealerChanged():
            return Told(say("Dealer changed"), event.dealer.name, irregular=bool(table.round.relieved))
    return None


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _reason(reason: str) -> str:
    return say("Reason: {reason}", reason=reason_text(reason))


def _holder(holder: str) -> str:
    known = holder in ("board", "house", "burn") or holder.startswith("seat")
    return holder_name(holder, heading=True) if known else code_name(holder)


def _held(holder: str, cards: str) -> str:
    return say("{holder}: {cards}", holder=holder, cards=cards)


def _cards(reveals: Iterable[e.Reveal]) -> str:
    by_holder = groupby(
        reveals,
        lambda reveal: holder_name(reveal.place, heading=True) if reveal.place else say("not in play"),
    )
    return " · ".join(
        _held(
            sentence(holder),
            " ".join(card_sign(reveal.card) if reveal.card else say("unread") for reveal in held),
        )
        for holder, held in by_holder
    )


def _nets(nets: Mapping[int, int]) -> str:
    return (
        sentence(
            ", ".join(
                say("seat {seat} {amount}", seat=seat, amount=signed(net)) for seat, net in nets.items()
            )
        )
        + "."
    )


def _prizes(prizes: Mapping[int, int | None]) -> str:
    amounts = {
        seat: say("an amount that is still to come") if each is None else money(each)
        for seat, each in prizes.items()
    }
    return " ".join(
        say("From the meter, seat {seat} gets {amount}.", seat=seat, amount=amount)
        for seat, amount in amounts.items()
    )


def _verdict(check: PayoutCheck, table: Table) -> str:
    bets = listing(label_of(table.rules, bet) for bet in check.bets) if check.bets else say("A bet")
    return say(_VERDICTS[check.verdict], bets=bets, amount=money(abs(check.difference)))


def _debts(debts: Iterable[Debt]) -> str:
    return " ".join(
        say("{debt} for round {round}.", debt=owed_text(debt.seat, debt.amount), round=debt.round)
        for debt in debts
    )
