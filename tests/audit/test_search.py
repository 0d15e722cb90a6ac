"""Each filter against the same question asked of the export."""

from datetime import UTC, datetime
from decimal import Decimal
from urllib.parse import parse_qs, urlencode

import pytest

from dealer_assist.audit.story import settle_again, story_of
from dealer_assist.core.errors import InputError
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.search.filters import RoundFilter
from dealer_assist.journal.search.rounds import choices, find_rounds, summary_of
from dealer_assist.view.records import result_document
from tests.support.journals import entries_of, forging
from tests.support.tables import hand_table, play_by_hand


def found(db, limit=7, **wanted):
    rounds, before = [], None
    while True:
        page = find_rounds(db, RoundFilter(**wanted), before, limit)
        rounds += page.rounds
        if (before := page.older) is None:
            break
    assert [each.ended_ms for each in rounds] == sorted((each.ended_ms for each in rounds), reverse=True)
    return sorted((each.table, each.number) for each in rounds)


def seats(record, number=None):
    return [seat for seat in record.get("result", {}).get("seats", []) if number in (None, seat["seat"])]


def paid(seat):
    return sum(max(Decimal(net), 0) for net in seat["net"].values()) - Decimal(seat["cap_deduction"])


def has_amount(record, amount):
    stakes = [Decimal(stake) for seat in record["seats"] for stake in seat["bets"].values()]
    wins = [Decimal(net) for seat in seats(record) for net in seat["net"].values()]
    return amount in [*stakes, *wins, *map(paid, seats(record))]


def nets(record, number=None):
    """Each seat's, and without a seat the house's too."""
    each = [sum(map(Decimal, s["net"].values())) - Decimal(s["cap_deduction"]) for s in seats(record, number)]
    return {abs(net) for net in (each if number else [*each, sum(each)])}


@pytest.mark.parametrize(
    ("wanted", "holds"),
    [
        ({"table": "T2"}, lambda r: r["table"] == "T2"),
        ({"round": 7}, lambda r: r["round"] == 7),
        ({"first_day": "2026-06-15"}, lambda r: r["day"] == "2026-06-15"),
        ({"last_day": "2026-06-14", "table": "T1"}, lambda r: (r["day"], r["table"]) == ("2026-06-14", "T1")),
        ({"table": "T1", "shift": 2}, lambda r: (r["table"], r["shift"]) == ("T1", 2)),
        ({"dealer": "sim-dealer-2"}, lambda r: r["dealer_id"] == "sim-dealer-2"),
        ({"game": "casino-holdem"}, lambda r: r["game"] == "casino-holdem"),
        ({"currency": "USD"}, lambda r: r["currency"] == "USD"),
        ({"bet": "aa"}, lambda r: any("aa" in seat["net"] for seat in seats(r))),
        ({"seat": 5}, lambda r: any(seat["seat"] == 5 for seat in r["seats"])),
        ({"hand": "flush"}, lambda r: any(seat["hand"] == "flush" for seat in seats(r))),
        ({"hand": "two_pair", "seat": 3}, lambda r: any(seat["hand"] == "two_pair" for seat in seats(r, 3))),
        ({"amount": "40"}, lambda r: has_amount(r, 40)),
        ({"min_payout": "10.50"}, lambda r: any(paid(seat) >= 10.5 for seat in seats(r))),
        ({"min_payout": "100"}, lambda r: any(paid(seat) >= 100 for seat in seats(r))),
        ({"min_payout": "60", "seat": 3}, lambda r: any(paid(seat) >= 60 for seat in seats(r, 3))),
        ({"flag": ["void"]}, lambda r: r["status"] == "void"),
        ({"flag": ["corrected"]}, lambda r: r["revision"] > 1),
        ({"flag": ["large_payout"]}, lambda r: "large_payout" in r["flags"]),
        ({"flag": ["by_hand", "alert"]}, lambda r: {"by_hand", "alert"} <= set(r["flags"])),
        ({"flag": ["noted", "reviewed"]}, lambda r: (r["table"], r["round"]) == ("T1", 3)),
    ],
    ids=lambda value: "-".join(map(str, value.values())) if isinstance(value, dict) else "",
)
def test_a_filter_finds_exactly_its_rounds(db, records, wanted, holds):
    expected = [(record["table"], record["round"]) for record in records if holds(record)]
    assert 0 < len(expected) < len(records)
    assert found(db, **wanted) == expected


