"""What the console told a table to do, for when it must say later how that ended."""

from dealer_assist.table import commands as c
from dealer_assist.wording.commands import WORDS
from dealer_assist.wording.formats import money
from dealer_assist.wording.language import say


def order_title(command: c.Command, subject: str) -> str:
    """`subject` is the request or alert that it is about."""
    match command:
        case c.AnswerAsk(approve=True):
            return say("Approve “{request}”", request=subject)
        case c.AnswerAsk():
            return say("Refuse “{request}”", request=subject)
        case c.WithdrawAsk():
            return say("Withdraw “{request}”", request=subject)
        case c.Acknowledge(others=()):
            return say("Acknowledge “{alert}”", alert=subject)
        case c.Acknowledge():
            return say("Acknowledge {count} alerts", count=1 + len(command.others))
        case c.AddNote():
            return say("Note on round {round}: {text}", round=command.round, text=command.text)
        case c.MarkReviewed():
            return say("Mark round {round} as reviewed", round=command.round)
        case c.CorrectRound():
            return say("Ask to correct round {round}", round=command.round)
        case c.WriteOff():
            return say("Ask to write off round {round}, seat {seat}", round=command.round, seat=command.seat)
        case c.CountDrop():
            return say("Drop of shift {shift}: {amount}", shift=command.shift, amount=money(command.amount))
    return say(WORDS[type(command)].label)
