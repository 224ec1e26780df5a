"""NoGraphs, which like statesearch takes a function for the moves."""

import nographs
from common import Stopwatch, grid_moves, main, read_costs, read_puzzle, read_walls, slide


def walls(path):
    cells, breaks = read_walls(path)
    rows, cols = len(cells), len(cells[0])
    watch = Stopwatch()
    best = [[-1] * cols for _ in cells]  # it has no dominance, so the moves keep this table

    def successors(state, _traversal):
        row, col, breaks = state
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols and (left := breaks - cells[r][c]) > best[r][c]:
                best[r][c] = left
                yield r, c, left

    search = nographs.TraversalBreadthFirst(successors).start_from((0, 0, breaks))
    for row, col, _ in search:
        if row == rows - 1 and col == cols - 1:
            return watch.stop(search.depth + 1)
    return watch.stop(-1)


def boards(path):
    start, beside = read_puzzle(path)
    watch = Stopwatch()

    def successors(board, _traversal):
        for cell in beside[board & 15]:
            yield slide(board, cell)

    search = nographs.TraversalBreadthFirst(successors).start_from(start)
    return watch.stop(1 + sum(1 for _ in search))


def dijkstra(path):
    successors, goal = grid_moves(read_costs(path))
    watch = Stopwatch()
    search = nographs.TraversalShortestPaths(successors).start_from((0, 0), build_paths=True)
    search.go_to(goal)
    return watch.stop(search.distance, path=len(search.paths[goal]))


main(walls, boards, dijkstra)
