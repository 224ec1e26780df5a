"""What the Python contestants share. Each script runs as `SCRIPT TASK ARGUMENT...`."""

import sys
import time


def main(*tasks):
    """Run the task that the command line names, and print its answer."""
    name, *arguments = sys.argv[1:]
    print({task.__name__: task for task in tasks}[name](*arguments))


class Stopwatch:
    """Times the search alone, for the benchmarks that leave out start-up and reading."""

    def __init__(self):
        self.began = self.latest = time.perf_counter()
        self.facts = {}

    def lap(self, name):
        now = time.perf_counter()
        self.facts[name], self.latest = round(now - self.latest, 3), now

    def stop(self, answer, **facts):
        facts = {"seconds": time.perf_counter() - self.began, **self.facts, **facts}
        # Not json.dumps: importing it would count against the scripts that are timed whole.
        print(repr(facts).replace("'", '"'), file=sys.stderr)
        return answer


def read_walls(path):
    """The rows as bytes of 0 and 1, and the breaks allowed."""
    with open(path, "rb") as file:
        header = file.readline().split()
        rows = file.read().translate(bytes.maketrans(b"01", b"\0\1")).split()
    return rows, int(header[2]) if len(header) > 2 else 1


def read_costs(path):
    with open(path) as file:
        kind = {"int": int, "float": float}[file.readline().split()[2]]
        return [list(map(kind, line.split())) for line in file]


def read_arcs(path):
    with open(path) as file:
        for line in file:
            if line[0] == "a":
                _, tail, head, cost = line.split()
                yield int(tail), int(head), int(cost)


def around(row, col, rows, cols):
    cells = ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
    return [(r, c) for r, c in cells if 0 <= r < rows and 0 <= c < cols]


def grid_moves(costs):
    """A `successors` that both statesearch and NoGraphs, with its second argument, can call."""
    rows, cols = len(costs), len(costs[0])

    def successors(cell, _traversal=None):
        row, col = cell
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols:
                yield (r, c), costs[r][c]

    return successors, (rows - 1, cols - 1)


def read_puzzle(path):
    """The solved board, with the blank's cell in the low four bits, and each cell's neighbors."""
    with open(path) as file:
        rows, cols = map(int, file.read().split())
    cells = range(rows * cols)
    beside = (around(*divmod(cell, cols), rows, cols) for cell in cells)
    start = sum(cell << 4 * cell for cell in cells) << 4
    return start, tuple(tuple(r * cols + c for r, c in near) for near in beside)


def slide(board, cell):
    tiles, blank = board >> 4, board & 15
    tile = tiles >> 4 * cell & 15
    return (tiles ^ tile << 4 * cell ^ tile << 4 * blank) << 4 | cell
