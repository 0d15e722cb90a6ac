"""What the practice window shows and where, for every game, through a round, on small and large screens."""

from itertools import combinations, product

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QRawFont
from PySide6.QtWidgets import QLabel, QPushButton

from dealer_assist.api import HandView
from dealer_assist.games import GAMES
from dealer_assist.practice.demo import demo_rules, demo_voice
from dealer_assist.wording.formats import money
from kiosk.art import theme
from kiosk.practice.canvas import Canvas
from kiosk.practice.marks import Arrow
from kiosk.practice.placement import places_on, with_display
from kiosk.practice.shapes import opened
from kiosk.stage.marks import Box, Card, Chips
from kiosk.stage.text import Text
from tests.support.kiosk import discard
from tests.support.large_games import LARGE_GAMES, large_rules
from tests.support.practice import views_of_a_round

SCREENS = [(1024, 768), (1366, 768), (1920, 1080)]
READABLE_PX, CROWDED_PX = 14, 11


# The shipped games hold five cards and three, so of the house's games only the most crowded are needed.
@pytest.fixture(scope="module", params=[*GAMES, "plain", "eight-bets", "six-cards"])
def views(request, tmp_path_factory):
    name = request.param
    if name in LARGE_GAMES:
        game = large_rules(name)
    else:
        game = "ultimate" if name == "plain" else demo_rules(name, all_bets=True)
    return views_of_a_round(tmp_path_factory.mktemp("round"), game)


@pytest.fixture(scope="module")
def windows(qapp):
    windows = {size: opened(lambda move: None, *places_on(QRect(0, 0, *size))[1:]) for size in SCREENS}
    yield windows
    for window in windows.values():
        discard(window)


@pytest.fixture(params=SCREENS, ids=str)
def show(request, qapp, windows):
    window = windows[request.param]
    window.show_view(None)

    def show(view):
        window.show_view(view)
        qapp.processEvents()
        return window

    return show


def at_its_longest(result):
    """The longest names of hands, and a royal flush at the limits."""
    won = {"net": 100_000_00, "odds": "500:1"}
    return result.model_copy(
        update={
            "hand": HandView(name="Full house, queens over sevens", cards=()),
            "house_hand": HandView(name="Pair of threes", cards=()),
            "house_qualifies": False,
            "stacks": [stack.model_copy(update=won) for stack in result.stacks],
            "net": 106_000_00,
            "headline": "Three of a kind loses to straight flush",
        }
    )


def of_kind(kind, canvas, within=None):
    marks = (mark for mark in canvas.marks() if isinstance(mark, kind) and getattr(mark, "text", True))
    return [mark for mark in marks if not within or within.inset(-1).qt().contains(mark.rect.qt())]


def words(canvas, within=None):
    return [mark.text for mark in of_kind(Text, canvas, within)]


def flaws(window, least_px):
    font = QRawFont.fromFont(theme.font(20))
    for canvas in window.findChildren(Canvas):
        for text in of_kind(Text, canvas):
            size, _, whole = text.fitted()
            if not whole or round(size * canvas.scale) < least_px:
                yield f"{text.text} is cut short, or has {size * canvas.scale} px"
            if not all(font.supportsCharacter(ord(each)) for each in text.text):
                yield f"{text.text} needs a font that is not bundled"
        content = of_kind((Text, Card), canvas)
        yield from (f"{mark.spoken} is outside" for mark in content if not holds(canvas.area, mark.rect))
        yield from (
            f"{a.spoken} lies on {b.spoken}" for a, b in combinations(content, 2) if meet(a.rect, b.rect)
        )
    for button in filter(QPushButton.isVisible, window.findChildren(QPushButton)):
        needed = button.fontMetrics().horizontalAdvance(button.text()) + 4
        if button.visibleRegion().boundingRect() != button.rect() or button.width() < needed:
            yield f"the button {button.text()} is cut short"
    for widget in (*window.findChildren(QPushButton), *window.findChildren(QLabel)):
        widget.ensurePolished()
        if widget.font().pixelSize() < READABLE_PX:
            yield f"{widget.text()} has {widget.font().pixelSize()} px"


def holds(outer, inner):
    return outer.inset(-1).qt().contains(inner.qt())


def meet(one, other):
    return one.inset(0.6).qt().intersects(other.inset(0.6).qt())


def on_screen(widget):
    return QRect(widget.mapToGlobal(QPoint()), widget.size())


