"""The replay page, in a real browser."""

import math
import os
import re
import shutil

import pytest

from render import worlds
from render.browser import Chromium, Firefox
from render.worlds import DETOUR, SEALED, Walls, doubling, grid_of, hills, leaping, random_grid
from statesearch import Drawing, Grid, OptionError, Space, save_picture, solve, tradeoffs
from statesearch.render import compression, page, resource_table
from statesearch.render.replay import replay

NASTY = '</script><!--<script><img src=x onerror="alert(1)">$style\x1b'
PIXELS = """{
    const copy = new OffscreenCanvas(5, 5).getContext("2d");
    copy.drawImage(document.getElementById("cells"), 0, 0);
    copy.getImageData(0, 0, 5, 5).data.join();
}"""


@pytest.fixture(
    scope="module",
    params=["chromium", pytest.param("firefox", marks=pytest.mark.thorough)],
)
def browser(request, tmp_path_factory):
    name = request.param
    program = next(filter(None, map(shutil.which, [name, f"{name}-browser", f"{name}-esr"])), None)
    if program is None:
        if os.environ.get("CI"):
            pytest.fail(f"CI must install {name}")
        pytest.skip(f"there is no {name}")
    tab = {"chromium": Chromium, "firefox": Firefox}[name](program, tmp_path_factory.mktemp(name))
    yield tab
    tab.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page of a result, and afterwards checks that it was quiet and self-contained."""
    path = tmp_path / "page.html"

    def opened(result, title=None, **size):
        save_picture(result, path, title=title)
        browser.open(path, **size)
        return browser

    yield opened
    browser.value("0")
    assert browser.problems == []
    assert [url for url in browser.requests if not url.startswith(("data:", "blob:"))] == [
        path.as_uri()
    ]


def rows(tab, selector):
    cells = "(row) => [...row.cells].map((cell) => cell.textContent)"
    return tab.value(f"[...document.querySelectorAll('{selector} tr')].map({cells})")


def step(tab):
    return int(tab.value("document.getElementById('scrub').value"))


def visible(tab, selector):
    return tab.value(f"getComputedStyle(document.querySelector('{selector}')).display != 'none'")


def point_at(tab, grid, row, col, click=False):
    tab.point("#board", (col + 0.5) / grid.cols, (row + 0.5) / grid.rows, click)


def middle(tab, selector):
    box = tab.box(selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def pieces(tab):
    """The pieces from left to right, each with its column on a board of one row."""
    tab.value("document.getAnimations().forEach((animation) => animation.finish())")
    found = "(text) => [text.textContent, text.getAttribute('x')]"
    texts = tab.value(f"[...document.querySelectorAll('#pieces text')].map({found})")
    return {piece: int(float(x) // 56) for piece, x in texts}


def test_it_plays_pauses_and_ends_with_the_path(show):
    tab = show(solve(Walls(DETOUR, 1)))
    total, finished = step(tab), tab.value(PIXELS)
    tab.point("#play", click=True)
    tab.wait(f"((step) => step >= 2 && step < {total})(document.getElementById('scrub').value)")
    assert tab.text("#play") == "Pause"
    tab.point("#play", click=True)
    assert tab.text("#play") == "Play"
    assert 2 <= step(tab) < total
    assert tab.value(PIXELS) != finished
    assert not visible(tab, "#route")
    tab.press("End", ",", " ")
    tab.wait("document.getElementById('play').textContent == 'Play'")
    assert (step(tab), tab.value(PIXELS)) == (total, finished)
    assert visible(tab, "#route")


def test_it_steps_and_scrubs_by_mouse_and_keyboard(show):
    result = solve(Walls(DETOUR, 1))
    tab, total = show(result), result.stats.expanded + 1
    tab.press("Home")
    blank = tab.value(PIXELS)
    tab.press(",", "ArrowRight", ".", ".", "ArrowLeft")
    assert tab.text("#position") == f"2 of {total} visits"
    assert tab.value(PIXELS) != blank
    tab.point("#forward", click=True)
    assert step(tab) == 3
    tab.point("#back", click=True)
    assert step(tab) == 2
    tab.point("#scrub", click=True)
    assert abs(step(tab) - total / 2) <= 1


def test_a_layer_shows_only_its_own_visits(show):
    result = solve(Walls(DETOUR, 1))
    tab, states = show(result), list(replay(result).visits.states())
    tab.press("Home")
    blank = tab.value(PIXELS).split(",")
    tab.press("End")
    for name, layers in (("1", {1}), ("0", {0}), ("all", {0, 1})):
        tab.press("]")
        assert tab.value("document.getElementById('layer').selectedOptions[0].text") == name
        pixels = tab.value(PIXELS).split(",")
        lit = {divmod(at // 4, 5) for at in range(100) if pixels[at] != blank[at]}
        assert lit == {(row, col) for row, col, left in states if left in layers}
    tab.value("document.getElementById('layer').focus()")
    tab.press("ArrowDown")
    assert "cost to reach a cell" in tab.text("#legend")


def test_pointing_at_a_cell_tells_why_it_was_visited_again(show):
    tab = show(solve(Walls(DETOUR, 1)))
    point_at(tab, DETOUR, 2, 3)
    assert tab.text("#cell-name") == "Row 2, column 3: open"
    assert rows(tab, "#cell-visits") == [
        ["cost", "breaks left", "state"],
        ["5", "0", "(2, 3, 0)"],
        ["7", "1", "(2, 3, 1)"],
    ]


def test_the_keyboard_reaches_the_cells(show):
    tab = show(solve(Walls(DETOUR, 1)))
    for _ in range(8):
        if tab.value("document.activeElement.id") != "window":
            tab.press("Tab")
    tab.press("ArrowUp", "ArrowDown", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert tab.text("#cell-name") == "Row 1, column 1: wall"


@pytest.mark.parametrize("middle", ["00100", "00000"])
def test_a_jump_is_an_arc_between_two_stops(show, middle):
    tab = show(solve(leaping(middle)))
    assert tab.value("document.querySelectorAll('.stop').length") == 2
    line = tab.value("document.querySelector('.casing').getAttribute('d')")
    assert [letter for letter in line if letter.isalpha()] == list("MLQL")
    assert "NaN" not in line


def test_the_tables(show):
    result = solve(Walls(DETOUR, 1))
    tab = show(result)
    assert rows(tab, "aside section:first-child") == [
        ["cost", "used", "breaks left"],
        ["8", "1", "0"],
        ["16", "0", "1"],
    ]
    assert ["expanded", str(result.stats.expanded)] in rows(tab, "aside section:last-child")


def test_it_fits_a_phone_and_zooms_inside_its_frame(show):
    tab = show(solve(Walls(random_grid(20, 60, 0.2), 1)), "x" * 200, width=340)
    width = "document.getElementById('board').offsetWidth"
    fitted = tab.value(width)
    assert 240 < fitted < 340
    tab.press("+")
    assert tab.value(width) == pytest.approx(2 * fitted, abs=1)
    assert tab.value("document.documentElement.scrollWidth") <= 340


@pytest.mark.parametrize("budget", [compression.BUDGET, 900])
def test_a_large_search_takes_larger_steps_and_says_what_it_leaves_out(show, monkeypatch, budget):
    for module in (compression, page):
        monkeypatch.setattr(module, "MAX_SINGLE_STEPS", 10)
    monkeypatch.setattr(compression, "BUDGET", budget)
    monkeypatch.setattr(compression, "CHUNK_BYTES", 64)
    space = Walls(random_grid(24, 24, 0.36), 5)
    result = solve(space, engine="interpreted")
    tab, visits = show(result), replay(result).visits
    assert 100 < step(tab) <= compression.LARGE_STEPS
    notes = tab.text("#notes")
    assert ("only the first" in notes) == (budget == 900)
    kept = int(notes.split("first ")[1].split()[0]) if notes else None
    for cell in [(0, 0), (7, 9), (12, 12), (15, 8), (23, 23)]:
        point_at(tab, space.grid, *cell)
        pairs = zip(visits.states(), visits.costs(), strict=True)
        expected = [[str(cost), str(state[2])] for state, cost in pairs if state[:2] == cell]
        assert rows(tab, "#cell-visits")[1:] == expected[:kept]


@pytest.mark.parametrize(
    ("unit", "shown"), [(0.1, "0.9"), (10**8, "900000000"), (10**12 + 1, "9000000000000")]
)
def test_costs_of_other_kinds(show, unit, shown):
    grid = grid_of("127")
    tab = show(solve(hills(grid, lambda value: value * unit)))
    point_at(tab, grid, 0, 2)
    assert tab.text("#cell-name") == "Row 0, column 2: value 7"
    assert rows(tab, "#cell-visits")[1][0] == shown


def test_no_way_through(show):
    tab = show(solve(Walls(SEALED, 1)))
    assert "No way through" in tab.text("header")
    point_at(tab, SEALED, 2, 4)
    assert tab.text("#cell-visits") == "Never visited."


def test_a_result_with_no_search_to_replay_still_shows_its_path(show):
    tab = show(tradeoffs(Walls(DETOUR, 1))[-1])
    tab.press(" ", ".", "]")
    assert not visible(tab, "#transport")
    assert tab.value("document.querySelector('#route .path').getTotalLength()") > 0


@pytest.mark.parametrize("grid", [True, False])
def test_text_stays_text(show, grid):
    names = {"terrain": {1: NASTY}, "event": NASTY, "layer_name": NASTY}
    space = Walls(DETOUR, 1, {**names, "layer_label": lambda layer: NASTY})
    tab = show(solve(space if grid else doubling(names=(NASTY, NASTY))), NASTY)
    assert tab.text("h1") == tab.value("document.title") == NASTY.replace("\x1b", "\\x1b")
    assert "<img src=x" in tab.text("#legend" if grid else "aside")
    assert tab.value("document.images.length") == 0


def test_a_table_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(resource_table, "MAX_SECONDS", 0.05)
    endless = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 3, dominance=lambda n: (n, 0))
    table = resource_table.budget_table(solve(endless, engine="interpreted"), None)
    assert table.rows == [("3", "0", "0")]
    assert table.note.startswith("Cut short")


def test_a_grid_that_no_browser_can_hold_is_refused(tmp_path):
    result = solve(Walls(grid_of("01" + "0" * 40_000), 0))
    with pytest.raises(OptionError, match=r"save it as \.png or \.svg"):
        save_picture(result, tmp_path / "x.html")


OPEN = Grid([bytes(80)] * 60)


def test_a_click_pins_a_cell_and_zoom_holds_it_still(show):
    tab = show(solve(Walls(OPEN, 0)))
    point_at(tab, OPEN, 40, 30, click=True)
    place, width = middle(tab, "#cursor"), tab.box("#board")["width"]
    point_at(tab, OPEN, 2, 70)  # on the way to the button
    for _ in range(2):
        tab.point("#zoom-in", click=True)
    assert tab.text("#cell-name") == "Row 40, column 30: open"
    assert tab.box("#board")["width"] == pytest.approx(4 * width, abs=1)
    assert math.dist(middle(tab, "#cursor"), place) < 3
    tab.press("Escape")
    assert tab.text("#cell-name") == "Cell"


def test_with_no_pin_zoom_holds_the_middle_and_dragging_pans(show):
    tab = show(solve(Walls(OPEN, 0)))
    point_at(tab, OPEN, 2, 70)
    tab.press("+", "+")
    x, y = middle(tab, "#window")
    assert math.dist(middle(tab, "#board"), (x, y)) < 12  # half a scroll bar each way
    before = tab.box("#board")
    tab.mouse("mousePressed", x, y)
    tab.mouse("mouseMoved", x + 120, y - 70)
    tab.mouse("mouseReleased", x + 120, y - 70)
    after = tab.box("#board")
    assert (after["x"] - before["x"], after["y"] - before["y"]) == pytest.approx((120, -70), abs=1)
    assert not visible(tab, "#unpin")


def test_an_event_beside_the_start_is_on_top_and_a_click_goes_there(show):
    tab = show(solve(Walls(Grid([[0, 1] + [0] * 998]), 1)))
    x, y = middle(tab, "#events .event")
    assert math.dist((x, y), middle(tab, "#ends .end:last-of-type")) < 2
    red, green, blue = tab.screenshot().getpixel((round(x), round(y) - 4))[:3]
    assert min(red, green) > blue + 80  # yellow, and not the start's white
    tab.press("+", "Home")
    tab.point("#event-list button", click=True)
    assert tab.text("#cell-name") == "Row 0, column 1: wall"
    assert math.dist(middle(tab, "#events .event"), middle(tab, "#ends .end:last-of-type")) > 15
    frame = tab.box("#window")
    assert frame["left"] < middle(tab, "#events .event")[0] < frame["right"]


def test_damage_on_the_start_cell_is_shown_and_the_heading_counts_cells_and_moves(show):
    tab = show(worlds.health_walk())
    assert "damage taken (4, counting the start and the goal)" in tab.text("#legend")
    assert tab.text("#event-list button") == "row 0, column 0"
    assert "Cost 3 in 4 moves, optimal; 5 cells on the path" in tab.text("header")


@pytest.mark.parametrize("control", ["#zoom-in", "#forward", "#scrub", "#layer", "#cell-visits"])
def test_the_listed_keys_work_whichever_control_has_the_focus(show, control):
    tab = show(solve(Walls(random_grid(20, 30, 0.2), 1)))
    total = step(tab)
    if control == "#layer":  # a click would open its list
        tab.value("document.getElementById('layer').focus()")
    else:
        tab.point(control, click=True)
    width = tab.box("#board")["width"]
    tab.press("Home", " ")
    assert tab.text("#play") == "Pause"
    tab.press("End")
    assert (step(tab), tab.text("#play"), tab.box("#board")["width"]) == (total, "Play", width)
    assert tab.value("document.getElementById('layer').value") == "-1"


def test_enter_presses_a_button(show):
    tab = show(solve(Walls(DETOUR, 1)))
    total = step(tab)
    tab.point("#back", click=True)
    tab.press("Enter")
    assert step(tab) == total - 2


def test_a_phone_shows_every_visit_to_a_cell(show):
    def waiting(state):
        return [((0, state[1] + 1), 1)]

    def draw():
        return Drawing([[0]], lambda state: (0, 0), layer=lambda state: state[1])

    space = Space([(0, 0)], waiting, lambda state: state[1] == 8, draw=draw)
    tab = show(solve(space), width=340, height=640)
    tab.point("#board", click=True)
    assert len(rows(tab, "#cell-visits")) == 10
    assert tab.box("#cell-visits tr:last-child")["bottom"] <= tab.box("#cell-visits")["bottom"] + 1


def test_a_reached_wall_is_a_wall_with_a_dot_and_the_cursor_shows_on_both(show):
    tab = show(solve(Walls(SEALED, 1)))
    swatch = "(item) => [item.innerText.trim(), item.querySelector('i')?.style.background]"
    legend = dict(tab.value(f"[...document.querySelectorAll('#legend li')].map({swatch})"))
    wall, reached = ([*map(int, re.findall(r"\d+", legend[n]))] for n in ("wall", "wall reached"))
    assert math.dist(wall, reached) < 15
    dots = "document.getElementById('dots').getAttribute('d')"
    assert tab.value(dots)
    tab.press("Home")
    assert not tab.value(dots)
    point_at(tab, SEALED, 1, 3, click=True)
    box, image = tab.box("#cursor .line"), tab.screenshot().convert("L")
    x, y = round(box["x"] + box["width"] / 2), round(box["y"])
    edge = [image.getpixel((x, y + down)) for down in range(-3, 4)]
    assert max(edge) - min(edge) > 180


def test_an_empty_table_says_why(show):
    tab = show(solve(Space([], lambda n: [], bool)))
    assert "Nothing was reached: the space has no start" in tab.text("aside")


def test_without_scripts_it_says_so_and_shows_a_still_picture(show):
    tab = show(solve(Walls(DETOUR, 1)), scripts=False)
    assert "The replay needs JavaScript" in tab.text("main")
    assert not visible(tab, "#player")
    assert tab.value("document.images[0].naturalWidth") > 200


def test_pieces_slide_as_the_moves_are_played(show):
    tab = show(solve(worlds.tiles()))
    assert (tab.text("#position"), pieces(tab)) == ("start", {"1": 0, "12": 1})
    count = "document.getElementById('forward').click(), document.getAnimations().length"
    assert tab.value(count) == 1
    assert (tab.text("#position"), pieces(tab)) == ("move 1 (12)", {"1": 0, "12": 2})
    tab.press(" ")
    tab.wait("document.getElementById('position').textContent == 'move 2 (1)'")
    assert pieces(tab) == {"1": 1, "12": 2}
    assert not visible(tab, "#modes")


def test_a_walker_with_pieces_has_both_the_moves_and_the_search(show):
    tab = show(solve(worlds.Sokoban()))
    tab.press("End")
    assert pieces(tab) == {"@": 4, "o": 5}
    tab.value("document.getElementById('mode').focus()")
    tab.press("ArrowDown")
    assert tab.text("#position") == "4 of 4 visits"
    assert visible(tab, "#route") and not visible(tab, "#pieces")


@pytest.mark.thorough
def test_a_phone_shows_the_pinned_cell_with_its_panel_and_has_large_controls(show):
    tab = show(solve(Walls(random_grid(20, 20, 0.2), 1)), width=360, height=640)
    tab.point("#board", 0.5, 0.8, click=True)
    panel = tab.box("#inspector")
    assert tab.box("#cursor")["bottom"] <= panel["top"] < tab.box("#cell-name")["bottom"] < 640
    controls = "[...document.querySelectorAll('button, select, input')]"
    sides = tab.value(f"{controls}.flatMap((each) => [each.offsetWidth, each.offsetHeight])")
    assert min(filter(None, sides)) >= 44


@pytest.mark.thorough
def test_the_route_of_a_long_grid_shows_with_its_direction_and_its_budget(show):
    tab = show(solve(Walls(Grid([[0] * 2500 + [1] + [0] * 2499]), 3)))
    assert tab.value("+document.querySelector('#route .path').getAttribute('stroke-width')") >= 2
    assert tab.value("document.querySelector('.arrows').getAttribute('d')").count("M") > 5
    assert tab.value("document.getElementById('left').textContent") == "2"
