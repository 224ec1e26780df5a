"""`neighbors`, `state_key`, and classes that are equal by a key."""

import pickle
import random
from itertools import islice, pairwise

import networkx as nx
import pytest

from statesearch import (
    Drawing,
    Grid,
    Space,
    SpaceError,
    count_paths,
    cross_check,
    distances,
    optimal_dag,
    shortest_paths,
    solve,
    to_networkx,
    tradeoffs,
)
from statesearch.render.replay import replay


class Piles:
    """Move one counter at a time. The state is a list, and the order of the piles is no matter."""

    def starts(self):
        yield [6, 0, 0]

    def successors(self, piles):
        for source in range(3):
            for target in range(3):
                if source != target and piles[source]:
                    after = list(piles)
                    after[source] -= 1
                    after[target] += 1
                    yield after, 1, (source, target)

    def is_goal(self, piles):
        return piles[0] == piles[1] == piles[2]

    def state_key(self, piles):
        return tuple(sorted(piles))

    def goals(self):
        yield [2, 2, 2]

    predecessors = successors


def is_real(space, path):
    return all(b in [edge[0] for edge in space.successors(a)] for a, b in pairwise(path))


@pytest.mark.parametrize("algorithm", ["bfs", "dijkstra", "idastar", "beam", "anytime"])
def test_mirror_images_count_as_one_and_the_path_is_real(engine, algorithm):
    result = solve(Piles(), algorithm, engine)
    assert (result.cost, result.path[0], result.path[-1]) == (4, [6, 0, 0], [2, 2, 2])
    assert result.stats.engine == engine
    assert algorithm == "idastar" or result.stats.stored <= 7
    for before, step in zip(result.path, result.steps, strict=False):
        assert (step.state, 1, step.label) in Piles().successors(before)
    assert pickle.loads(pickle.dumps(result)).path == result.path


def test_the_backward_half_of_a_path_is_real_too():
    result = solve(Piles(), "bidirectional")
    assert result.cost == 4
    assert is_real(Piles(), result.path)


@pytest.mark.parametrize("to_goal", [False, True])
def test_distances_are_looked_up_by_any_state_with_the_key(engine, to_goal):
    table = distances(Piles(), engine=engine, to_goal=to_goal)
    assert table.stats.engine == engine
    for copy in (table, pickle.loads(pickle.dumps(table))):
        assert (len(copy), copy[[0, 1, 5]]) == (7, 3 if to_goal else 1)
        assert [9, 9, 9] not in copy
        path = copy.path([0, 2, 4])
        assert is_real(Piles(), path)
        assert path[0] == ([0, 2, 4] if to_goal else [6, 0, 0])


def test_the_other_questions_give_real_paths(engine):
    space = Piles()
    dag = optimal_dag(space, engine=engine)
    for copy in (dag, pickle.loads(pickle.dumps(dag))):
        assert copy.count() == len(list(copy.paths())) == 2
        assert all(is_real(space, path) for path in copy.paths())
        assert [0, 0, 6] in copy.states
        assert [step.state for step in copy.steps([0, 6, 0])] == [[1, 5, 0], [0, 5, 1]]
    ranked = list(islice(shortest_paths(space, engine=engine), 4))
    assert [result.cost for result in ranked] == [4, 4, 5, 5]
    assert all(is_real(space, result.path) for result in ranked)
    space.dominance = lambda piles: (tuple(sorted(piles)), 0)
    assert [result.cost for result in tradeoffs(space, engine=engine)] == [4]


def test_pictures_and_graphs_show_the_spaces_own_states(engine):
    space = Piles()
    space.draw = lambda: Drawing(Grid([[0] * 7] * 7), lambda piles: (piles[0], piles[1]))
    result = solve(space, engine=engine)
    assert next(replay(result).visits.states()) == [6, 0, 0]
    assert "image/svg" in result._repr_html_()
    assert nx.shortest_path_length(to_networkx(space), (0, 0, 6), (2, 2, 2)) == 4


def test_check_tests_that_equal_keys_are_equally_far_from_a_goal():
    assert cross_check(Piles()).ok
    careless = Piles()
    careless.state_key = max
    careless.goals = careless.predecessors = None
    careless.starts = lambda: [[4, 1, 1], [4, 2, 0], [3, 3, 0], [3, 2, 1]]
    [finding] = [each for each in cross_check(careless).failures if each.check == "state_key"]
    assert "[3, 3, 0] and [3, 2, 1] share the key 3" in finding.message


def test_a_key_must_be_hashable_and_a_state_must_not_change():
    with pytest.raises(SpaceError, match=r"whose state_key \[1\] is not hashable"):
        solve(Space([[1]], lambda state: [], state_key=sorted))

    def grow(state):
        state.append(0)
        yield state

    with pytest.raises(SpaceError, match="changes a state in place"):
        solve(Space([[]], neighbors=grow, state_key=tuple))


def walk_with_trail(state):
    place, trail = state
    for step, name in ((1, "add"), (place, "double")):
        if place + step <= 3000:
            yield place + step, [*trail, name]


