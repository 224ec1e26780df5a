"""The states of a path as frames of an animation, for a drawing that has `pieces`."""

from __future__ import annotations

from collections import defaultdict, deque
from typing import Any, NamedTuple

from statesearch.render.world import World
from statesearch.result import Result
from statesearch.support.text import clipped, counted, plain

# The piece that stands where `locate` says, unless another is there.
LOCATED = "@"
# A still picture has at most this many frames, and this many cells in all of them together.
MAX_STILL_FRAMES, MAX_STILL_CELLS = 100, 20_000


class PieceFrame(NamedTuple):
    """The pieces of one state, by cell.

    arrivals: for each cell whose piece is new since the previous state, the cell that it came
        from; None if it came from nowhere.
    """

    caption: str
    pieces: dict[int, str]
    arrivals: dict[int, int | None]


def frames_of(
    result: Result[Any], world: World, most: int | None = None
) -> tuple[list[PieceFrame], list[str]]:
    """The frames of a result, and the notes to show with them. Without a path, only its start.

    A long path gives `most` frames, from its two ends. By default, as many as fit a still picture.
    """
    if world.drawing.pieces is None:
        return [], []
    most = most or max(2, min(MAX_STILL_FRAMES, MAX_STILL_CELLS // len(world.ground)))
    states = result.path if result.solved else world.starts[:1]
    steps = list(range(len(states)))
    left_out = max(len(steps) - most, 0)
    del steps[most // 2 : most // 2 + left_out]

    def frame(step: int) -> PieceFrame:
        pieces = _pieces(world, states[step])
        if step == 0:
            return PieceFrame("start", pieces, {})
        label = result.steps[step - 1].label
        caption = f"move {step:,}" + ("" if label is None else f" ({clipped(plain(label), 20)})")
        return PieceFrame(caption, pieces, _arrivals(_pieces(world, states[step - 1]), pieces))

    notes = [f"{counted(left_out, 'move')} left out of the middle"] if left_out else []
    return list(map(frame, steps)), notes


def _pieces(world: World, state: object) -> dict[int, str]:
    located = {world.cell_of(state): LOCATED} if world.drawing.locate else {}
    return located | world.pieces_of(state)


def _arrivals(before: dict[int, str], after: dict[int, str]) -> dict[int, int | None]:
    """Pair the cells that each kind of piece has left with those that it has entered, in order."""
    vacated: defaultdict[str, deque[int]] = defaultdict(deque)
    for cell, piece in sorted(before.items() - after.items()):
        vacated[piece].append(cell)
    entered = sorted(after.items() - before.items())
    return {cell: vacated[piece].popleft() if vacated[piece] else None for cell, piece in entered}
