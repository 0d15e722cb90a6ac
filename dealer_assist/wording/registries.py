"""Changes of accounts and chips, and how far they have come."""

from collections.abc import Mapping, Sequence

from dealer_assist.table.format.causes import (
    BarredAtTable,
    BarredPlayer,
    Guessed,
    Uptake,
    UsedMeanwhile,
    Withdrawal,
)
from dealer_assist.table.format.registries import BadgeUse, ChipRating, Guesses, PinSource, RegistryChange
from dealer_assist.wording.formats import listing, number
from dealer_assist.wording.language import N_, say, say_counted
from dealer_assist.wording.reasons import reason_text

_LISTED_ROUNDS, _LISTED_TABLES = 8, 30
_CHANGES: dict[RegistryChange, str] = {
    "added": N_("{what} was added"),
    "new secret": N_("{what} got a new PIN"),
    "renamed": N_("{what} was renamed"),
    "promoted": N_("{what} got a higher role"),
    "demoted": N_("{what} got a lower role"),
    "disabled": N_("{what} was disabled"),
    "enabled": N_("{what} was enabled"),
    "enrolled": N_("{what} was enrolled"),
    "blocked": N_("{what} was blocked"),
    "unblocked": N_("{what} was unblocked"),
    "amended": N_("{what} got another name or card"),
    "barred": N_("{what} was barred"),
    "lifted": N_("the bar on {what} was lifted"),
    "erased": N_("the name of {what} was erased"),
    "restored": N_("{what} was put right by a repair"),
    "from the floor": N_("{what} was taken back from the broker"),
}
_STILL: dict[Withdrawal, str] = {
    "blocked": N_("Still plays at {tables}."),
    "disabled": N_("Still works at {tables}."),
    "demoted": N_("The old role still holds at {tables}."),
    "new secret": N_("The old PIN still works at {tables}."),
}
_BARRED = {
    "seated": (N_("{number} is barred"), N_("{number} is self-excluded")),
    "read": (
        N_("{number} is barred, and their card was read"),
        N_("{number} is self-excluded, and their card was read"),
    ),
    "lacked": (
        N_("{number} is barred, and sat down at table {table}, which lacked that"),
        N_("{number} is self-excluded, and sat down at table {table}, which lacked that"),
    ),
}
_UPTAKES: dict[Uptake, str] = {
    "taken": N_("{act}. The floor has taken that over for all tables, and its console can undo it"),
    "already": N_("{act}. The floor had blocked it already, and that reason stands"),
    "overtaken": N_("{act}. The floor has changed it since, so that no longer holds"),
    "only_manager": N_("{act}. It holds there alone, as this is the only manager. A new PIN undoes it"),
    "no_manager": N_("{act}. It holds there alone, as {by} is no manager now. A new PIN undoes it"),
}


def account_name(staff_id: str, name: str) -> str:
    return say("{name} ({id})", name=name, id=staff_id)


def badge_name(badge: str, staff_id: str, name: str) -> str:
    return say("badge {badge} of {who}", badge=badge, who=account_name(staff_id, name))


def badge_use_text(use: BadgeUse) -> str:
    message = N_("By badge {badge} alone.") if use.alone else N_("By badge {badge} and PIN.")
    return say(message, badge=use.id)


def chips_name(uids: Sequence[str]) -> str:
    if len(uids) == 1:
        return say("chip {uid}", uid=uids[0])
    return say("a batch of {count} chips from {uid} on", count=number(len(uids)), uid=uids[0])


def players_name(numbers: Sequence[str]) -> str:
    if len(numbers) == 1:
        return say("player {number}", number=numbers[0])
    return say("a batch of {count} numbers from {first} on", count=number(len(numbers)), first=numbers[0])


def barred_player_text(cause: BarredPlayer, seated: bool) -> str:
    message = _BARRED["lacked" if cause.table else "seated" if seated else "read"][cause.bar != "barred"]
    return say(message, number=cause.player, table=cause.table)


def change_text(change: RegistryChange, what: str) -> str:
    return say(_CHANGES[change], what=what)