def test_a_trail_is_rebuilt_along_the_path(engine):
    is_goal, key = (lambda state: state[0] == 2999), (lambda state: state[0])
    result = solve(
        Space([(1, [])], is_goal=is_goal, neighbors=walk_with_trail, state_key=key), engine=engine
    )
    assert (result.cost, len(result.path[-1][1]), result.stats.engine) == (19, 19, engine)


def test_a_state_may_be_a_dict(engine):
    def neighbors(counts):
        for name in counts:
            yield {**counts, name: counts[name] + 1}

    space = Space(
        [{"a": 0, "b": 0}],
        is_goal=lambda counts: counts["a"] * counts["b"] == 12,
        neighbors=neighbors,
    )
    space.state_key = lambda counts: tuple(sorted(counts.values()))
    result = solve(space, engine=engine)
    assert (result.cost, result.path[-1], result.stats.engine) == (7, {"a": 4, "b": 3}, engine)


class Node:
    def __init__(self, cells, parent=None, move=None):
        self.cells, self.parent, self.move = cells, parent, move
        self.depth = 0
        self.moves = []

    def __eq__(self, other):
        return self.cells == other.cells

    def __hash__(self):
        return hash(tuple(self.cells))

    def children(self):
        for at in range(len(self.cells) - 1):
            cells = self.cells[:]
            cells[at], cells[at + 1] = cells[at + 1], cells[at]
            child = type(self)(cells, self, at)
            child.depth = self.depth + 1
            child.moves = self.moves + [at]  # noqa: RUF005
            yield child


class ByDerivedKey(Node):
    def __eq__(self, other):
        return min(self.cells, self.cells[::-1]) == min(other.cells, other.cells[::-1])

    def __hash__(self):
        return hash(self.cells[0] + self.cells[-1]) * 31 + hash(self.cells[2])


@pytest.mark.parametrize(("cls", "cost"), [(Node, 5), (ByDerivedKey, 5)])
def test_a_class_may_leave_fields_out_of_its_equality(cls, cost):
    def is_goal(node):
        return node.cells in ([1, 2, 3, 4, 5], [5, 4, 3, 2, 1])

    space = Space([cls([3, 5, 1, 2, 4])], is_goal=is_goal, neighbors=cls.children)
    compiled, interpreted = (solve(space, engine=each) for each in ("compiled", "interpreted"))
    assert (compiled.cost, compiled.stats.engine) == (cost, "compiled")
    assert compiled.stats.stored == interpreted.stats.stored
    last = compiled.path[-1]
    assert (last.depth, last.moves) == (cost, interpreted.path[-1].moves)
    assert last.parent is compiled.path[-2]


def test_a_field_that_equality_leaves_out_is_kept_if_the_search_reads_it():
    space = Space([Node([1, 2, 3])], is_goal=lambda node: node.depth == 3, neighbors=Node.children)
    result = solve(space, engine="compiled")
    assert (result.path[-1].cells, result.stats.engine) == ([3, 2, 1], "compiled")


class ByDict:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __eq__(self, other):
        return self.__dict__ == other.__dict__

    def __hash__(self):
        return hash(tuple(sorted(self.__dict__.items())))


def test_a_class_may_compare_its_dict():
    def neighbors(at):
        return [ByDict(at.x + 1, at.y), ByDict(at.x, at.y + 1)]

    space = Space([ByDict(0, 0)], is_goal=lambda at: at.x * at.y == 35, neighbors=neighbors)
    result = solve(space, "dijkstra", "compiled")
    assert (result.cost, result.stats.engine) == (12, "compiled")
    assert result.stats.stored < 120


def test_neighbors_against_networkx():
    rng = random.Random(5)
    for _ in range(40):
        graph = nx.gnm_random_graph(400, 700, rng.randrange(1000), directed=True)
        table = tuple(tuple(graph[node]) for node in graph)
        goal = rng.randrange(400)
        space = Space([0], is_goal=goal.__eq__, neighbors=table.__getitem__)
        expected = nx.single_source_shortest_path_length(graph, 0)
        results = [solve(space, engine=each) for each in ("interpreted", "compiled")]
        assert [result.cost for result in results] == [expected.get(goal)] * 2
        assert len({(x.stats.expanded, x.stats.generated, *x.path) for x in results}) == 1
        assert distances(space) == expected


def test_successors_go_before_neighbors():
    space = Space([0], lambda n: [(n + 1, 5)], lambda n: n == 2, neighbors=lambda n: [n + 2])
    assert solve(space).cost == 10
    assert count_paths(Space([0], is_goal=(5).__eq__, neighbors=lambda n: range(n + 1, 6))) == 16


def test_bfs_tests_a_layer_before_it_expands_any_of_it(engine):
    """With `neighbors`, it stops as soon as it has generated the goal."""
    is_goal = lambda n: n == 119  # noqa: E731
    with_costs = Space([1], lambda n: [(10 * n + digit, 1) for digit in range(10)], is_goal)
    bare = Space([1], is_goal=is_goal, neighbors=lambda n: range(10 * n, 10 * n + 10))
    assert [solve(each, engine=engine).stats.expanded for each in (with_costs, bare)] == [11, 3]
