"""Alerts, and what they are about."""

from collections.abc import Callable
from typing import assert_never

from dealer_assist.games import Rules
from dealer_assist.table.format import causes
from dealer_assist.table.format.records import Alert, AlertKind
from dealer_assist.wording.catalogues import ENGLISH
from dealer_assist.wording.differences import repaired_text
from dealer_assist.wording.format_one import with_facts
from dealer_assist.wording.formats import listing, money, number
from dealer_assist.wording.games import game_text, label_of
from dealer_assist.wording.language import N_, say, voice
from dealer_assist.wording.patterns import deal_evidence_text, play_evidence_text
from dealer_assist.wording.players import player_cash_text
from dealer_assist.wording.problems import at_seat, trouble_text, verdict_text
from dealer_assist.wording.reasons import reason_text
from dealer_assist.wording.registries import (
    account_name,
    badge_name,
    barred_player_text,
    barred_text,
    guessed_text,
    used_meanwhile_text,
)

_ALERTS: dict[AlertKind, str] = {
    "chips_added": N_("{amount} added to {bet} after the lock"),
    "chips_removed": N_("{amount} removed from {bet} after the lock"),
    "chips_swapped": N_("chips swapped on {bet} after the lock ({amount})"),
    "chips_moved": N_("{amount} moved to {bet} after the lock"),
    "unknown_chip": N_("unknown chip on {bet}"),
    "blocked_chip": N_("blocked chip on {bet}"),
    "blocked_badge": N_("a blocked badge touched the reader"),
    "cloned_chip": N_("one chip is in two places"),
    "wrong_payout": N_("wrong payout by {amount}"),
    "bets_by_hand": N_("{bet} entered by hand"),
    "round_stopped": N_("round stopped"),
    "player_card_exposed": N_("a card was exposed, and plays on"),
    "supervisor_called": N_("the dealer calls the supervisor"),
    "tax_form": N_("a win of {amount} needs a tax form"),
    "tray_variance": N_("the tray is {amount} over"),
    "clock_set_back": N_("the clock was set back"),
    "pin_guessing": N_("somebody may be guessing PINs"),
    "repaired": N_("the journal file was changed from outside, and repaired"),
    "floor": N_("floor"),
    "new_key": N_("new table key"),
    "play_pattern": N_("unusual pattern of play"),
    "deal_pattern": N_("unusual pattern in the deal"),
    "large_cash": N_("large cash buy-in of {amount}"),
    "cash_adds_up": N_("buy-ins add up to {amount}"),
    "win_owed": N_("a win of {amount} was recorded as owed"),
    "drop_variance": N_("the drop box was counted {amount} over"),
    "paid_unsigned": N_("a win of {amount} was paid before it was signed for"),
    "pin_recovered": N_("a manager's PIN was set at the computer, without a sign-in"),
    "backups_stopped": N_("backups have stopped"),
    "disk_filling": N_("the journal's disk is nearly full"),
    "broker_filling": N_("the broker is running out of room for accounts and chips"),
    "broker_full": N_(
        "the broker's store was full, so a change of accounts or chips could not be sent. "
        "Staff and Chips name the tables that still lack it. Call a technician"
    ),
    "jackpot_won": N_("won {amount} from the jackpot. Print the slip for the cage"),
    "jackpot_withdrawn": N_("the jackpot prize of {amount} no longer holds. Stop its slip at the cage"),
    "meter_left": N_(
        "a meter with new terms was opened, and {amount} above the seed stays on an earlier one"
    ),
    "meter_differs": N_(
        "a jackpot was answered from a meter of {amount}, which the floor's journal no longer explains. "
        "The prize stands. Check the meter, and repeat any adjustment that was lost"
    ),
    "barred_player": N_("a player who may not play"),
    "config_waits": N_("the config came with another currency while the table was open"),
}
_MISFITS: dict[causes.Misfit, str] = {
    "gap": N_("entries before {entry} of table {table} are missing. It resends them when it is online"),
    "fork": N_("table {table} has forked: its entry {entry} differs from the floor's, and is set aside"),
    "twin": N_("two tables use the id {table}. Entries of the second that do not fit are set aside"),
    "damaged": N_("entry {entry} of table {table} is damaged or from a newer release, and is set aside"),
}


def alert_text(alert: Alert, rules: Rules) -> str:
    message = _ALERTS[alert.kind]
    if alert.kind == "tray_variance" and alert.amount < 0:
        message = N_("the tray is {amount} short")
    elif alert.kind == "drop_variance" and alert.amount < 0:
        message = N_("the drop box was counted {amount} short")
    elif alert.kind == "jackpot_won" and not alert.amount:
        message = N_("won a share of the jackpot. Its amount comes from the floor")
    elif alert.kind == "bets_by_hand" and not alert.bet:
        message = N_("bets entered by hand")
    elif isinstance(alert.cause, causes.Repaired) and not alert.cause.evidence:
        message = N_("the journal was rebuilt, and did not all come back as recorded")
    text = say(message, bet=bet_label(alert.bet or "", rules), amount=money(abs(alert.amount)))
    if detail := alert_detail(alert, lambda: rules):
        text = say("{alert}: {detail}", alert=text, detail=detail)
    return at_seat(alert.seat, text)


