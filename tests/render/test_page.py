"""The replay page, in a real browser."""

import os
import shutil

import pytest

from render.browser import Browser
from render.worlds import DETOUR, SEALED, Walls, doubling, grid_of, hills, leaping, random_grid
from statesearch import OptionError, Space, save_picture, solve, tradeoffs
from statesearch.render import budgets, packing, page
from statesearch.render.replay import replay

NASTY = '</script><!--<script><img src=x onerror="alert(1)">$style\x1b'
PIXELS = """{
    const copy = new OffscreenCanvas(5, 5).getContext("2d");
    copy.drawImage(document.getElementById("cells"), 0, 0);
    copy.getImageData(0, 0, 5, 5).data.join();
}"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        if os.environ.get("CI"):
            pytest.fail("CI must install chromium")
        pytest.skip("there is no chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(chromium, tmp_path):
    """Opens the page of a result, and afterwards checks that it was quiet and self-contained."""
    path = tmp_path / "page.html"

    def opened(result, title=None, **size):
        save_picture(result, path, title=title)
        chromium.open(path, **size)
        return chromium

    yield opened
    chromium.value("0")
    assert chromium.problems == []
    assert [url for url in chromium.requests if not url.startswith(("data:", "blob:"))] == [
        path.as_uri()
    ]


def rows(tab, selector):
    cells = "(row) => [...row.cells].map((cell) => cell.textContent)"
    return tab.value(f"[...document.querySelectorAll('{selector} tr')].map({cells})")


def step(tab):
    return int(tab.value("document.getElementById('scrub').value"))


def visible(tab, selector):
    return tab.value(f"getComputedStyle(document.querySelector('{selector}')).display != 'none'")


def point_at(tab, grid, row, col):
    tab.point("#board", (col + 0.5) / grid.cols, (row + 0.5) / grid.rows)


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


def test_a_leap_is_an_arc(show):
    line = show(solve(leaping())).value("document.querySelector('.casing').getAttribute('d')")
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


@pytest.mark.parametrize("budget", [packing.BUDGET, 900])
def test_a_large_search_takes_larger_steps_and_says_what_it_leaves_out(show, monkeypatch, budget):
    for module in (packing, page):
        monkeypatch.setattr(module, "MAX_SINGLE_STEPS", 10)
    monkeypatch.setattr(packing, "BUDGET", budget)
    monkeypatch.setattr(packing, "CHUNK_BYTES", 64)
    space = Walls(random_grid(24, 24, 0.36), 5)
    result = solve(space, engine="interpreted")
    tab, visits = show(result), replay(result).visits
    assert 100 < step(tab) <= packing.LARGE_STEPS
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
    monkeypatch.setattr(budgets, "MAX_SECONDS", 0.05)
    endless = Space([0], lambda n: [(n + 1, 1)], lambda n: n == 3, dominance=lambda n: (n, 0))
    table = budgets.budget_table(solve(endless, engine="interpreted"), None)
    assert table.rows == [("3", "0", "0")]
    assert table.note.startswith("Cut short")


def test_a_grid_that_no_browser_can_hold_is_refused(tmp_path):
    result = solve(Walls(grid_of("01" + "0" * 40_000), 0))
    with pytest.raises(OptionError, match=r"save it as \.png or \.svg"):
        save_picture(result, tmp_path / "x.html")
