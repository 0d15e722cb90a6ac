"""Why a request changes nothing, as a code with its facts. `wording.refusals` has the sentence of each."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict, Unpack

from dealer_assist.games import Rules
from dealer_assist.table.format.people import Approver, Role
from dealer_assist.table.format.terms import Terms

Why = Literal[
    # Who asks
    "auditor", "role_only", "not_the_dealer", "needs_signature", "own_act", "signer_too_low", "signer_deals",
    "dealt_the_round", "dealt_the_shift",
    "wrong_pin", "locked_out", "not_signed_in", "accounts_for_managers", "chips_for_supervisors",
    # Badges
    "pin_needed", "touch_again", "badge_unread", "badge_unknown", "badge_blocked", "badges_for_supervisors",
    "no_badge_reader", "badge_reader_down", "badge_reader_busy", "no_badge_came", "badge_is_an_id",
    # When
    "moved_on", "wrong_step", "unknown_command",
    "id_reused", "deck_in_round", "opening_in_round", "closing_in_round", "rules_in_round",
    "day_in_round",
    # Requests and alerts
    "already_asked", "too_many_asks", "ask_not_open", "not_your_ask", "terms_changed",
    "read_back", "count_again", "alert_not_open", "round_not_ended",
    # Bets
    "rules_not_approved", "deck_left_play", "card_device_down", "no_bet_entered", "readers_count_bets",
    "nothing_to_repeat", "bets_already_by_hand", "no_bet_to_accept", "bet_not_open", "change_alters_amount",
    "no_dealer_bets", "dealer_bet_too_large",
    # Cards
    "card_not_asked", "card_on_table", "card_stands", "cards_already_by_hand", "no_turned_card",
    "no_card_face_down", "seat_has_no_cards",
    # The round's end
    "cannot_resume", "no_tap_to_undo", "no_round_in_play", "nothing_to_confirm", "not_paid_right",
    "nothing_held", "confirm_the_rest", "still_checking", "seen_unpaid", "nothing_to_sign", "stop_stands",
    # The meter
    "jackpot_waits", "enter_all_cards", "count_the_deck", "no_such_meter", "meter_unchanged",
    "below_the_seed", "reserve_too_small",
    # Corrections
    "no_card_to_correct", "card_not_turned", "no_card_changed", "card_twice", "no_bet_to_correct",
    "no_bet_changed", "table_not_open", "nothing_owed", "never_settled",
    "nothing_changed", "duplicate_card", "cards_unknown", "no_such_card", "which_seat",
    "no_such_bet", "ante_needed", "seats_are_fixed", "seat_is_settled", "last_seat",
    # Sittings
    "nobody_is_rated", "nobody_seated", "already_seated", "seat_is_taken", "too_far_back", "no_round_to_give",
    # The tray and the set-up
    "already_open", "tray_not_counted", "no_chip_counted", "no_such_chip", "credit_exceeds_tray",
    "no_such_paper", "already_reversed", "shift_not_closed", "day_is_right", "currency_waits",
    "limits_out_of_order", "limits_not_allowed", "opening_too_small", "fill_unlike_opening", "unpayable",
    "rules_not_offered", "no_approval_needed",
    # The console and the floor
    "console_not_for_dealers", "read_only", "other_table", "check_running", "only_at_table", "table_silent",
    "no_account_at_table", "relayed", "outcome_unknown", "order_expired",
    # The practice window
    "not_practice_token", "no_more_bets", "bet_closed", "stack_too_tall", "seat_in_round", "no_such_fault",
    "not_possible_now",
]  # fmt: skip


class Facts(TypedDict, total=False):
    seat: int
    seats: Sequence[int]
    round: int
    count: int
    amount: int
    amounts: Sequence[int]  # Any of which would do.
    card: str
    role: Role
    name: str  # Of a person, a game or a table.
    staff_id: str
    text: str  # As a table of an earlier release worded it.


class Refusal(Exception):
    code = "refused"  # The API's class of refusals.

    def __init__(self, why: Why, **facts: Unpack[Facts]) -> None:
        super().__init__(why, facts)
        self.why = why
        self.facts = facts


class Stale(Refusal):
    code = "stale"


class OutcomeUnknown(Refusal):
    code = "unknown"


class Forbidden(Refusal):
    code = "forbidden"


class SignedOut(Refusal):
    code = "signed_out"


class StillChecking(Refusal):
    """The confirm came before the readers had seen the seat. The same confirm gets a verdict in a moment."""

    code = "checking"


class Shown(NamedTuple):
    """Terms, with the rules that name their bets and cards."""

    terms: Terms
    rules: Rules


class ReadBack(Refusal):
    """The same command counts once it names these terms as seen."""

    code = "read_back"

    def __init__(self, why: Why, shown: Shown) -> None:
        super().__init__(why)
        self.shown = shown


class NeedsApproval(Refusal):
    code = "needs_approval"
    shown: Shown | None = None

    def __init__(self, approver: Approver, why: Why, **facts: Unpack[Facts]) -> None:
        super().__init__(why, **facts)
        self.approver = approver


def require(condition: object, otherwise: Why, **facts: Unpack[Facts]) -> None:
    if not condition:
        raise Refusal(otherwise, **facts)
