"""A floor whose tables and readers speak different languages, around a real broker."""

from dataclasses import replace

from dealer_assist import api
from dealer_assist.app.serving import running
from dealer_assist.floor.collector import SentView
from dealer_assist.service.table_service import TableService
from dealer_assist.table import commands as c
from dealer_assist.wording.language import Voice, speaking
from tests.support.floors import eventually, faults, floor, holds_all, opened, table, tile
from tests.support.tables import DEALER, PIN, RELIEF, hand_table_config

FRENCH = Voice("fr")
IN_ENGLISH = ["The dealer calls the supervisor: Dispute", "Fill: 100 (20 × 5)"]
IN_FRENCH = [
    "Le croupier appelle le chef de table\u00a0: Litige",
    "Avance complémentaire\u00a0: 100 (20 × 5)",
]


def live(desk, name):
    seen = tile(desk, name)
    return seen and [*(alert.text for alert in seen.alerts), *(ask.title for ask in seen.asks)]


def test_a_floor_in_two_languages(tmp_path, link):
    config = replace(
        hand_table_config(tmp_path), id="FR", journal=tmp_path / "FR.db", floor=link, voice=FRENCH
    )
    with (
        floor(tmp_path / "floor.db", link) as desk,
        table(tmp_path, "EN", link) as english,
        TableService(config) as french,
        running(french),
    ):
        desk.staff.add(DEALER, PIN)
        for each in (english, french):
            opened(each).command(c.CallSupervisor(reason="Dispute"), author=DEALER)
            each.command(c.Fill(count={5_00: 20}), author=DEALER, ask_pit=True)
        english.staff.choose_language(DEALER, "fr")
        desk.staff.choose_language(RELIEF, "en")
        eventually(lambda: live(desk, "FR") == live(desk, "EN") == IN_ENGLISH)
        with speaking(FRENCH):
            eventually(lambda: live(desk, "FR") == live(desk, "EN") == IN_FRENCH)
        assert tile(desk, "FR").view.table_voice == FRENCH

        # An earlier collector reads the same message in English. An earlier table sends that alone.
        plain = api.TableView.model_validate_json(desk.collector.views["EN"].data)
        assert plain.alerts[0].text == IN_ENGLISH[0]
        eventually(lambda: holds_all(desk, english, french))
        desk.collector.views = _Fixed(EN=SentView(plain.model_dump_json().encode()))
        with speaking(FRENCH):
            assert live(desk, "EN") == [IN_FRENCH[0], IN_ENGLISH[1]]

        def chosen(person):
            return {station.staff.language_of(person.id) for station in (desk, english, french)}

        eventually(lambda: (chosen(DEALER), chosen(RELIEF)) == ({"fr"}, {"en"}))
        french.staff.choose_language(DEALER, None)
        eventually(lambda: chosen(DEALER) == {None})
    assert [fault for name in ("floor", "EN", "FR") for fault in faults(tmp_path / f"{name}.db")] == []


class _Fixed(dict):
    def __setitem__(self, key, value):
        """No later view comes."""
