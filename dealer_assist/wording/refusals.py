"""Each refusal in the dealer's words."""

from dealer_assist.table.refusals import Refusal, Why
from dealer_assist.wording.cards import card_code
from dealer_assist.wording.formats import listing, money, seats_name
from dealer_assist.wording.games import game_text
from dealer_assist.wording.language import N_, say

_ROLES: dict[str, str] = {
    "dealer": N_("dealer"),
    "supervisor": N_("supervisor"),
    "manager": N_("manager"),
    "auditor": N_("auditor"),
}
REFUSALS: dict[Why, str] = {
    "auditor": N_("Auditors can only read."),
    "role_only": N_("Only a {role} can do that."),
    "not_the_dealer": N_("Only the dealer at this table can do that."),
    "needs_signature": N_("A {role} must approve this."),
    "own_act": N_("Nobody approves their own act."),
    "signer_too_low": N_("{name} is not a {role}."),
    "signer_deals": N_("Whoever deals cannot approve at this table."),
    "dealt_the_round": N_("{name} dealt that round or booked that entry, so someone else must oversee it."),
    "dealt_the_shift": N_("{name} dealt in that shift, so someone else must count its drop."),
    "wrong_pin": N_("Wrong id or PIN."),
    "locked_out": N_("Too many wrong PINs here. Try again in {count} min."),
    "not_signed_in": N_("Sign in first."),
    "accounts_for_managers": N_("Only a manager keeps the accounts."),
    "chips_for_supervisors": N_("Only a supervisor keeps the chip registry."),
    "pin_needed": N_("This needs the PIN too."),
    "touch_again": N_("Touch the badge again."),
    "badge_unread": N_("The badge could not be read. Touch it again."),
    "badge_unknown": N_("That is no valid staff badge."),
    "badge_blocked": N_("That badge is blocked."),
    "badges_for_supervisors": N_("Only a supervisor blocks a badge."),
    "no_badge_reader": N_("Table {name} has no badge reader."),
    "badge_reader_down": N_("The badge reader is out of order."),
    "badge_reader_busy": N_("The badge reader is in use for something else."),
    "no_badge_came": N_("No badge touched the reader of table {name}."),
    "badge_is_an_id": N_("This number is no secret: it is a staff id, a player's or a chip's. Use another."),
    "moved_on": N_("The table has moved on. Look again."),
    "wrong_step": N_("That is not possible at this step."),
    "unknown_command": N_("This table does not know that command."),
    "id_reused": N_("That id was given to another command. Nothing was done."),
    "deck_in_round": N_("The deck changes only between rounds."),
    "opening_in_round": N_("The table opens only between rounds."),
    "closing_in_round": N_("The table closes only between rounds."),
    "rules_in_round": N_("Rules and limits change only between rounds."),
    "day_in_round": N_("The gaming day changes only between rounds."),
    "already_asked": N_("The same request already waits for the pit."),
    "too_many_asks": N_("Too many requests wait for the pit already."),
    "ask_not_open": N_("That request is no longer open."),
    "not_your_ask": N_("Only {name} can withdraw that request."),
    "terms_changed": N_("What you would sign has changed. Read it again."),
    "read_back": N_("That is an unusual amount. Is it right?"),
    "count_again": N_("The count differs from the record. Count the tray again."),
    "alert_not_open": N_("That alert is not open."),
    "round_not_ended": N_("Round {round} has not ended."),
    "rules_not_approved": N_("These rules may give the player an edge. A manager must approve them."),
    "deck_left_play": N_("This deck has left play. Change the deck."),
    "card_device_down": N_("The card device is not ready."),
    "no_bet_entered": N_("Enter at least one bet."),
    "readers_count_bets": N_("The readers count the bets at this table."),
    "nothing_to_repeat": N_("There are no earlier bets to repeat."),
    "bets_already_by_hand": N_("Bets are entered by hand already."),
    "no_bet_to_accept": N_("There is no bet to accept."),
    "bet_not_open": N_("Seat {seat} has no such bet open."),
    "change_alters_amount": N_("A change of chips must keep the locked amount."),
    "no_dealer_bets": N_("This table takes no bets for the dealer."),
    "dealer_bet_too_large": N_("A bet for the dealer is at most {amount}."),
    "card_not_asked": N_("That card is not asked for now."),
    "card_on_table": N_("That card is on the table already."),
    "card_stands": N_("That card can now be changed only by a correction."),
    "cards_already_by_hand": N_("Cards are entered by hand already."),
    "no_turned_card": N_("No turned card is in play."),
    "no_card_face_down": N_("No card is face down now."),
    "seat_has_no_cards": N_("Seat {seat} has no cards."),
    "cannot_resume": N_("This round cannot simply go on."),
    "no_tap_to_undo": N_("There is no tap to take back."),
    "no_round_in_play": N_("No round is in play."),
    "nothing_to_confirm": N_("Seat {seat} has nothing to confirm."),
    "not_paid_right": N_("Seat {seat} is not paid right yet."),
    "nothing_held": N_("Seat {seat} holds nothing up."),
    "confirm_the_rest": N_("Only a win that needs a signature can wait. Confirm the other seats first."),
    "still_checking": N_("The readers are still checking {seats}. Confirm again."),
    "seen_unpaid": N_("The readers do not see every seat settled."),
    "nothing_to_sign": N_("Seat {seat}'s payout needs no signature."),
    "stop_stands": N_("Only a supervisor can lift this stop."),
    "jackpot_waits": N_("A jackpot cannot be put off. Leave the cards out until a manager has signed."),
    "enter_all_cards": N_("Seat {seat} has a jackpot. Enter every seat's cards first."),
    "count_the_deck": N_("Seat {seat} has a jackpot. Count the deck first."),
    "no_such_meter": N_("No such meter is kept here. The floor keeps a shared one."),
    "meter_unchanged": N_("Give an amount for the meter or for its reserve."),
    "below_the_seed": N_("The meter cannot stand below its seed, {amount}."),
    "reserve_too_small": N_("The reserve holds only {amount}."),
    "no_card_to_correct": N_("No card can be corrected now."),
    "card_not_turned": N_("Only turned cards can be corrected."),
    "no_card_changed": N_("No card was changed."),
    "card_twice": N_("One card would be on the table twice."),
    "no_bet_to_correct": N_("No bet can be corrected now."),
    "no_bet_changed": N_("No bet was changed."),
    "table_not_open": N_("Open the table first."),
    "nothing_owed": N_("Nothing is owed."),
    "never_settled": N_("Round {round} was never settled."),
    "nothing_changed": N_("Nothing was changed."),
    "duplicate_card": N_("That round is not possible: duplicate card {card}."),
    "cards_unknown": N_("That round is not possible: seat {seat} needs its cards."),
    "no_such_card": N_("That round had no such card."),
    "which_seat": N_("Name the seat whose bets change."),
    "no_such_bet": N_("{name} has no such bet."),
    "ante_needed": N_("A seat with cards needs an Ante."),
    "seats_are_fixed": N_("The cards that were read would go to other seats. Change to cards by hand first."),
    "seat_is_settled": N_("Seat {seat} is settled. Finish the round, and then correct it."),
    "last_seat": N_("A round needs at least one seat."),
    "nobody_is_rated": N_("No player is rated at this table."),
    "nobody_seated": N_("No player is rated at seat {seat}."),
    "already_seated": N_("That player is already rated at seat {seat}."),
    "seat_is_taken": N_("Another player is rated at seat {seat}."),
    "too_far_back": N_("Only the last {count} rounds can be given."),
    "no_round_to_give": N_(
        "Seat {seat} has played no round since then, in this shift, that the player lacks."
    ),
    "already_open": N_("The table is open already."),
    "tray_not_counted": N_("The tray has not been counted: open the table first."),
    "no_chip_counted": N_("Count at least one chip."),
    "no_such_chip": N_("This table has no {amount} chip."),
    "credit_exceeds_tray": N_("The tray does not hold {amount}."),
    "no_such_paper": N_("This shift has no entry {count}."),
    "already_reversed": N_("That entry is reversed already."),
    "shift_not_closed": N_("Shift {count} has not been closed."),
    "day_is_right": N_("The gaming day is the clock's already."),
    "currency_waits": N_("The other games are in the new currency. Close the table first."),
    "limits_out_of_order": N_("A minimum is above its maximum."),
    "limits_not_allowed": N_("With that minimum, the Ante's maximum must be {amounts}."),
    "opening_too_small": N_("The tray must open with at least {amount}."),
    "fill_unlike_opening": N_("A fill must equal the opening count, {amount}."),
    "unpayable": N_("{amount} cannot be paid in {name}, which has no decimals."),
    "rules_not_offered": N_("This table does not offer those rules."),
    "no_approval_needed": N_("These rules need no approval."),
    "console_not_for_dealers": N_("The pit console is for supervisors, managers and auditors."),
    "read_only": N_("This console only reads its journal."),
    "other_table": N_("That table is not served here."),
    "check_running": N_("A check is running already."),
    "only_at_table": N_("That is done at the table."),
    "table_silent": N_("Table {name} does not answer, so nothing was done. Try again later, or do it there."),
    "no_account_at_table": N_("Table {name} has no active account {staff_id}."),
    "relayed": N_("{text}"),
    "outcome_unknown": N_(
        "Table {name} has not answered, and may or may not have done it. Live will say how it ended."
    ),
    "order_expired": N_("Table {name} did not do it in time, so it has expired. Do it again if need be."),
    "not_practice_token": N_("This is not the practice window's token."),
    "no_more_bets": N_("No more bets."),
    "bet_closed": N_("That bet is closed."),
    "stack_too_tall": N_("A stack holds at most {count} chips."),
    "seat_in_round": N_("Seats change only between rounds."),
    "no_such_fault": N_("This table has no such fault."),
    "not_possible_now": N_("That is not possible now."),
}


def role_name(role: str) -> str:
    """One that was planted in a journal stays as it is."""
    return say(_ROLES[role]) if role in _ROLES else role


def refusal_text(refusal: Refusal) -> str:
    facts, fields = refusal.facts, dict(refusal.facts)
    if "amount" in facts:
        fields["amount"] = money(facts["amount"])
    if "amounts" in facts:
        fields["amounts"] = listing(map(money, facts["amounts"]), "or")
    if "seats" in facts:
        fields["seats"] = seats_name(facts["seats"])
    if "card" in facts:
        fields["card"] = card_code(facts["card"])
    if facts.get("name") and refusal.why == "no_such_bet":
        fields["name"] = game_text(facts["name"])
    if "role" in facts:
        fields["role"] = role_name(facts["role"])
    return say(REFUSALS[refusal.why], **fields)
