"""Whole spaces: published layer counts, memory, and `explore` against a hand-written search.

    python tests/benchmarks/run.py whole_spaces [NAME...]

Each runs in a process of its own, after a run that warms the cache.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import deque

from statesearch import Problem, Space, distances, hookimpl

# As collected by the CayleyPy project.
LAYERS = {
    "pancakes10": "1 9 72 575 3963 22825 106461 377863 919365 1309756 814678 73232",
    "pancakes11": "1 10 90 809 6429 43891 252737 1174766 4126515 9981073 14250471 9123648 956354 6",
    "cube": "1 9 54 321 1847 9992 50136 227536 870072 1887748 623800 2644",
}
LEVEL = """\
#########
#   #   #
# $   $ #
#  . .  #
#  #@   #
# $ . $ #
#  .#   #
#########
"""
STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))
# For the faces U, R and F of a 2 x 2 x 2 cube: where each corner comes from, and how it twists.
QUARTER_TURNS = (
    ((3, 0, 1, 2, 4, 5, 6), (0, 0, 0, 0, 0, 0, 0)),
    ((4, 1, 2, 0, 6, 5, 3), (2, 0, 0, 1, 1, 0, 2)),
    ((1, 5, 2, 3, 0, 4, 6), (1, 2, 0, 0, 2, 1, 0)),
)


def flips(stack):
    for top in range(2, len(stack) + 1):
        yield stack[:top][::-1] + stack[top:], 1


def turns(cube):
    """Each corner is three times its number, plus its twist."""
    for sources, twists in QUARTER_TURNS:
        turned = cube
        for _ in range(3):
            turned = tuple(
                turned[sources[at]] // 3 * 3 + (turned[sources[at]] + twists[at]) % 3
                for at in range(7)
            )
            yield turned, 1


SPACES = {
    "pancakes10": Space([tuple(range(10))], flips),
    "pancakes11": Space([tuple(range(11))], flips),
    "cube": Space([tuple(range(0, 21, 3))], turns),
}


def sokoban(text):
    cells = {(r, c): x for r, row in enumerate(text.splitlines()) for c, x in enumerate(row)}
    floor = {cell for cell, letter in cells.items() if letter != "#"}
    [player], boxes, targets = (
        frozenset(cell for cell, letter in cells.items() if letter == wanted) for wanted in "@$."
    )

    def moves(state):
        (row, col), boxes = state
        for down, right in STEPS:
            step, beyond = (row + down, col + right), (row + 2 * down, col + 2 * right)
            if step not in floor:
                continue
            if step not in boxes:
                yield (step, boxes), 1
            elif beyond in floor and beyond not in boxes:
                yield (step, boxes - {step} | {beyond}), 1

    return Space([(player, boxes)], moves, lambda state: state[1] == targets)


@hookimpl
def statesearch_problem():
    return Problem("Sokoban", lambda source: sokoban(source.text))


def explore_by_hand():
    space = sokoban(LEVEL)
    [start] = space.starts()
    before, queue = {start: []}, deque([start])
    while queue:
        state = queue.popleft()
        for child, _ in space.successors(state):
            if child not in before:
                before[child] = []
                queue.append(child)
            before[child].append(state)
    left = {state: 0 for state in before if space.is_goal(state)}
    queue = deque(left)
    while queue:
        state = queue.popleft()
        for parent in before[state]:
            if parent not in left:
                left[parent] = left[state] + 1
                queue.append(parent)
    hardest = {"cost": max(left.values())}
    return {"states": len(before), "dead_ends": len(before) - len(left), "hardest": hardest}


def read_table(name):
    began = time.perf_counter()
    table = distances(SPACES[name])
    searched = time.perf_counter()
    layers, highest = table.layers(), max(table.values())
    assert table[SPACES[name].starts()[0]] == 0 and highest == len(layers) - 1
    assert " ".join(map(str, layers.values())) == LAYERS[name]
    return {"search": searched - began, "reading": time.perf_counter() - searched}


def run(*arguments, text=""):
    """What a process prints, its seconds, and its peak in MB."""
    began, pipe = time.perf_counter(), subprocess.PIPE
    process = subprocess.Popen([sys.executable, *arguments], stdin=pipe, stdout=pipe, text=True)
    process.stdin.write(text)
    process.stdin.close()
    output = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return json.loads(output), time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(SPACES)} or sokoban")
    parser.add_argument("--here", action="store_true", help="run one in this process")
    arguments = parser.parse_args()
    for name in arguments.names or ["pancakes10", "cube", "sokoban", "pancakes11"]:
        if arguments.here:
            print(json.dumps(explore_by_hand() if name == "sokoban" else read_table(name)))
        elif name == "sokoban":
            command = ("-m", "statesearch", "explore", __file__, "--json")
            _, (ours, seconds, peak) = (run(*command, text=LEVEL) for _ in range(2))
            theirs, their_seconds, their_peak = run(__file__, "--here", name)
            assert (ours["states"], ours["dead_ends"]) == (theirs["states"], theirs["dead_ends"])
            assert ours["hardest"]["cost"] == theirs["hardest"]["cost"]
            print(
                f"sokoban, {ours['states']:,} states: explore {seconds:.2f} s, {peak:.0f} MB;"
                f" by hand {their_seconds / seconds:.1f} times as long, {their_peak:.0f} MB"
            )
        else:
            _, (times, _, peak) = (run(__file__, "--here", name) for _ in range(2))
            print(
                f"{name}: the layers match; search {times['search']:.2f} s; layers, the highest"
                f" value and a look-up {times['reading']:.2f} s; peak {peak:.0f} MB"
            )


if __name__ == "__main__":
    main()
