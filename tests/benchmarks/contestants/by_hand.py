"""Python as a good contestant writes it: flat lists, a border, no calls in the inner loop."""

from collections import deque
from heapq import heappop, heappush

from common import Stopwatch, main, read_arcs, read_costs, read_puzzle, read_walls

INFINITY = float("inf")


def bordered(rows, border):
    """The cells in one list with a border, the stride, and where the first and last cells are."""
    stride = len(rows[0]) + 1
    cells = [border] * stride
    for row in rows:
        cells += [*row, border]
    return cells + [border] * stride, stride, stride, len(cells) - 2


def walls(path):
    rows, breaks = read_walls(path)
    watch = Stopwatch()
    cells, stride, start, goal = bordered(rows, breaks + 1)
    best = [-1] * len(cells)
    best[start] = breaks
    queue = deque([(start, breaks, 1)])
    while queue:
        cell, breaks, length = queue.popleft()
        if cell == goal:
            return watch.stop(length)
        for near in (cell - stride, cell + stride, cell - 1, cell + 1):
            left = breaks - cells[near]
            if left > best[near]:
                best[near] = left
                queue.append((near, left, length + 1))
    return watch.stop(-1)


def walls_by_rows(path):
    """The same search as most accepted solutions have it: nested lists and bounds checks."""
    return cells_by_rows(*read_walls(path))


def eliminations_by_rows(path):
    cells = cells_by_rows(*read_json_lines(path))
    return -1 if cells < 0 else cells - 1


def cells_by_rows(grid, breaks):
    rows, cols = len(grid), len(grid[0])
    best = [[-1] * cols for _ in grid]
    best[0][0] = breaks
    queue = deque([(0, 0, breaks, 1)])
    while queue:
        row, col, breaks, length = queue.popleft()
        if row == rows - 1 and col == cols - 1:
            return length
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols:
                left = breaks - grid[r][c]
                if left > best[r][c]:
                    best[r][c] = left
                    queue.append((r, c, left, length + 1))
    return -1


def read_json_lines(path):
    import json

    with open(path) as file:
        return list(map(json.loads, file))


def health_by_rows(path):
    """The usual solution: 0-1 BFS, with nested lists and bounds checks."""
    grid, health = read_json_lines(path)
    rows, cols = len(grid), len(grid[0])
    damage = [[INFINITY] * cols for _ in grid]
    damage[0][0] = grid[0][0]
    queue = deque([(0, 0)])
    while queue:
        row, col = queue.popleft()
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols and damage[row][col] + grid[r][c] < damage[r][c]:
                damage[r][c] = damage[row][col] + grid[r][c]
                queue.append((r, c)) if grid[r][c] else queue.appendleft((r, c))
    return "true" if damage[-1][-1] < health else "false"


def health(path):
    rows, health = read_json_lines(path)
    cells, stride, start, goal = bordered(rows, health)
    best = [0] * len(cells)
    best[start] = health - cells[start]
    queue = deque([start])
    while queue and best[goal] <= 0:
        cell = queue.popleft()
        for near in (cell - stride, cell + stride, cell - 1, cell + 1):
            left = best[cell] - cells[near]
            if left > best[near]:
                best[near] = left
                queue.append(near) if cells[near] else queue.appendleft(near)
    return "true" if best[goal] > 0 else "false"


def boards(path):
    start, beside = read_puzzle(path)
    watch = Stopwatch()
    seen, queue = {start}, [start]
    for board in queue:
        tiles, blank = board >> 4, board & 15
        for cell in beside[blank]:
            tile = tiles >> 4 * cell & 15
            moved = (tiles ^ tile << 4 * cell ^ tile << 4 * blank) << 4 | cell
            if moved not in seen:
                seen.add(moved)
                queue.append(moved)
    return watch.stop(len(seen))


def dijkstra(path):
    rows = read_costs(path)
    watch = Stopwatch()
    cells, stride, start, goal = bordered(rows, INFINITY)
    best = [INFINITY] * len(cells)
    best[start] = 0
    heap = [(0, start)]
    while heap[0][1] != goal:
        cost, cell = heappop(heap)
        if cost == best[cell]:
            for near in (cell - stride, cell + stride, cell - 1, cell + 1):
                total = cost + cells[near]
                if total < best[near]:
                    best[near] = total
                    heappush(heap, (total, near))
    return watch.stop(best[goal])


def keys(path):
    with open(path) as file:
        cells, stride, _, _ = bordered(file.read().split(), "#")
    bits = {key: 1 << bit for bit, key in enumerate({c for c in cells if c.islower()})}
    gives = [bits.get(cell, 0) for cell in cells]
    needs = [0 if cell in ".@" or cell in bits else bits.get(cell.lower(), -1) for cell in cells]
    every_key, start = sum(bits.values()), cells.index("@")
    seen, queue = {(start, 0)}, deque([(start, 0, 0)])
    while queue:
        cell, held, moves = queue.popleft()
        if held == every_key:
            return moves
        for near in (cell - stride, cell + stride, cell - 1, cell + 1):
            if not needs[near] & ~held and (state := (near, held | gives[near])) not in seen:
                seen.add(state)
                queue.append((*state, moves + 1))
    return -1


def dimacs(path, source, target):
    arcs = {}
    for tail, head, cost in read_arcs(path):
        arcs.setdefault(tail, []).append((head, cost))
    best, heap, target = {int(source): 0}, [(0, int(source))], int(target)
    while heap:
        cost, node = heappop(heap)
        if node == target:
            return cost
        if cost == best[node]:
            for head, step in arcs.get(node, ()):
                if cost + step < best.get(head, INFINITY):
                    best[head] = cost + step
                    heappush(heap, (cost + step, head))
    return -1


main(
    walls,
    walls_by_rows,
    eliminations_by_rows,
    health,
    health_by_rows,
    boards,
    dijkstra,
    keys,
    dimacs,
)