@pytest.mark.parametrize("seat", [None, 3])
def test_an_amount_may_be_what_was_won_or_lost_in_all(db, records, seat):
    amounts = sorted({net for record in records for net in nets(record, seat)})
    for amount in amounts[:: len(amounts) // 12]:
        expected = {(each["table"], each["round"]) for each in records if amount in nets(each, seat)}
        expected |= set(found(db, amount=str(amount), seat=seat))
        assert found(db, amount=str(amount), seat=seat, or_net=True) == sorted(expected)


def test_pages_miss_nothing_and_repeat_nothing(db, records):
    assert found(db, limit=1) == found(db, limit=200) == [(each["table"], each["round"]) for each in records]


def test_by_time(db, floor):
    ends = entries_of(floor, "WHERE kind = 'round_ended' ORDER BY at_ms")[20:31]
    since, until = (datetime.fromtimestamp(entry.at_ms / 1000, UTC) for entry in (ends[0], ends[-1]))
    assert found(db, since=since, until=until) == sorted((entry.table_id, entry.round) for entry in ends)


def test_by_chip_however_its_uid_is_typed(db, floor):
    locks = entries_of(floor, "WHERE kind = 'bets_locked'")
    uses = [(c.uid, s.seat, e.table_id, e.round) for e in locks for s in e.event().stacks for c in s.chips]
    uid, seat, *first = uses[0]
    typed = ":".join(uid[at : at + 2] for at in range(0, len(uid), 2)).lower()
    assert found(db, chip=typed) == sorted({use[2:] for use in uses if use[0] == uid})
    each_byte = ", ".join(f"0x{uid[at : at + 2]}" for at in range(0, len(uid), 2))
    for written in (f"0x{uid}", f"UID: {typed.replace(':', ' ')}", typed.replace(":", "."), each_byte):
        assert found(db, chip=written) == found(db, chip=uid)
    assert tuple(first) in found(db, chip=uid, seat=seat)
    assert tuple(first) not in found(db, chip=uid, seat=seat % 7 + 1)


def test_what_matches_nothing(db):
    assert found(db, table="' OR 1=1 --") == found(db, first_day="2030-01-01") == []
    assert summary_of(db, "T1", 10**30) is None
    with pytest.raises(InputError, match="no such page"):
        find_rounds(db, RoundFilter(), "1 OR 1")


def test_a_filter_survives_its_url():
    wanted = RoundFilter(amount="7.50", first_day="2026-06-15", flag=["void", "alert"], table="Zoë & co")
    query = parse_qs(urlencode(wanted.query(), doseq=True))
    assert (
        RoundFilter(**{key: values if key == "flag" else values[0] for key, values in query.items()})
        == wanted
    )


def test_choices(db):
    offered = choices(db)
    assert (offered.tables, offered.games) == (("T1", "T2"), ("casino-holdem", "ultimate"))
    assert offered.dealers["sim-dealer-3"] == "Simulated Dealer 3"
    assert (str(offered.first_day), str(offered.last_day)) == ("2026-06-14", "2026-06-15")


def test_every_round_replays_and_settles_as_exported(db, records):
    for record in records:
        story = story_of(db, record["table"], record["round"])
        again = settle_again(story)
        assert (again.agrees, story.rules.fingerprint) == (True, record["rules"])
        assert (again.latest and result_document(again.latest)) == record.get("result")
        assert (again.played, len(story.revisions)) == (story.revisions[0].result, record["revision"])


def test_a_story_shows_each_card_from_when_it_was_turned(db):
    story = story_of(db, "T1", 3)
    assert list(dict.fromkeys(len(step.table.round.cards) for step in story.steps))[:3] == [0, 3, 5]
    assert story.steps[0].table.dealer.id == story.steps[0].author
    assert [(step.kind, step.author) for step in story.afterwards][-2:] == [
        ("note_added", "sim-supervisor"),
        ("round_reviewed", "sim-supervisor"),
    ]


def test_a_story_shows_an_entry_that_was_touched(journal):
    with forging(journal) as connection:
        connection.execute("UPDATE journal SET author = 'x' WHERE round = 2 AND kind = 'round_ended'")
    with open_for_reading(journal) as db:
        assert [settle_again(story_of(db, "T1", number)).agrees for number in (1, 2)] == [True, False]


def test_a_round_in_play_cannot_be_found_or_told(tmp_path):
    with hand_table(tmp_path) as service:
        play_by_hand(service)
        play_by_hand(service, confirm=False)
        with open_for_reading(service.store.path) as db:
            assert (found(db), story_of(db, "T1", 2)) == ([("T1", 1)], None)