def bet_label(bet: str, rules: Rules) -> str:
    """An alert can outlive the game that it was raised in."""
    game = rules.definition
    return label_of(rules, bet) if bet in game.bet_named or bet in game.pay_tables else game_text(bet)


def alert_detail(alert: Alert, rules: Callable[[], Rules]) -> str:
    """`rules` is called only where a bet must be named."""
    if alert.detail and voice().language != ENGLISH:
        alert = with_facts(alert)
    cause = alert.cause
    if alert.detail and not isinstance(cause, causes.WrongPayout | causes.Stoppage):
        return reason_text(alert.detail)
    match cause:
        case None:
            return "" if alert.kind == "chips_added" else " ".join(alert.chips)
        case causes.MovedFrom():
            return say("from seat {seat} {bet}", seat=cause.seat, bet=bet_label(cause.bet, rules()))
        case causes.WrongPayout():
            return verdict_text(cause.verdict)
        case causes.Stoppage():
            return trouble_text(cause.trouble)
        case causes.TrayCounted():
            return say("shift {shift}, counted {amount}", shift=cause.shift, amount=money(cause.counted))
        case causes.OnPaper():
            return say("shift {shift}, entry {number}", shift=cause.shift, number=cause.paper)
        case causes.PlayerCash():
            return player_cash_text(cause)
        case causes.CurrencyWaits():
            return say("{old} until that shift closes, and then {new}", old=cause.old, new=cause.new)
        case causes.ClockStepped():
            return say("by {minutes} min", minutes=cause.minutes)
        case causes.NewKey(table=""):
            message = N_("{old} was lost or does not fit the journal, and {new} signs from here on")
            return say(message, old=cause.old, new=cause.new)
        case causes.NewKey():
            message = N_("table {table} signs with {new}, but the floor had pinned {old}")
            return say(message, table=cause.table, old=cause.old, new=cause.new)
        case causes.IdTaken():
            return say("another table has this table's id, so the floor may set this one's record aside")
        case causes.WentOn():
            return say(
                "the floor has entry {entry}, which this journal lacks. "
                "It was restored, copied or cut, and goes on in epoch {epoch}",
                entry=f"{cause.lacked.epoch}:{cause.lacked.sequence}",
                epoch=cause.epoch,
            )
        case causes.Guessed():
            return guessed_text(cause)
        case causes.Repaired():
            return repaired_text(cause)
        case causes.PinRecovered():
            who = account_name(cause.staff_id, cause.name)
            return say("for {who}, by the computer's user {login}", who=who, login=cause.login)
        case causes.BadgeTouched():
            what = badge_name(cause.badge, cause.staff_id, cause.name)
            return say(
                "{what}, blocked for this reason: {reason}", what=what, reason=reason_text(cause.reason)
            )
        case causes.NoBackup():
            return say("none was made for {hours} h. Tell a technician", hours=number(cause.hours))
        case causes.RoomLeft():
            message = N_("{free} of {total} MB were left. Tell a technician")
            return say(message, free=number(cause.free_mb), total=number(cause.total_mb))
        case causes.BarredPlayer():
            return barred_player_text(cause, seated=alert.seat is not None)
        case causes.PlayEvidence():
            return play_evidence_text(cause)
        case causes.DealEvidence():
            return deal_evidence_text(cause)
        case causes.TwoTables():
            rounds = listing(say("table {table} (round {round})", table=t, round=n) for t, n in cause.rounds)
            first, *more = alert.chips
            message = N_("{chip} and {more} more at {rounds}") if more else N_("{chip} at {rounds}")
            return say(message, chip=first, more=len(more), rounds=rounds)
        case causes.SetAside():
            return say(_MISFITS[cause.why], table=cause.table, entry=f"{cause.epoch}:{cause.sequence}")
        case causes.BadSignature():
            message = N_("a signature of table {table} is false or missing. Run the check under Proof")
            return say(message, table=cause.table)
        case causes.UnreadableMessage():
            return say("a message of table {table} cannot be read", table=cause.table)
        case causes.NewEpoch():
            fields = {"table": cause.table, "epoch": cause.epoch, "cause": epoch_cause_text(cause.cause)}
            news = say("table {table} goes on in epoch {epoch}: {cause}", **fields)
            forgot = N_("It forgot a correction of the jackpot in round {round}: make it again")
            return ". ".join([news, *(say(forgot, round=number) for number in cause.prizes)])
        case causes.InRound():
            return say("table {table} (round {round})", table=cause.table, round=cause.round)
        case causes.UsedMeanwhile():
            return used_meanwhile_text(cause)
        case causes.BarredAtTable():
            return barred_text(cause, alert.chips)
    assert_never(cause)


def epoch_cause_text(cause: causes.EpochCause | None) -> str:
    if isinstance(cause, causes.FloorAhead):
        entry = f"{cause.epoch}:{cause.sequence}"
        return say("the floor has entry {entry}, which this journal lacks", entry=entry)
    if isinstance(cause, causes.Salvaged):
        lacks = (
            N_("Salvaged. Entries missing: {count}")
            if cause.missing
            else N_("Salvaged. Its last entries may be missing")
        )
        return say(lacks, count=cause.missing)
    return say("Restored from a backup") if cause else say("for an unknown cause")
