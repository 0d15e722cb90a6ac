"""Why play stands still, and what ends that."""

from dealer_assist.journal.copies import rescue_of
from dealer_assist.journal.custody import JournalLost
from dealer_assist.journal.database import JournalDamaged, StorageError
from dealer_assist.wording.language import say


def halt_texts(fault: StorageError) -> tuple[str, str]:
    salvage = say("Leave the cards and chips as they lie. Call a technician to salvage the journal.")
    match fault:
        case JournalLost(unsaved=""):
            lost = say(
                "The journal file was deleted or replaced. What could be saved is in {file}.",
                file=rescue_of(fault.path).name,
            )
            return lost, salvage
        case JournalLost():
            lost = say("The journal file was deleted or replaced, and no copy could be saved yet.")
            return lost, say(
                "Do not switch this computer off. Leave the cards and chips, and call a technician."
            )
        case JournalDamaged():
            return say(
                "The journal file is damaged. The table stands at the last step that was saved."
            ), salvage
    return str(fault), say(
        "Leave the cards and chips as they lie. Play goes on by itself once this is mended."
    )
