from dealer_assist.analysis.cache import main_game
from dealer_assist.games import default_rules
from dealer_assist.pit.source import TablePit
from tests.support.pit import ZONE, chromium, served, sign_in, write_history
from tests.support.tables import AUDITOR, hand_table, play_by_hand


def test_the_console_shows_best_play_and_the_theoretical_win(tmp_path):
    main_game(default_rules("ultimate"))
    write_history(tmp_path / "journal.db", 25, mishaps=0)
    with (
        hand_table(tmp_path, gaming_day=ZONE) as service,
        served(TablePit(service)) as url,
        chromium() as browser,
    ):
        play_by_hand(service)
        page = browser.new_page()
        page.set_default_timeout(400_000)
        page.goto(f"{url}/rounds/T1/26")
        sign_in(page, AUDITOR)
        page.goto(f"{url}/rounds/T1/26")
        page.get_by_text("Decisions beside best play").click()
        decision = page.get_by_role("row").filter(has_text="Pre-flop").filter(has_text="Play 4×")
        assert "K♠ Q♥" in decision.inner_text()
        page.goto(f"{url}/reports/tables")
        assert {"theoretical win", "95% low"} <= {
            each.lower() for each in page.locator("th").all_inner_texts()
        }
        assert "assumes best play" in page.inner_text("main")
