"""What a user would write instead, on the same spaces. Like `solve`, the searches keep a path."""

import sys
from collections import Counter, deque
from functools import cache
from heapq import heappop, heappush, nsmallest
from math import inf


def path_to(state, parents):
    path = []
    while state is not None:
        path.append(state)
        state = parents[state]
    return path[::-1]


def bfs(space):
    parents = dict.fromkeys(space.starts())
    queue = deque(parents)
    while queue:
        if space.is_goal(state := queue.popleft()):
            return path_to(state, parents)
        for child, _ in space.successors(state):
            if child not in parents:
                parents[child] = state
                queue.append(child)
    return []


def best_first(space, heuristic=None):
    """Dijkstra or A*: the cost and the path, or without a goal, every cost."""
    parents, best = dict.fromkeys(space.starts()), dict.fromkeys(space.starts(), 0)
    heap = [(0, 0, start) for start in best]
    while heap:
        _, cost, state = heappop(heap)
        if cost > best[state]:
            continue
        if space.is_goal(state):
            return cost, path_to(state, parents)
        for child, step in space.successors(state):
            if child not in best or cost + step < best[child]:
                best[child], parents[child] = (paid := cost + step), state
                heappush(heap, (paid + heuristic(child) if heuristic else paid, paid, child))
    return None, best


def idastar(space):
    def descend(path, cost, bound):
        if (key := cost + space.heuristic(path[-1])) > bound or space.is_goal(path[-1]):
            return key, key <= bound
        least = inf
        for child, step in space.successors(path[-1]):
            if child not in path:
                key, is_found = descend([*path, child], cost + step, bound)
                if is_found:
                    return key, True
                least = min(least, key)
        return least, False

    bound, is_found = 0, False
    while not is_found:
        bound, is_found = descend(space.starts(), 0, bound)
    return bound


def beam(space, width):
    parents, layer = dict.fromkeys(space.starts()), dict.fromkeys(space.starts(), 0)
    while not any(map(space.is_goal, layer)):
        following = {}
        for state, cost in layer.items():
            for child, step in space.successors(state):
                if cost + step < following.get(child, -inf if child in parents else inf):
                    following[child], parents[child] = cost + step, state
        kept = nsmallest(width, following, key=lambda x: following[x] + space.heuristic(x))
        layer = {state: following[state] for state in kept}


def over_paths(space, at_goal, combine):
    """A memoised recursion over a space with no cycles."""

    @cache
    def value(state):
        if space.is_goal(state):
            return at_goal
        return combine([(value(child), step) for child, step in space.successors(state)])

    sys.setrecursionlimit(10_000)
    return value(space.starts()[0])


def breaking_walls(space, to_the_end=False):
    """BFS that keeps the most breaks left at each cell. Gives a path for each trade-off."""
    parents, paths = dict.fromkeys(space.starts()), []
    queue, most = deque(parents), {(0, 0): space.breaks}
    while queue and (to_the_end or not paths):
        if space.is_goal(state := queue.popleft()):
            paths.append(path_to(state, parents))
        for child, _ in space.successors(state):
            if child[2] > most.get(child[:2], -1):
                most[child[:2]], parents[child] = child[2], state
                queue.append(child)
    return paths


def count_shortest(space):
    layer, seen = Counter(space.starts()), set(space.starts())
    while layer and not any(map(space.is_goal, layer)):
        following = Counter()
        for state, ways in layer.items():
            for child, _ in space.successors(state):
                if child not in seen:
                    following[child] += ways
        seen.update(layer := following)
    return sum(ways for state, ways in layer.items() if space.is_goal(state))


def graph_of(space):
    import networkx as nx

    graph, queue = nx.DiGraph(), list(space.starts())
    for state in queue:
        for child, step in space.successors(state):
            if child not in graph:
                queue.append(child)
            graph.add_edge(state, child, weight=step)
    return graph


def costs_to_goal(space):
    import networkx as nx

    graph = graph_of(space)
    goals = set(filter(space.is_goal, graph))
    return nx.multi_source_dijkstra_path_length(graph.reverse(copy=False), goals)


def check(space):
    """Test the heuristic, if there is one, and one search, against networkx."""
    truth, heuristic = costs_to_goal(space), getattr(space, "heuristic", lambda state: 0)
    is_admissible = all(heuristic(state) <= rest for state, rest in truth.items())
    return is_admissible and best_first(space, heuristic)[0] == truth[space.starts()[0]]


def profile(space):
    import cProfile

    cProfile.Profile().runcall(best_first, space)


def picture(cells, path, file):
    """The walls and the path alone, as SVG or by Pillow."""
    if file.endswith(".png"):
        from PIL import Image

        image = Image.new("RGB", (len(cells), len(cells)))
        image.putdata([(0, 0, 0) if wall else (255, 255, 255) for row in cells for wall in row])
        for row, col, _ in path:
            image.putpixel((col, row), (255, 0, 0))
        return image.resize((1000, 1000), Image.Resampling.NEAREST).save(file)
    with open(file, "w") as svg:
        svg.write('<svg xmlns="http://www.w3.org/2000/svg">')
        for r, row in enumerate(cells):
            walls = (c for c, wall in enumerate(row) if wall)
            svg.writelines(f'<rect x="{c}" y="{r}" width="1" height="1"/>' for c in walls)
        svg.write(f'<polyline points="{" ".join(f"{c},{r}" for r, c, _ in path)}"/></svg>')
    return None
