"""The commands, on `wall-break-once`, against a script that reads the same file."""

import json
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

from features import by_hand
from features.registry import Walls, feature, wall_cells

PLUGIN, MAZE = "wall-break-once", "tests/1.in"
SOLUTION = f"""\
import sys
rows, cols = map(int, input().split())
grid, layer, seen, length = sys.stdin.read().split(), [(0, 0, 1)], set(), 1
while layer and not any(at[:2] == (rows - 1, cols - 1) for at in layer):
    near = [(r + a, c + b, k) for r, c, k in layer for a, b in {((0, 1), (1, 0), (0, -1), (-1, 0))}]
    inside = [(r, c, k - int(grid[r][c])) for r, c, k in near if 0 <= r < rows and 0 <= c < cols]
    layer, length = {{at for at in inside if at[2] >= 0}} - seen, length + 1
    seen |= layer
print(length if layer else -1)
"""


def statesearch(*arguments):
    from click.testing import CliRunner

    from statesearch.cli import main

    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    if done.exit_code:
        raise RuntimeError(done.output)
    return done.stdout


def read():
    return Walls([list(map(int, row)) for row in Path(MAZE).read_text().split()[2:]], 1)


def path():
    return by_hand.breaking_walls(read())[0]


def command(name, arguments, alternative, script, side=200):
    """Where `script` gives text, that is what the command must print."""

    @feature(f"command-{name}", alternative, side)
    def make(side):
        rows = ("".join(map(str, row)) for row in wall_cells(side))
        Path(MAZE).parent.mkdir(exist_ok=True)
        Path(MAZE).write_text("\n".join([f"{side} {side}", *rows, ""]))
        Path(MAZE).with_suffix(".ans").write_text(f"{len(path())}\n")
        verb, *rest = arguments.split()
        return (
            lambda: statesearch(verb, PLUGIN, "tests" if verb == "test" else MAZE, *rest),
            lambda: text if isinstance(text := script(), str) else None,
        )


def draw():
    space = read()
    marks = [["#" if wall else "." for wall in row] for row in space.cells]
    for row, col, _ in by_hand.breaking_walls(space)[0]:
        marks[row][col] = "*"
    return list(map("".join, marks))


def picture(file):
    space = read()
    by_hand.picture(space.cells, by_hand.breaking_walls(space)[0], file)


def top():
    import networkx as nx

    graph = by_hand.graph_of(space := read())
    graph.add_edges_from([(state, "end") for state in graph if space.is_goal(state)])
    return list(islice(nx.shortest_simple_paths(graph, space.starts()[0], "end"), 3))


def export(file):
    import networkx as nx

    graph = nx.convert_node_labels_to_integers(by_hand.graph_of(read()), label_attribute="state")
    if file.endswith(".json"):
        Path(file).write_text(json.dumps(nx.node_link_data(graph, edges="edges")))
    else:
        nx.set_node_attributes(graph, {n: str(x) for n, x in graph.nodes("state")}, "state")
        nx.write_graphml(graph, file)


command("run", "run", "deque", lambda: f"{len(path())}\n")
command("path", "run --path --json", "deque", lambda: [json.dumps(path())])
command("draw", "run --draw", "deque and print", draw)
command("svg", "run --picture a.svg", "deque and SVG", lambda: picture("b.svg"))
command("png", "run --picture a.png", "deque and Pillow", lambda: picture("b.png"))
command("page", "run --picture a.html", "deque and SVG", lambda: picture("b.svg"))
command("count", "run --count", "counting by layers", lambda: by_hand.count_shortest(read()))
command("top", "run --top 3", "networkx", top, 32)
command("tradeoffs", "run --tradeoffs", "deque", lambda: by_hand.breaking_walls(read(), True))
command("test", "test", "deque", path)
command(
    "compare",
    "compare --algorithm bfs --algorithm dijkstra",
    "deque and heapq",
    lambda: (path(), by_hand.best_first(read())),
)
command(
    "explore", "explore", "networkx", lambda: Counter(by_hand.costs_to_goal(read()).values()), 100
)
command("check", "check", "networkx and heapq", lambda: by_hand.check(read()), 64)
command("profile", "profile", "cProfile", lambda: by_hand.profile(read()), 100)
command("graphml", "export a.graphml", "networkx", lambda: export("b.graphml"), 64)
command("json", "export a.json", "networkx", lambda: export("b.json"), 64)


@feature("command-stress", "a loop of processes")
def stress(side):
    runs, file = 2 + side * side // 4000, Path("solution.py")
    file.write_text(SOLUTION)

    def loop():
        for _ in range(runs):
            cells = wall_cells(6)
            text = "\n".join(["6 6", *("".join(map(str, row)) for row in cells)])
            subprocess.run(
                [sys.executable, file], input=text, text=True, capture_output=True, check=True
            )
            by_hand.breaking_walls(Walls(cells, 1))

    return lambda: statesearch(
        "stress", PLUGIN, "--solution", file, "--runs", runs, "--seed", 1
    ), loop
