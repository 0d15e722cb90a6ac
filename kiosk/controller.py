"""What the dealer is in the middle of, and what each intent does to that. The table's rules are not here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar
from uuid import UUID, uuid4, uuid5

from PySide6.QtCore import QObject, QTimer, Signal

from dealer_assist.api import Action, CardRequest, Item, Line, PastRound, Refused, Role, TableView
from dealer_assist.wording.formats import has_decimals
from dealer_assist.wording.language import say
from kiosk.art.manner import Manner
from kiosk.badge_watch import BadgeWatch
from kiosk.client import Client
from kiosk.form import ID, PLAYER, SECRET, TOUCH, Form
from kiosk.intents import TABLE, Choose, Do, Order, Page, PickCard, PickRank, Speak

_MESSAGE_MS = 8000
_Fetched = TypeVar("_Fetched")


@dataclass
class Flow:
    """An action on its way: first its inputs, then perhaps a read-back, then its approval."""

    action: Action
    answers: Form
    seat: int | None
    others: tuple[Action, ...]
    then: int | None = None
    approver: Role | None = None
    signature: Form | None = None
    doubt: Refused | None = None  # A read-back that waits for its answer.
    terms: tuple[Line, ...] = ()  # As the table last gave them.
    seen: str = ""
    pages_turned: int = 0  # Of terms that are too long for one.
    nonce: UUID = field(default_factory=uuid4)

    @property
    def form(self) -> Form:
        return self.signature or self.answers


class Controller(QObject):
    changed = Signal()
    answered = Signal()

    def __init__(self, client: Client) -> None:
        super().__init__(client)
        self.client = client
        self._view: TableView | None = None  # The last one seen, to tell what has changed.
        self._message_timer = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._message_timer.timeout.connect(self._clear_message)
        self._badge = BadgeWatch(client)
        self.reset()
        client.changed.connect(self._follow)
        self._badge.heard.connect(self._on_badge)
        self.changed.connect(self._watch_for_a_badge)
        self._watch_for_a_badge()

    def reset(self) -> None:
        self.page = TABLE
        self.flow: Flow | None = None
        self.sign_in = Form((ID, SECRET))
        self.player = Form((PLAYER,))
        self.past: list[PastRound] | None = None  # None until fetched.
        self.papers: list[Item] | None = None
        self.chosen_seat: int | None = None  # None follows the table's own order.
        self.rank: str | None = None  # The first of a card's two keys.
        self._picked: list[str] = []  # Cards that were tapped while an answer was awaited.
        self.message = ""
        self.waiting = False  # For an answer. No other command is sent meanwhile.

    @property
    def manner(self) -> Manner:
        view = self.client.view if self.client.signed_in else None
        return Manner(view.voice, view.game.chips) if view else Manner(self.client.table_voice)

    @property
    def form(self) -> Form | None:
        if not self.client.signed_in:
            return self.sign_in
        if not self.client.view:
            return None
        return self.flow.form if self.flow else self.player if self.page.name == "players" else None

    @property
    def card_request(self) -> CardRequest | None:
        if (view := self.client.view) is None:
            return None
        places = (
            {card.place for card in view.felt.seats[self.chosen_seat - 1].cards} if self.chosen_seat else ()
        )
        return next((each for each in view.seat_requests if each.place in places), view.card_request)

    def handle(self, intent: object) -> None:
        if isinstance(intent, PickCard) and not self.flow:
            self.rank = None  # Unnoticed: the answer composes the screen.
        with self._noticing():
            self.message, self.rank = "", None
            self._act_on(intent)

    @contextmanager
    def _noticing(self) -> Iterator[None]:
        """Most taps only send a command, and composing the same screen again would hold it up."""
        before = self.page, self.flow, self.chosen_seat, self.rank, self.message
        yield
        if self.form or before != (self.page, self.flow, self.chosen_seat, self.rank, self.message):
            self.changed.emit()

    def _act_on(self, intent: object) -> None:
        match intent:
            case Do(action, seat, others, then, first):
                decimals = not self.client.view or has_decimals(self.client.view.game.currency)
                self._begin(Flow(action, Form(action.inputs, first, decimals), seat, others, then))
            case Page():
                self._turn_to(intent)
            case Choose(seat):
                self.chosen_seat = seat
            case PickRank(rank):
                self.rank = rank
            case PickCard(card) if not self.flow:
                self._picked.append(card)
                self._send_picked()
            case Order.SUBMIT | Order.ASK_PIT:
                self._submit(ask_pit=intent is Order.ASK_PIT)
            case Order.READ_ON if self.flow:
                self.flow.pages_turned += 1
            case Order.CANCEL:
                self._step_back()
            case Speak(language):
                self.client.choose_language(language, self._on_language)
            case Order.SIGN_OUT:
                self.client.sign_out()
            case _ if self.form and not (self.flow and self.flow.doubt):
                self.form.edit(intent)

    def _turn_to(self, page: Page) -> None:
        if page.name == "recall" and self.page.name not in ("recall", "corrections"):
            self.past = None
            self.client.recent(self._on_past)
        if page.name == "tray" and self.page.name != "tray":
            self.papers = None
            self.client.papers(self._on_papers)
        if page.name == "players" and self.page.name != "players":
            self.player = Form((PLAYER,))
        if "recall" in (page.name, self.page.name):
            self.chosen_seat = None
        self.page = page

    def _on_language(self, refused: Refused | None) -> None:
        with self._noticing():
            self._tell(refused)

    def _on_papers(self, answer: list[Item] | Refused) -> None:
        self.papers = self._fetched(answer)
        self.changed.emit()

    def _on_past(self, answer: list[PastRound] | Refused) -> None:
        self.past = self._fetched(answer)
        self.changed.emit()

    def _fetched(self, answer: _Fetched | Refused) -> _Fetched | None:
        if not isinstance(answer, Refused):
            return answer
        self.page = TABLE
        self._tell(answer)
        return None

    def _begin(self, flow: Flow) -> None:
        self.flow = flow if flow.action.inputs else None
        if not flow.action.inputs:
            self._proceed(flow)

    def _send_picked(self) -> None:
        """A card that was dropped would put each later one in the wrong place."""
        if self.waiting:
            return
        request = self.card_request
        # A bounce would be refused, and the cards after it lost.
        self._picked = [card for card in self._picked if request and card not in request.taken]
        if request and self._picked and not self.message:
            command = request.command | {"card": self._picked.pop(0)}
            self._begin(Flow(Action(id="card", label=request.label, command=command), Form(()), None, ()))
        else:
            self._picked.clear()

    def _submit(self, ask_pit: bool) -> None:
        if self.client.signed_in and self.flow:
            self._proceed(self.flow, ask_pit)
        elif not self.client.signed_in and not self.waiting:
            (id, secret), done = self.sign_in.credentials(), self._await(self._on_sign_in)
            if self.sign_in.holder:
                self.client.sign_in_by_badge(self._badge.wait, secret, done)
            else:
                self.client.sign_in(id, secret, done)

    def _watch_for_a_badge(self) -> None:
        flow = self.flow
        if not self.client.signed_in:
            self._badge.follow(self.sign_in)
        elif flow and flow.signature and self.client.view:
            self._badge.follow(flow.signature, (flow.answers.fill(flow.action.command), flow.seen))
        else:
            self._badge.follow(None)

    def _on_badge(self) -> None:
        news, flow = self._badge.news, self.flow
        if (form := self.form) is None:
            return
        form.take_badge(news.name)
        form.reader = {"no_reader": "", "unavailable": news.message}.get(news.state, TOUCH)
        if news.state in ("touched", "refused"):
            self._say(news.message)
        if not (news.needs_pin or self.waiting):
            if flow:
                self._proceed(flow, badge_alone=True)
            else:
                self.client.sign_in_by_badge(self._badge.wait, None, self._await(self._on_sign_in))
        self.changed.emit()

    def _proceed(self, flow: Flow, ask_pit: bool = False, badge_alone: bool = False) -> None:
        """Unsigned at first: the table answers with who must sign, and for what."""
        if not self.waiting:
            form = None if ask_pit else flow.signature
            approver = form.credentials() if form and not badge_alone else None
            badge = (self._badge.wait, approver[1] if approver else None) if form and form.holder else None
            command = flow.answers.fill(flow.action.command)
            # Sent again after a lost answer, the same form is the same command, and acts once.
            id = uuid5(flow.nonce, repr(command)).hex
            done = self._await(partial(self._on_answer, flow, self.chosen_seat))
            self.client.send(
                command,
                done,
                id=id,
                approver=None if badge else approver,
                badge=badge,
                ask_pit=ask_pit,
                seen=flow.seen,
            )

    def _ask_signature(self, flow: Flow, role: Role) -> None:
        flow.approver, flow.signature = role, flow.signature or Form((ID, SECRET))
        self.flow = flow

    def _step_back(self) -> None:
        flow = self.flow
        if flow and (flow.signature or flow.doubt) and flow.action.inputs:
            # A recount starts from nothing, or it would not be one.
            recount = flow.doubt and flow.doubt.why == "count_again"
            answers = flow.answers.uncounted() if recount else flow.answers
            self.flow = replace(flow, answers=answers, signature=None, doubt=None, terms=(), seen="")
        else:
            self.flow = None

    def _await(self, then: Callable[[Refused | None], None]) -> Callable[[Refused | None], None]:
        def done(refused: Refused | None) -> None:
            self.waiting = False
            with self._noticing():
                then(refused)
                self._send_picked()
            self.answered.emit()

        self.waiting = True
        return done

    def _on_sign_in(self, refused: Refused | None) -> None:
        if not refused:
            self.reset()
        self._tell(refused)

    def _on_answer(self, flow: Flow, chosen: int | None, refused: Refused | None) -> None:
        if refused is None:
            if self.chosen_seat == chosen and not self._stays_at_seat(flow):
                self.chosen_seat = flow.then
            if self.flow is flow or self.flow is None:
                self.flow = None
                stay = self.page.name == "alerts" and self.client.view and self.client.view.alerts
                self.page = self.page if stay else TABLE
        elif refused.code == "signed_out":
            self.client.reconnect()
        elif self.flow is not flow and flow.action.inputs:
            pass  # Its form was left meanwhile.
        elif refused.code == "read_back":
            flow.terms, flow.seen, flow.doubt, flow.signature = refused.terms, refused.seen, refused, None
            self.flow, refused = flow, None
        elif refused.code == "needs_approval" and refused.approver:
            flow.terms, flow.seen, flow.doubt = refused.terms, refused.seen, None
            role, refused = refused.approver, refused if flow.signature else None
            self._ask_signature(flow, role)
        self._tell(refused)

    def _stays_at_seat(self, flow: Flow) -> bool:
        """Until the chosen seat's cards are in. After an undo, the table asks for that card itself."""
        view = self.client.view
        elsewhere = view is not None and self.card_request != view.card_request
        return elsewhere and flow.action.command["type"] != "erase_card"

    def _tell(self, refused: Refused | None) -> None:
        """The service words its own refusals, but not its silence."""
        if refused and refused.code == "no_answer":
            with self.manner.kept():
                self._say(say(refused.message))
        else:
            self._say(refused.message if refused else "")

    def _say(self, message: str) -> None:
        self.message = message
        if message:
            self._message_timer.start()

    def _clear_message(self) -> None:
        with self._noticing():
            self.message = ""

    def _follow(self) -> None:
        view, before = self.client.view, self._view
        if not self.client.signed_in and before:
            self._view = None
            self.reset()
        elif view:
            self._view = view
            if before and (before.round, before.phase) != (view.round, view.phase):
                self.chosen_seat = None
            if before and (before.round, before.step) != (view.round, view.step) and self.page.name == "seat":
                self.page = TABLE
            # While cards are asked for, a rank may have been typed ahead of the last card's answer.
            if before and before.card_request and not view.card_request:
                self.rank = None
            if self.flow:
                self._keep_if_offered(self.flow, view)
        self.changed.emit()

    def _keep_if_offered(self, flow: Flow, view: TableView) -> None:
        offered = (action for action in self._actions(view) if action and action.id == flow.action.id)
        if action := next(offered, None):
            flow.action = action
            flow.answers.follow(action.inputs)
        else:
            self.flow = None
            if not self.waiting:
                with self.manner.kept():
                    self._say(
                        say(
                            "The table has moved on, so this was not done: {action}", action=flow.action.label
                        )
                    )

    def _actions(self, view: TableView) -> Iterator[Action | None]:
        yield from (view.first, view.primary, view.acknowledge_all)
        yield from view.secondary
        yield from (alert.acknowledge for alert in view.alerts)
        items = (*view.debts, *(self.papers or ()))
        yield from (action for item in items for action in item.actions)
        yield from (action for ask in view.asks for action in ask.actions)
        yield from (action for menu in view.menus for action in menu.actions)
        yield from (
            action for seat in view.felt.seats for action in (seat.confirm, *seat.actions, *seat.buttons)
        )
        yield view.seating.by_form if view.seating else None
        yield from (action for seat in view.felt.seats if seat.sitting for action in seat.sitting.actions)
        for past in self.past or ():
            yield from past.actions
            yield from (action for seat in past.felt.seats for action in seat.actions)