def test_everything_is_whole_readable_and_apart(views, show):
    least_px = READABLE_PX if views[0].game.name in GAMES and not views[0].meter else CROWDED_PX
    shown = (*views, *map(at_its_longest, views[-2:]))
    assert [flaw for view in shown for flaw in flaws(show(view), least_px)] == []
    window = show(views[0])
    places = window.felt.places(views[0])
    targets = [*places.spots.values(), *places.seats.values(), *places.rack.values()]
    assert not any(meet(a, b) for a, b in combinations(targets, 2))
    assert all(holds(window.felt.area, target) for target in targets)


def test_in_french_it_is_all_french_and_still_fits(qapp, tmp_path):
    voice = demo_voice("fr")
    views = views_of_a_round(tmp_path, demo_rules("ultimate", all_bets=True), voice=voice)
    assert voice.indices == "ARDV"
    assert views[0].headline == "Faites vos jeux"
    for size in SCREENS:
        window = opened(lambda move: None, *places_on(QRect(0, 0, *size))[1:])
        for view in views:
            window.show_view(view)
            qapp.processEvents()
            with window.felt.manner.kept():
                assert list(flaws(window, CROWDED_PX)) == []
                assert "Banque" in words(window.felt)
        assert window.findChild(QPushButton, "cards.jam").text() == "Bourrage"
        discard(window)


def test_a_spot_shows_its_own_name_and_chips_with_their_total_in_a_square_beside_them(views, show):
    view = views[1]
    felt = show(view).felt
    for stack in view.stacks:
        place = felt.places(view).spots[stack.spot]
        assert words(felt, place)[0] == stack.label
        if stack.chips:
            (chips,), square = of_kind(Chips, felt, place), of_kind(Box, felt, place)[-1].rect
            assert chips.values[-1] == stack.chips[-1]
            assert words(felt, square) == [money(sum(stack.chips))]
            assert square.width == pytest.approx(square.height, rel=0.15)
            assert 0 < square.x - chips.rect.right < square.width


def test_names_stand_left_of_the_hands_and_arrows_over_the_winning_cards(views, show):
    assert not of_kind(Arrow, show(views[2]).felt)
    view = views[-1]
    felt = show(view).felt
    places = felt.places(view)
    for hand, place in ((view.hand, places.own), (view.house_hand, places.house)):
        assert words(felt, place.name)[1].startswith(hand.name)
        assert place.name.right < place.cards[0].x
        assert place.name.y < place.cards[0].qt().center().y() < place.name.bottom
    pointed_at = [
        card.card
        for arrow, card in product(of_kind(Arrow, felt), of_kind(Card, felt))
        if meet(arrow.rect, card.rect)
    ]
    assert sorted(pointed_at) == sorted(view.winning_cards) != []


def test_the_limits_are_at_the_top_left_and_every_pay_table_beneath_them(views, show, qtbot):
    view = views[0]
    window = show(view)
    sign, felt = on_screen(window.sign), on_screen(window.felt)
    assert sign.left() == felt.left()
    assert sign.top() <= felt.top()
    titles = []
    for _ in 3 * view.game.pay_tables:  # A long one takes several pages.
        shown = [text.text for text in sorted(of_kind(Text, window.sign), key=lambda text: text.rect.y)]
        assert shown[:3] == ["Limits, EUR", "Ante", "5–200"]
        titles += (text for text in shown if text.endswith(" pays"))
        assert not list(flaws(window, CROWDED_PX))
        qtbot.mouseClick(window.sign, Qt.MouseButton.LeftButton)
    assert set(titles) == {f"{table.label} pays" for table in view.game.pay_tables}
    if view.game.name == "casino-holdem":
        assert titles[0] == "AA pays"


# With a desktop's panel on the smallest, and upright.
@pytest.mark.parametrize(
    "size",
    [*SCREENS, (1024, 738), (1152, 864), (1280, 720), (1280, 800), (1280, 1024), (3440, 1440), (1080, 1920)],
)
def test_no_window_covers_another_or_leaves_the_screen(qapp, size):
    screen = QRect(40, 30, *size)
    (kiosk, *places), display = with_display(places_on(screen), screen)
    assert display or size not in [(1366, 768), (1920, 1080), (1080, 1920)]
    window = opened(lambda move: None, *places)
    qapp.processEvents()
    windows = [kiosk, display or kiosk, *(part.window().geometry() for part in (window.felt, window.sign))]
    discard(window)
    assert kiosk.width() >= 800 and kiosk.height() >= 500
    assert all(map(screen.contains, windows))
    assert not any(a.intersects(b) for a, b in combinations(set(windows), 2))


def test_closing_the_column_closes_the_strip(qapp):
    window = opened(lambda move: None, *places_on(QRect(0, 0, 1024, 768))[1:])
    window.sign.window().close()
    assert not window.isVisible()
    discard(window)