def weakness_text(rating: ChipRating) -> str:
    if rating.faint:
        return say("Missed in {share}% of scans", share=round(100 * rating.gaps / rating.reads))
    return say("Drops out for about {seconds} s", seconds=number(rating.dropout_ms / 1000, 1))


def lack_text(change: RegistryChange, tables: Sequence[str]) -> str:
    """With no `tables`, it is the floor that lacks the change."""
    if not tables:
        return say("Holds at this table only, until the floor has taken it over.")
    message = next((text for each, text in _STILL.items() if each == change), N_("Not yet at {tables}."))
    return say(message, tables=_some(tables, _LISTED_TABLES))


def untold_text(tables: Sequence[str]) -> str:
    message = N_("Not known for {tables}: an older release does not report which changes it has.")
    return say(message, tables=_some(tables, _LISTED_TABLES))


def used_meanwhile_text(used: UsedMeanwhile) -> str:
    counts = (
        (used.sign_ins, say_counted("{n} sign-in", "{n} sign-ins", used.sign_ins, n=number(used.sign_ins))),
        (used.steps, say_counted("{n} step", "{n} steps", used.steps, n=number(used.steps))),
        (
            used.signatures,
            say_counted("{n} signature", "{n} signatures", used.signatures, n=number(used.signatures)),
        ),
    )
    if used.change == "blocked" and not used.badge:
        what, use = chips_name([used.subject]), say("it was played")
    else:
        what, use = account_name(used.subject, used.name), listing(text for count, text in counts if count)
    if used.badge:
        what = badge_name(used.badge, used.subject, used.name)
    if used.rounds:
        rounds = _some(used.rounds, _LISTED_ROUNDS)
        use = say_counted(
            "{use} in round {rounds}", "{use} in rounds {rounds}", len(used.rounds), use=use, rounds=rounds
        )
    change = change_text(used.change, what)
    return say("{change}, but before table {table} knew: {use}", change=change, table=used.table, use=use)


def barred_text(barred: BarredAtTable, uids: Sequence[str]) -> str:
    fields = {"by": barred.by, "table": barred.made_at.table, "reason": reason_text(barred.reason)}
    if barred.staff_id and not barred.badge:
        act = say(
            "{by} disabled {what} at table {table}", what=account_name(barred.staff_id, barred.name), **fields
        )
    else:
        what = badge_name(barred.badge, barred.staff_id, barred.name) if barred.badge else chips_name(uids)
        act = say("{by} blocked {what} at table {table} ({reason})", what=what, **fields)
    return say(_UPTAKES[barred.uptake], act=act, by=barred.by)


def source_text(source: PinSource, names: Mapping[str, str]) -> str:
    if source.door == "console":
        known, unknown = (
            N_("at the console, on a device of {name}"),
            N_("at the console, on an unknown device"),
        )
    else:
        known, unknown = N_("at the kiosk or program of {name}"), N_("at an unknown kiosk or program")
    return say(known, name=names.get(source.user, source.user)) if source.user else say(unknown)


def guessed_text(guessed: Guessed) -> str:
    names = dict(guessed.names)
    where = source_text(guessed.source, names)
    if not guessed.locked_out:
        return say("{count} failed attempts {where}", count=number(guessed.attempts), where=where)
    who = listing(account_name(each, names.get(each, each)) for each in guessed.locked_out)
    return say("wrong ones locked out {who} {where}", who=who, where=where)


def guesses_text(guesses: Guesses) -> str:
    counts = [
        say(
            N_("{count} for {id} (locked out)") if each.locked_until_ms else N_("{count} for {id}"),
            count=each.count,
            id=each.id,
        )
        for each in guesses.wrong
    ]
    if guesses.unchecked:
        counts.insert(0, say("{count} for unknown, disabled or locked ids", count=number(guesses.unchecked)))
    return say(
        "{counts}, {where}", counts=_some(counts, _LISTED_ROUNDS), where=source_text(guesses.source, {})
    )


def _some(items: Sequence[object], most: int) -> str:
    rest = [say("{count} more", count=number(len(items) - most))] if len(items) > most else []
    return listing([*items[:most], *rest])
