"""An entry of the journal in words."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, starmap
from typing import NamedTuple

from dealer_assist.pit.pages.outcomes import owed_text
from dealer_assist.pit.pages.rendering import money, signed, words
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
from dealer_assist.wording.formats import counted, listing, seats_name, sentence
from dealer_assist.wording.hands import house_text
from dealer_assist.wording.players import SITTING_STATES, player_title
from dealer_assist.wording.problems import at_seat, problem_text, trouble_text
from dealer_assist.wording.terms import answer_text, ask_text, change_text, payout_text

_OUTCOMES = {
    "approved": "Approval given",
    "refused": "Approval refused",
    "withdrawn": "Request withdrawn",
    "lapsed": "Request lapsed",
}
_MOVES: dict[MeterReason, str] = {
    "seed": "Meter seeded",
    "stakes": "Stakes booked",
    "prize": "Prize booked",
    "reseed": "Meter reseeded",
    "returned": "Prize returned to the meter",
    "adjustment": "Meter adjusted",
}
_VERDICTS: dict[PayoutVerdict, str] = {
    "right": "Right.",
    "unverified": "The readers could not tell whether it was right.",
    "overpaid": "Overpaid by {amount}.",
    "underpaid": "Underpaid by {amount}.",
    "loser_left": "{bets} had lost, and was left on the felt: {amount} too much.",
    "winner_taken": "{bets} had not lost, and was taken: {amount} too little.",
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
        or Told(words(event.KIND), detail_of(event, lambda: table.rules) or getattr(event, "reason", ""))
    )


def _of_the_meter(event: e.Event, table: Table) -> Told | None:
    match event:
        case e.MeterStaked(change=change):
            title = "Stakes for the meter" if change.stakes > 0 else "Stakes taken back from the meter"
            stakes, to_meter, to_reserve = (money(abs(each)) for each in change)
            detail = f"Of {stakes} in stakes, {to_meter} is the meter's and {to_reserve} its reserve's."
            return Told(title, detail)
        case e.MeterClaimed() if not event.shares:
            return Told("Claim on the meter withdrawn", irregular=True)
        case e.MeterClaimed():
            shares = ", ".join(f"seat {seat} wins {share}" for seat, share in event.shares.items())
            title = "Claim on the meter changed" if event.replaces else "Jackpot claimed"
            kept = " The floor keeps it." * event.terms.shared
            return Told(title, f"{sentence(shares)} of the meter.{kept}")
        case e.MeterAnswered():
            keeper = "Floor" if table.settings.shared_meter else ""
            return Told("Claim answered", f"The shares are of {money(event.amount)}.", device=keeper)
        case e.MeterOpened(terms=terms):
            return Told("Meter opened", f"{terms.id}, with a seed of {money(terms.rules.seed)}.")
        case e.MeterMoved():
            meter, adjusts = table.meters[event.meter], event.reason == "adjustment"
            detail = f"Meter {signed(event.amount)}, to {money(meter.amount)}."
            detail += f" Reserve {signed(event.reserve)}, to {money(meter.reserve)}." * bool(event.reserve)
            detail += f" Reason: {event.note}" * adjusts
            title = "Reseed undone" if event.reason == "reseed" and event.amount < 0 else _MOVES[event.reason]
            return Told(title, detail, irregular=adjusts)
        case e.RoundCorrected(by_meter=True):
            return Told("Prize's amount received", _prizes(event.record.prizes).strip(), device="Floor")
    return None


def _of_sittings(event: e.Event, hindsight: Hindsight) -> Told | None:
    if isinstance(event, e.RoundCorrected) and event.for_rating:
        record = event.record
        earlier = [each.players for each in hindsight.revisions if each.revision < record.revision] or [{}]
        texts = (
            f"Seat {seat} counts for {player_title(rated.player)}"
            + (f", and no longer for {player_title(had.player)}." if had else ".")
            for seat, rated in record.players.items()
            if (had := earlier[-1].get(seat)) != rated
        )
        return Told("Round given to a player", " ".join(texts))
    if not isinstance(event, e.SittingEvent):
        return None
    who = f"{sentence(player_title(event.rated.player))}, at seat {event.seat}"
    match event:
        case e.SittingMoved():
            return Told("Player moved", f"{who}, went to seat {event.to}.")
        case e.SittingPaused():
            return Told("Sitting paused" if event.paused else "Sitting resumed", f"{who}.")
        case e.SittingClosed():
            device = {"idle": "Table", "elsewhere": "Floor"}.get(event.why, "")
            return Told("Sitting closed", f"{who}: {SITTING_STATES[event.why].lower()}.", device=device)
    return Told("Player seated", f"{who}.")


def _of_corrections(event: e.Event, before: Table, table: Table, hindsight: Hindsight) -> Told | None:
    match event:
        case e.CardsCorrected():
            title, reason = "Cards corrected", event.reason
            changes = card_changes(before.round.cards, event.cards)
        case e.BetsCorrected(seat=seat):
            title, reason = f"Bets of seat {seat} corrected", event.reason
            changes = bet_changes(seat, before.round.bets(seat), table.round.bets(seat))
        case e.RoundCorrected(record=record):
            title, reason = f"Corrected: revision {record.revision}", record.reason
            earlier = [each for each in hindsight.revisions if each.revision < record.revision]
            changes = revision_changes(earlier[-1] if earlier else record, record)
        case _:
            return None
    texts = [change_text(change, table.rules) for change in changes]
    if isinstance(event, e.RoundCorrected) and not event.owed:
        prized = event.record.prizes or any(each.prizes for each in hindsight.revisions)
        texts.append("No payout from the tray changed" if prized else "No payout changed")
    return Told(title, ". ".join((*texts, f"Reason: {reason}")), irregular=True)


def _of_bets(event: e.Event, table: Table) -> Told | None:
    step = table.street.label if table.street else "Betting"
    readers = "" if table.bets_by_hand else "Chip readers"
    match event:
        case e.StepClosing():
            folds = f"The screen showed {seats_name(event.folds)} as folding." if event.folds else ""
            if answer := event.answer:
                bet = f"Seat {answer.seat}: {table.rules.label(answer.bet)}"
                said = "was left to the readers" if answer.amount is None else f"is {money(answer.amount)}"
                chips = "".join(f" In doubt: {chip.uid}, {money(chip.value)}." for chip in answer.chips)
                text = f"{bet} {said}.{chips} {folds}".strip()
                return Told("Question about a chip answered", text, irregular=True)
            return Told(f"{step} closed by {'a card' if event.by_card else 'a tap'}", folds)
        case e.StepHeld():
            texts = (at_seat(p.seat, problem_text(p, table.rules)) for p in event.problems)
            return Told(
                "Step held", f"The dealer was told: {'. '.join(texts)}.", device=readers, irregular=True
            )
        case e.BetsLocked():
            folds = f"Folded: {seats_name(event.folds)}." if event.folds else ""
            return Told("Bets locked" if event.stacks else "No new bet", folds, event.stacks, readers)
        case e.BetsEntered():
            return Told("Bets entered by hand", stacks=event.stacks, irregular=table.settings.chip_readers)
        case e.BetAccepted():
            return Told("Bet let stand", event.reason, (event.stack,), irregular=True)
        case e.ChipsChanged():
            return Told("Chips changed, for the same total", stacks=(event.stack,), device=readers)
        case e.DealerBetPlaced():
            return Told("Bet for the dealer", stacks=(event.stack,))
        case e.WentByHand():
            return Told(f"{sentence(event.what)} by hand from here", irregular=True)
        case e.RoundResumed(slip=True):
            return Told("Stop taken back", "The dealer had tapped it by mistake.", irregular=True)
        case e.StepReopened() | e.RoundResumed():
            return Told(words(event.KIND), event.reason, irregular=True)
    return None


def _of_cards(event: e.Event, table: Table, hindsight: Hindsight) -> Told | None:
    device = sentence(table.settings.card_source)
    match event:
        case e.CardsDealt():
            cards = _cards(
                hindsight.reveals[sealed] for sealed in event.commitments if sealed in hindsight.reveals
            )
            title = (
                "A read failed"
                if event.doubtful
                else f"{counted(len(event.commitments), 'card')} read and sealed"
            )
            return Told(title, cards, device=device, irregular=event.doubtful)
        case e.CardsTurned():
            return Told("Seals opened", _cards(event.reveals))
        case e.DoubtAnswered():
            return Told(f"The failed read was {'a' if event.was_card else 'no'} card", irregular=True)
        case e.CardEntered():
            detail = f"{place_name(event.place, table.game.layout)}: {card_sign(event.card)}"
            return Told("Card entered by hand", detail, irregular=table.settings.card_source != "hand")
        case e.CardErased():
            detail = f"{place_name(event.place, table.game.layout)}: {card_sign(event.card)}"
            return Told("Typed card taken back", detail, irregular=True)
        case e.CardExposed():
            return Told("Card exposed", f"{words(event.holder)}. {sentence(event.reason)}", irregular=True)
        case e.StubCounted():
            detail = f"{event.cards} counted, {event.expected} expected."
            return Told("Stub counted", detail, irregular=event.cards != event.expected)
        case e.DeckUnloaded():
            return Told("Deck unloaded", device=device)
    return None


def _of_the_end(event: e.Event, table: Table) -> Told | None:
    match event:
        case e.RoundStopped():
            return Told("Round stopped", f"{trouble_text(event.trouble)}.", irregular=True)
        case e.SeatsSettled(result=result) if not result.seats:
            return Told("House's hand shown", house_text(result))
        case e.SeatsSettled(result=result):
            return Told(
                f"Result shown for {seats_name(result.nets)}", _nets(result.nets) + _prizes(result.prizes)
            )
        case e.PayoutSigned():
            what = "Large payout" if event.payout.from_meter == 0 else "Jackpot"
            return Told(f"{what} signed for", payout_text(event.payout))
        case e.RoundSettled(result=result):
            return Told("Payouts shown", f"{house_text(result)} {_nets(result.nets)}{_prizes(result.prizes)}")
        case e.PayoutChecked(check=check):
            seen = "was wrong" if check.wrong else "checked" if check.verdict == "right" else "not verified"
            title, irregular = f"Payout of seat {check.seat} {seen}", check.verdict != "right"
            return Told(title, _verdict(check, table), device="Chip readers", irregular=irregular)
        case e.PayoutOverridden(check=check):
            detail = f"{_verdict(check, table)} Reason: {event.reason}"
            return Told(f"Check of seat {check.seat} overridden", detail, irregular=True)
        case e.DealerBetsSettled():
            return Told("Bets for the dealer settled", _nets(event.nets))
        case e.SeatsConfirmed(owed=True):
            return Told(f"Win of {seats_name(event.nets)} deferred", _nets(event.nets), irregular=True)
        case e.SeatsConfirmed():
            unseen = (
                f" Not verified by the readers: {seats_name(event.unverified)}." if event.unverified else ""
            )
            title = f"{sentence(seats_name(event.nets))} confirmed"
            return Told(title, _nets(event.nets) + unseen, irregular=bool(unseen))
        case e.RoundEnded(record=record) if record.status == "void":
            return Told("Round void", f"Reason: {record.reason}", irregular=True)
    return None


def _of_oversight(event: e.Event, table: Table, hindsight: Hindsight) -> Told | None:
    match event:
        case e.AlertRaised(alert=alert) if alert.kind == "jackpot_won":  # Its slip says how it stands.
            return Told("The pit was called", alert_text(alert, table.rules))
        case e.AlertRaised():
            return Told("Alert", alert_text(event.alert, table.rules), irregular=True)
        case e.AlertAcknowledged() if event.id in hindsight.alerts:
            return Told(
                f"Alert {'withdrawn' if event.withdrawn else 'acknowledged'}",
                alert_text(hindsight.alerts[event.id], table.rules),
            )
        case e.ApprovalAsked():
            title = "A request has changed" if event.again else f"Asked for a {event.approver}"
            asked = f"The request read: {ask_text(event, table.rules)}"
            return Told(title, asked, device="Table" * event.again, irregular=True)
        case e.ApprovalAnswered():
            ask = hindsight.asks.get(event.id)
            told = (
                answer_text(event, ask.author.name if ask else "its author")
                if event.by or event.lapse
                else ""
            )
            return Told(_OUTCOMES[event.outcome], told, device="Table" * bool(event.lapse))
        case e.DeviceChanged():
            title = "Device fault" if event.fault else "Device works again"
            return Told(
                title,
                words(detail_of(event, lambda: table.rules)),
                device=event.device,
                irregular=bool(event.fault),
            )
        case e.BoughtIn():
            whose = f", for {player_title(event.rated.player)}" if event.rated else ""
            return Told("Buy-in", f"Seat {event.seat}: " * bool(event.seat) + money(event.amount) + whose)
        case e.ChipsMoved():
            return Told(words(event.KIND), f"{money(value_of(event.count))} ({chips_text(event.count)})")
        case e.PaperReversed():
            return Told(f"{paper_title(event.paper)} reversed", event.reason)
        case e.DebtsBooked():
            tips = any(debt.seat == TIP_BOX for debt in event.debts + event.adjustments)
            return Told("Recorded as a debt", _debts(event.debts + event.adjustments), irregular=tips)
        case e.DebtSettled():
            title = "Debt written off" if event.written_off else "Debt paid"
            return Told(title, f"{_debts([event.debt])} {sentence(event.reason)}".strip())
        case e.DifferencesPaid():
            return Told("Differences paid", ". ".join(starmap(owed_text, event.owed.items())) + ".")
        case e.NoteAdded():
            return Told("Note", event.text)
        case e.HeadSigned():
            return Told("Journal signed", f"Key {fingerprint_of(event.key)}", device="Table")
        case e.DealerChanged():
            return Told("Dealer changed", event.dealer.name, irregular=bool(table.round.relieved))
    return None


def _cards(reveals: Iterable[e.Reveal]) -> str:
    by_holder = groupby(reveals, lambda reveal: holder_name(reveal.place) if reveal.place else "not in play")
    return " · ".join(
        f"{sentence(holder.removeprefix('the '))}: "
        + " ".join(card_sign(reveal.card) if reveal.card else "unread" for reveal in held)
        for holder, held in by_holder
    )


def _nets(nets: Mapping[int, int]) -> str:
    return sentence(", ".join(f"seat {seat} {signed(net)}" for seat, net in nets.items())) + "."


def _prizes(prizes: Mapping[int, int | None]) -> str:
    amounts = {
        seat: "an amount that is still to come" if each is None else money(each)
        for seat, each in prizes.items()
    }
    return "".join(f" From the meter, seat {seat} gets {amount}." for seat, amount in amounts.items())


def _verdict(check: PayoutCheck, table: Table) -> str:
    bets = listing(map(table.rules.label, check.bets)) if check.bets else "A bet"
    return _VERDICTS[check.verdict].format(bets=bets, amount=money(abs(check.difference)))


def _debts(debts: Iterable[Debt]) -> str:
    return " ".join(f"{owed_text(debt.seat, debt.amount)} for round {debt.round}." for debt in debts)
