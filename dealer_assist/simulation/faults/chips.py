"""What people get wrong with chips, or do on purpose: bad bets, cheats and wrong payouts."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dealer_assist.games.game import Game
from dealer_assist.games.layout import SEATS
from dealer_assist.simulation.faults import Fault, Scene, Undo, passes
from dealer_assist.simulation.taps import open_spots
from dealer_assist.wording.language import N_
from drivers.emulation.felt import Bleed, Fading, Faint, Spot, Weakness

_FOREIGN_CHIP = "E0FFFFFFFFFFFFFF"
_BLEEDS = (0.3, 0.5, 0.7, 0.9, 1.0)


def _chip(scene: Scene) -> int:
    """The value that a slip or a cheat is about."""
    return scene.table.settings.limits.ante.min


def _add(scene: Scene, spot: Spot, amount: int) -> Undo:
    before = set(scene.table.felt.chips_on(spot))
    scene.hands.bet(spot, amount)
    return partial(scene.hands.pick_up, spot, set(scene.table.felt.chips_on(spot)) - before)


def _lift(scene: Scene, spot: Spot, to: Spot | None = None) -> Undo | None:
    felt = scene.table.felt
    top = felt.take(spot, felt.chips_on(spot)[-1:])
    if to:
        felt.put(to, top)

    def put_back() -> None:
        felt.put(spot, felt.take(to, top) if to else top)

    return put_back if top else None


def _all_of(*undos: Undo | None) -> Undo:
    return lambda: [undo() for undo in undos if undo]


def _on_ante(change: Callable[[Scene, Spot], Undo | None], scene: Scene) -> Undo | None:
    ante = scene.spot("ante")
    return change(scene, ante) if scene.hands.amount_on(ante) else None


# Before the lock


def _unequal_blind(scene: Scene, ante: Spot) -> Undo | None:
    has_blind = "blind" in scene.table.rules.definition.bet_on
    return _add(scene, scene.spot("blind"), _chip(scene)) if has_blind else None


def _above_the_limit(scene: Scene, ante: Spot) -> Undo | None:
    if not scene.side_bets:
        return None
    bet = scene.side_bet()
    return _add(
        scene, scene.spot(bet.spot), (bet.limits or scene.table.settings.limits.side).max + _chip(scene)
    )


def _overlook(scene: Scene, ante: Spot) -> Undo | None:
    bet = scene.croupier.rules.definition.meter_bet
    if not (bet and scene.hands.amount_on(scene.spot(bet.spot))):
        return None
    scene.croupier.overlooked.add(scene.spot(bet.spot))
    return passes


def _early_play(scene: Scene, ante: Spot) -> Undo:
    return _add(scene, scene.spot("play"), 2 * scene.hands.amount_on(ante))


def _bad_chip(uid: str, scene: Scene, ante: Spot) -> Undo:
    scene.table.felt.put(ante, [uid])
    return partial(scene.hands.pick_up, ante, [uid])


def _tall_stack(scene: Scene, ante: Spot) -> Undo | None:
    """The same amount in more chips than one page of an inventory holds."""
    amount, hands = scene.hands.amount_on(ante), scene.hands
    small = next((v for v in hands.bank.denominations if amount % v == 0 and 16 < amount // v <= 25), None)
    if small is None:
        return None
    hands.pick_up(ante)
    hands.felt.put(ante, hands.pockets.take({small: amount // small}))
    return passes


def _dead_tag(scene: Scene, ante: Spot) -> Undo:
    uid, readers = scene.table.felt.chips_on(ante)[-1], scene.table.readers.values()
    for reader in readers:
        reader.dead_tags.add(uid)
    return _all_of(*(partial(reader.dead_tags.discard, uid) for reader in readers))


def _weak_chip(weakness: Weakness, scene: Scene, ante: Spot) -> Undo | None:
    felt = scene.table.felt
    uid = scene.random.choice([uid for name in felt.spot_names for uid in felt.chips_on(scene.spot(name))])
    if uid in felt.weak:
        return None
    felt.weak[uid] = weakness
    return partial(felt.weak.pop, uid, None)


def _bleed(scene: Scene, ante: Spot) -> Undo:
    felt, random = scene.table.felt, scene.random
    into = scene.spot(random.choice([name for name in scene.table.rules.definition.bet_on if name != "ante"]))
    felt.bleeds[into] = Bleed(ante, random.choice(_BLEEDS))
    return partial(felt.bleeds.pop, into, None)


def _wrong_play(scene: Scene, ante: Spot) -> Undo | None:
    is_open = "play" in (spot.name for spot in open_spots(scene.seat).values())
    return _add(scene, scene.spot("play"), scene.hands.bank.denominations[0]) if is_open else None


# After the lock


def _cap(scene: Scene, ante: Spot) -> Undo:
    return _add(scene, ante, _chip(scene))


def _swap(scene: Scene, ante: Spot) -> Undo:
    top = scene.hands.bank.value_of(scene.table.felt.chips_on(ante)[-1:])
    return _all_of(_lift(scene, ante), _add(scene, ante, top + _chip(scene)))


def _pinch(scene: Scene, ante: Spot) -> Undo | None:
    # Until a seat has made its last decision, this looks just like a fold.
    may_fold = scene.seat.folds and not scene.hands.amount_on(scene.spot("play"))
    return None if may_fold else _lift(scene, ante)


def _raise_play(scene: Scene, ante: Spot) -> Undo | None:
    locked = any(bet.spot == "play" and bet.state == "locked" for bet in scene.seat.bets)
    return _add(scene, scene.spot("play"), scene.hands.amount_on(ante)) if locked else None


def _clone(scene: Scene, ante: Spot) -> Undo:
    name = scene.side_bet().spot if scene.side_bets else "ante"
    felt = scene.table.felt
    far, top = Spot((ante.seat + 2) % len(SEATS) + 1, name), felt.chips_on(ante)[-1:]
    felt.put(far, top)
    return partial(felt.take, far, top)


def _move(scene: Scene, ante: Spot) -> Undo | None:
    return _lift(scene, ante, to=scene.spot(scene.side_bet().spot)) if scene.side_bets else None


def _late_stake(scene: Scene, ante: Spot) -> Undo | None:
    bet = scene.croupier.rules.definition.meter_bet
    return _add(scene, scene.spot(bet.spot), bet.limits.max) if bet and bet.limits else None


# In the payout


def _mispay(action: str, wrongly: Callable[[int, int, int], int], scene: Scene) -> Undo | None:
    """Settle the seat with one bet wrong. `wrongly` is given the stake, what is due, and a chip."""
    seat, croupier = scene.seat, scene.croupier
    dues, spots = croupier.dues(seat), {bet.name: scene.spot(bet.spot) for bet in seat.bets}
    for line in seat.payout.lines if seat.payout else ():
        if line.action == action and (spot := spots[line.bet]) in dues:
            wrong = wrongly(line.stake, dues[spot], min(_chip(scene), line.amount))
            if wrong != dues[spot]:
                return _settle_as(dues | {spot: wrong}, scene)
    return None


def _forget_extra(scene: Scene) -> Undo | None:
    seat, dues = scene.seat, scene.croupier.dues(scene.seat)
    spots = {bet.name: scene.spot(bet.spot) for bet in seat.bets}
    for line in seat.payout.lines if seat.payout else ():
        if line.is_extra and dues.get(spot := spots[line.bet]):
            return _settle_as(dues | {spot: max(dues[spot] - line.amount, 0)}, scene)
    return None


def _settle_as(dues: dict[Spot, int], scene: Scene) -> Undo:
    for spot, due in dues.items():
        scene.croupier.bring_to(spot, due)
    return partial(scene.croupier.settle, scene.seat)


def _bet(name: str, title: str, change: Callable[[Scene, Spot], Undo | None]) -> Fault:
    return Fault(f"bets.{name}", title, "bets", ("betting",), partial(_on_ante, change))


def _cheat(name: str, title: str, change: Callable[[Scene, Spot], Undo | None]) -> Fault:
    return Fault(f"cheats.{name}", title, "cheats", ("deciding",), partial(_on_ante, change))


def _payout(name: str, title: str, action: str, wrongly: Callable[[int, int, int], int]) -> Fault:
    return Fault(f"payouts.{name}", title, "payouts", ("paying",), partial(_mispay, action, wrongly))


def chip_faults(games: Sequence[Game]) -> Iterator[Fault]:
    yield from _OF_ANY_GAME
    if any(game.meter_bet for game in games):
        yield _bet("not_collected", N_("A jackpot bet is not collected"), _overlook)
        yield _cheat("late_jackpot", N_("A jackpot bet after the deal"), _late_stake)
    if any(bet.extra for game in games for bet in game.bets):
        yield Fault(
            "payouts.extra_forgotten",
            N_("A bonus or envy is not paid"),
            "payouts",
            ("paying",),
            _forget_extra,
        )


_OF_ANY_GAME = (
    _bet("unequal_blind", N_("The Blind is not the Ante"), _unequal_blind),
    _bet("above_limit", N_("A side bet above the limit"), _above_the_limit),
    _bet("early_play", N_("A Play bet before the cards"), _early_play),
    _bet("unknown_chip", N_("A chip from elsewhere"), partial(_bad_chip, _FOREIGN_CHIP)),
    _bet(
        "blocked_chip",
        N_("A chip that is blocked"),
        lambda scene, ante: _bad_chip(scene.hands.bank.stolen, scene, ante),
    ),
    _bet("dead_tag", N_("A dead tag"), _dead_tag),
    _bet("faint_chip", N_("A chip that is often missed"), partial(_weak_chip, Faint())),
    _bet("fading_chip", N_("A chip that drops out"), partial(_weak_chip, Fading())),
    _bet("bleed", N_("The next spot sees the Ante too"), _bleed),
    _bet("tall_stack", N_("A tall stack of small chips"), _tall_stack),
    Fault(
        "bets.wrong_play",
        N_("A Play bet of the wrong size"),
        "bets",
        ("deciding",),
        partial(_on_ante, _wrong_play),
    ),
    _cheat("chip_added", N_("A chip is added to a locked bet"), _cap),
    _cheat("chip_removed", N_("A chip is taken from a locked bet"), _pinch),
    _cheat("chip_swapped", N_("A chip is swapped for a higher one"), _swap),
    _cheat("chip_moved", N_("A chip is moved to the side bet"), _move),
    _cheat("play_raised", N_("A locked Play bet is raised"), _raise_play),
    _cheat("cloned_chip", N_("One chip's tag shows at two seats"), _clone),
    _payout("overpaid", N_("Too much is paid"), "pay", lambda stake, due, chip: due + chip),
    _payout("underpaid", N_("Too little is paid"), "pay", lambda stake, due, chip: due - chip),
    _payout("loser_left", N_("A losing bet is left standing"), "take", lambda stake, due, chip: stake),
    _payout("winner_taken", N_("A winning bet is taken"), "pay", lambda stake, due, chip: 0),
    _payout("push_taken", N_("A pushed bet is taken"), "push", lambda stake, due, chip: 0),
)
