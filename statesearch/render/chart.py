"""A bar chart with a row for each label, and a panel for each measure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from statesearch.render.colors import FAINT, PATH
from statesearch.render.figure import LINE, MARGIN
from statesearch.render.shapes import Caption, Figure, Stroke, text_width
from statesearch.support.text import clipped, plain

BAR, PANEL = 220, 320
MOST_ROWS = 300


def bar_chart(title: str, labels: Sequence[str], panels: Mapping[str, Sequence[float]]) -> Figure:
    """Each panel's bars begin at 0, and have their values beside them."""
    if len(labels) > MOST_ROWS:
        title += f" (the first {MOST_ROWS} rows)"
    title, labels = plain(title), [clipped(plain(label), 100) for label in labels[:MOST_ROWS]]
    left = MARGIN + round(max(map(text_width, labels), default=0)) + 24
    rows = range(MARGIN + 5 * LINE // 2, MARGIN + (len(labels) + 2) * LINE, LINE)
    figure = Figure(left + PANEL * len(panels), rows.stop + MARGIN, title)
    figure.shapes.append(Caption(MARGIN, MARGIN + LINE / 2, title, 17, bold=True))
    figure.shapes += [Caption(MARGIN, y, label) for y, label in zip(rows, labels, strict=True)]
    for at, (name, values) in enumerate(panels.items()):
        x, most = left + at * PANEL, max(values[:MOST_ROWS], default=0) or 1
        figure.shapes.append(Caption(x, rows.start - LINE, name, color=FAINT))
        for y, value in zip(rows, values, strict=False):
            end = x + BAR * value / most
            text = f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
            figure.shapes += [Stroke([(x, y), (end, y)], 8, PATH), Caption(end + 10, y, text)]
    return figure
