"""The colours of the pictures and of the page.

The heat map darkens steadily from pale yellow to blue, and the path is vermilion with a white
outline, so nothing depends on telling red from green. Marks differ in shape as well.
"""

from __future__ import annotations

from functools import cache

from statesearch.render.world import NAMED_TONES, SHADES, WALL

Color = tuple[int, int, int]

PAPER, INK, FAINT = "#ffffff", "#1d2430", "#566070"
PATH, EVENT, PIECE, DOT = "#d53e00", "#ffd60a", "#cfe0f5", "#c9d0dc"

LEVELS = 15
_HEAT: list[Color] = [(255, 245, 184), (196, 232, 190), (124, 202, 208), (88, 156, 218)]
_OPEN: Color = (243, 243, 245)
_WALL_REACHED: Color = (84, 92, 108)
_NAMED: list[Color] = [
    (48, 54, 66),
    (230, 159, 0),
    (170, 85, 150),
    (0, 122, 90),
    (140, 110, 80),
    (110, 100, 200),
]
_PALE_WALL: Color = (150, 156, 170)
# Cell sizes in pixels. Below LARGE, heat shows more than terrain. Below SMALL, walls are pale too.
# From DOTTED, a reached wall is hardly lighter than the others, and gets a dot.
SMALL, LARGE, DOTTED = 2, 4, 12


@cache
def palette(scale: int) -> list[Color]:
    """The colours for cells of `scale` pixels, at `16 * tone + level`. Level 0 is unexplored."""
    shades = [_mix(_OPEN, (110, 100, 90), (shade + 1) / SHADES) for shade in range(SHADES)]
    heats = [_heat(level / (LEVELS - 1)) for level in range(LEVELS)]
    fine, colors = scale < LARGE, []
    named = [_PALE_WALL, *_NAMED[1:]] if scale < SMALL else _NAMED
    for tone, ground in enumerate([_OPEN, *named, *shades]):
        if tone > NAMED_TONES:
            share = 1 - 0.5 * (tone - NAMED_TONES) / SHADES
        else:
            share = 1 if tone == 0 else 0.6 if fine else 0.3
        lit = [_mix(ground, heat, share) for heat in heats]
        # One colour for every reached wall: tinted by heat, they would look like open cells.
        reached = _mix(ground, _WALL_REACHED, 0.15 if scale >= DOTTED else 1)
        colors += [ground, *([reached] * LEVELS if tone == WALL and not fine else lit)]
    return colors


def to_hex(color: Color) -> str:
    """Such as `#ff8800`."""
    return "#" + bytes(color).hex()


def ink_on(color: Color) -> str:
    """A text colour that is readable on this background."""
    return INK if 3 * color[0] + 6 * color[1] + color[2] > 1300 else PAPER


def _heat(share: float) -> Color:
    place = share * (len(_HEAT) - 1)
    stop = min(int(place), len(_HEAT) - 2)
    return _mix(_HEAT[stop], _HEAT[stop + 1], place - stop)


def _mix(first: Color, second: Color, share: float) -> Color:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
