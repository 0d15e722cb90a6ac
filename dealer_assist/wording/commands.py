"""Each command as the dealer is offered it, and the title of a request for it."""

from collections.abc import Mapping
from typing import NamedTuple

from dealer_assist.table import commands as c
from dealer_assist.wording.language import N_


class CommandWords(NamedTuple):
    label: str
    request: str = ""  # Its title where it waits for a signature.
    explanation: str = ""
    reasons: tuple[str, ...] = ()  # The usual ones, for a command that needs a reason.


_COUNT_TOGETHER = N_("Count the tray with the supervisor.")
WORDS: Mapping[type[c.Command], CommandWords] = {
    c.Tap: CommandWords(N_("No more bets")),
    c.EnterBets: CommandWords(N_("Enter bets")),
    c.RepeatBets: CommandWords(N_("Repeat last bets")),
    c.BetsByHand: CommandWords(N_("Enter bets by hand"), N_("Bets by hand")),
    c.AcceptBet: CommandWords(
        N_("Let {bet} {amount} stand"),
        N_("Accept bet"),
        N_("Seat {seat}'s {bet} plays for {amount} at the usual odds."),
        (N_("Accepted by the pit"), N_("Noticed too late")),
    ),
    c.CardsByHand: CommandWords(
        N_("Cards by hand"),
        N_("Cards by hand"),
        N_("For the rest of this round, enter each card when it is turned."),
    ),
    c.EraseCard: CommandWords(
        N_("Change a card"), explanation=N_("Choose the card to take back, then tap the right one.")
    ),
    c.AnswerDoubt: CommandWords(N_("Fewer are out")),
    c.CountStub: CommandWords(N_("Enter the count")),
    c.SignPayout: CommandWords(
        N_("Signature for seat {seat}"), N_("Large payout"), N_("Pay only once this is signed.")
    ),
    c.Confirm: CommandWords(N_("Confirm"), N_("Large payout")),
    c.OverridePayout: CommandWords(
        N_("Override seat {seat}"),
        N_("Override payout"),
        N_("The round goes on although the readers see a wrong payout."),
        (N_("The payout is right: a reader is wrong"), N_("The player has left")),
    ),
    c.CardsDiffer: CommandWords(N_("Cards differ")),
    c.CallMisdeal: CommandWords(N_("Misdeal")),
    c.TakeBackStop: CommandWords(N_("A slip: go on")),
    c.ExposeCard: CommandWords(
        N_("A card was exposed"),
        explanation=N_("A player's card plays on. A house card voids the round."),
        reasons=(N_("Flipped in the deal"), N_("Turned too early")),
    ),
    c.Resume: CommandWords(
        N_("Go on as read"),
        N_("Resume"),
        N_("Nothing was wrong. The round goes on from where it stopped."),
        (
            N_("Checked: the screen is right"),
            N_("Counted again: the deck is whole"),
            N_("Nobody saw the card"),
        ),
    ),
    c.ReopenStep: CommandWords(
        N_("Tapped too early"),
        N_("Reopen step"),
        N_("Opens the last step again. Players may have seen the next cards on this screen."),
        (N_("A player had not decided"),),
    ),
    c.VoidRound: CommandWords(
        N_("Void the round"),
        N_("Void round"),
        N_("Every bet is returned."),
        (N_("Misdeal"), N_("Bad deck"), N_("Device failure")),
    ),
    c.CallSupervisor: CommandWords(
        N_("Call the supervisor"),
        reasons=(N_("Dispute"), N_("Ruling needed"), N_("Fill needed"), N_("Relief")),
    ),
    c.ChangeDeck: CommandWords(
        N_("Change the deck"), reasons=(N_("Routine change"), N_("Damaged card"), N_("Wrong count"))
    ),
    c.CorrectCards: CommandWords(
        N_("Correct cards"),
        N_("Correct cards"),
        N_("Enter the cards as they lie. The round is settled on them."),
        (N_("Misread card"), N_("Hands dealt to the wrong seats"), N_("Board spread the other way")),
    ),
    c.CorrectBets: CommandWords(
        N_("Correct a locked bet"),
        N_("Correct bets"),
        N_("Seat {seat} is settled on these amounts. A late bet is otherwise returned."),
        (N_("Misread bet"), N_("Dead tag"), N_("Late bet stands"), N_("The tap came too early")),
    ),
    c.CorrectRound: CommandWords(
        N_("Correct cards"),
        N_("Correct round"),
        N_("Round {round} is settled again, and the difference is shown."),
        (N_("Misread, found in review"), N_("Player's dispute upheld")),
    ),
    c.MarkPaid: CommandWords(N_("Differences paid"), N_("Pay an owed win")),
    c.WriteOff: CommandWords(
        N_("Write off"),
        N_("Write off"),
        N_("No chips move, and nothing is owed any more."),
        (N_("The player has left"), N_("Waived by the house")),
    ),
    c.DeferWins: CommandWords(
        N_("Record as owed"),
        N_("Record as owed"),
        N_("Take the losing bets, return the others, and pay nothing. The win stays owed."),
        reasons=(N_("Nobody here may sign"),),
    ),
    c.BetForDealer: CommandWords(
        N_("Bet for the dealer"), explanation=N_("It lies beside the player's bet, off the spot.")
    ),
    c.OpenTable: CommandWords(N_("Open the table"), N_("Open table"), _COUNT_TOGETHER),
    c.BuyIn: CommandWords(N_("Buy-in"), N_("Buy-in"), N_("Cash for the drop box, chips from the tray.")),
    c.Fill: CommandWords(N_("Fill"), N_("Fill"), N_("Chips from the cage into the tray.")),
    c.Credit: CommandWords(N_("Credit"), N_("Credit"), N_("Chips from the tray to the cage.")),
    c.ReversePaper: CommandWords(
        N_("Reverse"),
        N_("Reverse"),
        reasons=(N_("Mistyped"), N_("Entered twice"), N_("It never took place")),
    ),
    c.CloseTable: CommandWords(N_("Close the table"), N_("Close table"), _COUNT_TOGETHER),
    c.SeatPlayer: CommandWords(N_("Rate a player")),
    c.MoveSitting: CommandWords(N_("Move the player")),
    c.PauseSitting: CommandWords(N_("Pause the rating")),
    c.CloseSitting: CommandWords(N_("The player has left")),
    c.GiveRounds: CommandWords(
        N_("Give earlier rounds"), N_("Give earlier rounds"), N_("Those that were played at this seat.")
    ),
    c.TakeTable: CommandWords(N_("Take the table"), N_("Take over the round")),
    c.FollowClock: CommandWords(
        N_("Put the gaming day right"), N_("Put the gaming day right"), N_("Only if the clock is right now.")
    ),
    c.WithdrawAsk: CommandWords(N_("Withdraw")),
    c.ChangeLimits: CommandWords(N_("Change the limits"), N_("Change limits")),
    c.ChangeGame: CommandWords(N_("Change the game"), N_("Change game")),
    c.ApproveRules: CommandWords(
        N_("Approve these rules"),
        N_("Approve rules"),
        N_("Under these rules the house may lose in the long run."),
        (N_("Promotion"),),
    ),
    c.AdjustMeter: CommandWords(
        N_("Adjust the meter"),
        N_("Adjust the meter"),
        reasons=(N_("Carried over from another meter"), N_("Recovery after a malfunction")),
    ),
    c.Acknowledge: CommandWords(N_("Acknowledge"), N_("Acknowledge")),
}
