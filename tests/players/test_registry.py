"""Names, cards and bars at one table: who sees them, what the record keeps, and erasing."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta
from random import Random

import pytest

from dealer_assist.app.serving import running
from dealer_assist.core.errors import InputError
from dealer_assist.journal.backups import back_up
from dealer_assist.journal.database import open_for_reading
from dealer_assist.journal.players import names_for
from dealer_assist.journal.salvage import salvage
from dealer_assist.registries.players import Listed
from dealer_assist.registries.repair import repair, repair_salvaged
from dealer_assist.table import commands as c
from dealer_assist.table.refusals import Forbidden
from dealer_assist.view.display import display_view
from tests.support.http import client
from tests.support.journals import entries_of, faults_in
from tests.support.tables import AUDITOR, DEALER, MANAGER, NOON_MS, SUPERVISOR, hand_table, play_by_hand

JEANNE = Listed("1001", "Jeanne Dupont", ("04A1B2C3",))


def bytes_of(path):
    return b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))


def pit_alerts(service):
    return [alert.text for alert in service.view().alerts]


def test_the_record_has_numbers_and_roles_decide_who_gets_names(service):
    service.players.add([JEANNE], SUPERVISOR)
    service.players.bar("04a1b2c3", "barred", "Capped bets", None, SUPERVISOR)
    assert not any(
        "Dupont" in each.body or "Capped" in each.body for each in entries_of(service.config.journal)
    )
    with running(service) as url:
        for person, name, reason in ((SUPERVISOR, "Jeanne Dupont", "Capped bets"), (AUDITOR, "", "")):
            with client(url, person) as session:
                player = session.get("/api/players/001001").json()
                assert (player["name"], player["reason"], player["bar"]) == (name, reason, "barred")
                assert len(session.post("/api/players/find", json={"words": "DUPONT"}).json()) == bool(name)
                assert session.post("/api/players/1001/erase").status_code == 403
                assert session.post("/api/players/1001/lift", json={"reason": "x"}).status_code == 403
        with client(url, DEALER) as session:
            assert session.get("/api/players/1001").status_code == 403
            assert session.post("/api/players", json={"players": [{"number": "5"}]}).status_code == 403
    with open_for_reading(service.config.journal) as db:
        assert [names_for(db, ["1001"], each) for each in (DEALER, AUDITOR, None)] == [{}] * 3


def test_erasing_leaves_no_byte_even_of_an_earlier_name_and_outwaits_a_reader(service):
    path, random = service.config.journal, Random(1)
    numbers = random.sample(range(1, 9999), 1500)  # In no order, so that pages split and leave copies.
    for start in range(0, len(numbers), 250):
        service.players.add(
            [Listed(str(n), f"Name{n}x" * (1 + n % 5)) for n in numbers[start:][:250]], MANAGER
        )
    gone = numbers[:750:25]
    service.players.add([Listed(str(gone[0]), "Renamed")], MANAGER)
    service.players.bar(str(gone[0]), "self_excluded", "Debts", None, MANAGER)
    assert b"Renamed" in bytes_of(path)
    assert all(service.players.erase(str(number), MANAGER) for number in gone[1:])
    with open_for_reading(path) as db:
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM journal").fetchone()
        assert not service.players.erase(str(gone[0]), MANAGER)
    assert service.players.wipe_log()
    left = bytes_of(path)
    assert [
        text for text in ("Renamed", "Debts", *(f"Name{n}x" for n in gone)) if text.encode() in left
    ] == []
    assert service.players.player(str(numbers[1]), MANAGER).name.startswith("Name")
    assert service.players.player(str(gone[0]), MANAGER).bar == "self_excluded"
    assert faults_in(path) == []


def test_neither_a_list_nor_a_salvage_from_a_backup_brings_a_name_back(tmp_path):
    with hand_table(tmp_path) as service:
        path = service.config.journal
        service.players.add([JEANNE, Listed("2", "Paul Martin")], MANAGER)
        back_up(path, tmp_path / "old.db")
        service.players.erase("1001", MANAGER)
        assert service.players.add([JEANNE], MANAGER, from_list=True) == (0, 0, 1)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("DROP TABLE player_names; DROP TABLE players")
    salvage(path, [tmp_path / "old.db"], "T1", NOON_MS)
    repair_salvaged(path, NOON_MS)
    assert (b"Dupont" in path.read_bytes(), b"Martin" in path.read_bytes(), faults_in(path)) == (
        False,
        True,
        [],
    )


def test_a_bar_after_erasing_lets_no_list_bring_the_name_back(service):
    players = service.players
    players.add([JEANNE], MANAGER)
    players.erase("1001", MANAGER)
    players.bar("1001", "self_excluded", "Asked for it", None, SUPERVISOR)
    assert players.add([JEANNE], MANAGER, from_list=True) == (0, 0, 1)
    assert b"Dupont" not in bytes_of(service.config.journal)
    players.add([JEANNE], MANAGER)
    assert players.add([JEANNE._replace(name="Jeanne Martin")], MANAGER, from_list=True) == (0, 1, 0)


def test_cash_that_adds_up_shows_to_nobody_at_the_kiosk(tmp_path):
    with hand_table(tmp_path, controls={"large_cash": 100}) as service:
        service.command(c.SeatPlayer(seat=1, player="1001"), author=DEALER)
        for _ in range(2):
            service.command(c.BuyIn(amount=60_00, seat=1), author=DEALER)
        assert [alert.kind for alert in service.view().alerts] == ["cash_adds_up"]
        assert [service.view(person).alerts for person in (DEALER, SUPERVISOR)] == [(), ()]


def test_verify_finds_a_bar_that_was_taken_off_and_repair_puts_it_back(tmp_path):
    with hand_table(tmp_path) as service:
        service.players.bar("7", "barred", "Cheating", None, SUPERVISOR)
    path = service.config.journal
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE players SET bar = ''")
    [fault] = faults_in(path)
    assert "player 7 was altered (no longer barred)" in str(fault)
    repair(path, NOON_MS)
    assert faults_in(path) == []


def test_only_a_manager_ends_a_bar_sooner_and_a_list_never_does(service):
    players, soon = service.players, service.players.today + timedelta(days=3)
    players.bar("7", "self_excluded", "Asked for it", None, SUPERVISOR)
    with pytest.raises(Forbidden):
        players.bar("7", "barred", "Shorter", soon, SUPERVISOR)
    with pytest.raises(InputError, match="has passed"):
        players.bar("7", "barred", "Shorter", date(2020, 1, 1), MANAGER)
    players.add([Listed("7", "Paul Martin", bar="barred", until=soon)], MANAGER)
    assert players.player("7", MANAGER)[1:5] == ("Paul Martin", "self_excluded", None, "Asked for it")
    players.bar("7", "barred", "Shorter", soon, MANAGER)
    now_ms = service.runner.now_ms()
    for days, bar in ((3, "barred"), (4, None)):
        service.runner.now_ms = lambda days=days: now_ms + days * 86_400_000
        assert players.player("7", MANAGER).bar == bar


def test_a_card_has_one_holder_and_can_be_taken_back(service):
    players, stripe = service.players, "%B77^DUPONT/JEANNE^?"
    players.add([JEANNE._replace(cards=(*JEANNE.cards, stripe))], MANAGER)
    with pytest.raises(InputError, match="belongs to player 1001"):
        players.add([Listed("3", "Fine"), Listed("2", cards=JEANNE.cards)], MANAGER)
    assert [each.number for each in players.find(MANAGER)] == ["1001"]
    players.add([Listed("1001", cards=(stripe,), only_these_cards=True)], MANAGER)
    assert [service.player_cards.touched(card) for card in ("4A1B2C3", "999", stripe)] == [False, False, True]
    assert service.view(DEALER).seating.card == "1001"
    assert b"DUPONT" not in bytes_of(service.config.journal)
    players.add([Listed("2", cards=JEANNE.cards)], MANAGER)
    service.command(c.SeatPlayer(seat=1, player="04A1B2C3"), author=DEALER)
    assert service.runner.table.sittings[1].player == "2"


def test_a_barred_player_alerts_the_pit_and_no_screen_at_the_table_differs(tmp_path):
    def screens(name, barred):
        (tmp_path / name).mkdir()
        with hand_table(tmp_path / name) as service:
            service.players.add([JEANNE._replace(bar="self_excluded" if barred else None)], MANAGER)
            steps = (
                lambda: service.player_cards.touched("04A1B2C3"),
                lambda: service.command(c.SeatPlayer(seat=1, player="1001"), author=DEALER),
                lambda: service.command(c.SeatPlayer(seat=2, player="7"), author=DEALER),
                lambda: play_by_hand(service, confirm=False),
                lambda: barred and service.players.bar("7", "barred", "Cheating", None, SUPERVISOR),
                lambda: service.command(c.Confirm(), author=DEALER),
            )
            seen = []
            for step in steps:
                step()
                seen += (service.view(person) for person in (DEALER, SUPERVISOR, AUDITOR))
                seen.append(display := display_view(service.runner.table, {}))
                assert "1001" not in display.model_dump_json()
            return [*seen, service.recent(), service.runner.table.last_record.flags], pit_alerts(service)

    (plain, none), (barred, alerts) = screens("plain", False), screens("barred", True)
    assert (barred, none) == (plain, [])
    assert alerts == [
        "Seat 2: a player who may not play: 7 is barred",
        "Seat 1: a player who may not play: 1001 is self-excluded",
        "A player who may not play: 1001 is self-excluded, and their card was read",
    ]
