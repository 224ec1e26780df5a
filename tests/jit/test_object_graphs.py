"""Objects that refer to each other, and networkx graphs, as data and as states."""

import random
from dataclasses import dataclass, field
from itertools import pairwise

import networkx as nx
import pytest

from compiling import Compiled, define, interpreted
from statesearch import Search, Space, distances, solve
from statesearch.jit.errors import Fault, Unsupported


class Town:
    def __init__(self, name):
        self.name, self.roads, self.parent = name, [], None

    def root(self):
        return self.parent.root() if self.parent else self


class Port(Town):
    pass


@dataclass(frozen=True)
class Road:
    to: Town
    length: int


@dataclass
class Trie:
    children: dict = field(default_factory=dict)
    is_word: bool = False


def towns(seed, count=30):
    rng = random.Random(seed)
    made = [(Town, Town, Port)[at % 3](f"town {at}") for at in range(count)]
    for at, town in enumerate(made[1:], 1):
        town.parent = made[rng.randrange(at)]
        made[at - 1].roads += [Road(town, 9), Road(rng.choice(made), rng.randint(1, 9))]
    return made


def trie(*words):
    root = Trie()
    for word in words:
        node = root
        for letter in word:
            node = node.children.setdefault(letter, Trie())
        node.is_word = True
    return root


def both_ways(body, cases, **names):
    indented = "\n    ".join(body.strip().splitlines())
    function = define(f"import copy\ndef f(data, n):\n    {indented}", **names)["f"]
    compiled = Compiled(function)
    ours = [compiled(*case) for case in cases]
    assert ours == [interpreted(function, case) for case in cases] and Fault not in ours
    return compiled


TOWNS = {
    "parents": "town, depth = data[n], 0\nwhile town: town, depth = town.parent, depth + 1\n"
    "return depth, data[n].root() is data[0]",
    "keys": "return len({road.to for town in data[:n] for road in town.roads} - {data[3]})",
    "objects met later": "size = len(data[n].name)\nreturn size, [OTHER][0].roads[0].to.name",
}


@pytest.mark.parametrize("name", TOWNS)
def test_objects_give_pythons_values(name):
    cases = [(towns(seed), n) for seed in range(2) for n in (0, 7, 29)]
    both_ways(TOWNS[name], cases, OTHER=towns(5)[20])


def test_a_copy_is_another_object():
    body = """
twin = copy.copy(data[n])
twin.name += "!"
return twin.name, data[n].name, twin is data[n], hasattr(data[n], "size")"""
    both_ways(body, [(towns(0)[::3], n) for n in range(3)])


def test_a_trie_of_dataclasses():
    body = """
node = data
for letter in n:
    if letter not in node.children: return None
    node = node.children[letter]
return node.is_word"""
    root = trie("a", "abc", "bead")
    both_ways(body, [(root, word) for word in ("ab", "abc", "bead", "bed")])


def test_an_object_that_is_changed_is_refused():
    function = define("def f(data): data[1].parent.name = 'x'")["f"]
    with pytest.raises(Unsupported, match="sets name"):
        Compiled(function)(towns(0))


def trip(made):
    def successors(state):
        town, ports = state
        for road in town.roads:
            seen = ports | {road.to} if isinstance(road.to, Port) and len(ports) < 2 else ports
            yield (road.to, seen), road.length

    goal = made[-1]
    return Space([(made[0], frozenset())], successors, lambda state: state[0] == goal)


def test_each_path_holds_the_objects_of_its_own_search():
    spaces = [trip(towns(seed)) for seed in range(3)]
    results = [solve(space, engine="compiled") for space in spaces]
    for space, result in zip(spaces, results, strict=True):
        assert result.stats.engine == "compiled"
        assert result.path == solve(space, engine="interpreted").path
    table = distances(spaces[0], engine="compiled")
    assert dict(table) == dict(distances(spaces[0], engine="interpreted"))
    assert (Town("elsewhere"), frozenset()) not in table


def test_a_key_may_be_an_object_that_is_equal_only_to_itself():
    made = towns(0)
    space = Space(
        [(made[0], 0)],
        lambda state: [((road.to, state[1] + 1), road.length) for road in state[0].roads],
        lambda state: state[0] is made[-1],
        state_key=lambda state: state[0],
    )
    result = solve(space, engine="compiled")
    assert result.stats.engine == "compiled"
    assert result.path == solve(space, engine="interpreted").path


def test_a_long_chain_in_slices():
    made = [Town("") for _ in range(5000)]
    for town, after in pairwise(made):
        town.parent = after
    space = Space(made[:1], lambda town: [(town.parent, 1)], lambda town: town.parent is None)
    search = Search(space, engine="compiled")
    while (result := search.advance(2000)) is None:
        pass
    assert (result.stats.engine, result.path) == ("compiled", made)


def graph(cls, seed):
    rng, made = random.Random(seed), cls()
    for node in range(12):
        made.add_node(node, x=rng.random(), label=object())
    for node in range(36):
        toll = {"toll": node} if node % 2 else {}
        made.add_edge(node % 12, rng.randrange(12), weight=node, time=0.5, shape=print, **toll)
    return made


GRAPHS = {
    "G[u][v]": "return sum(data[n][v]['weight'] for v in data.neighbors(n))",
    "adj": "return tuple((v, d.get('toll', -1), 'toll' in d) for v, d in data.adj[n].items())",
    "edges": "return data.nodes[n]['x'], sum(data.edges[n, v]['time'] for v in data[n])",
    "a name in data": "return sum(d[NAMES.weight] for d in data[n].values())",
    "a view": "return 3 in data[n], data[n].get(n - 50) is None, tuple(data.adj[n].keys())",
    "edges at a node": "return tuple(data.edges(n)), len(data.edges(n)), "
    "tuple((v, d['weight']) for _, v, d in data.edges(n, data=True)), "
    "tuple(data.edges(n, data='toll', default=-1))",
    "questions": "return data.has_edge(n, 3), n in data, len(data), len(data[n])",
}


@pytest.mark.parametrize("cls", [nx.Graph, pytest.param(nx.DiGraph, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("name", GRAPHS)
def test_a_graph_is_converted_without_what_is_not_read(name, cls):
    names = Town("")
    names.weight = "time"
    cases = [(graph(cls, seed), n) for seed in range(2) for n in (0, 5)]
    program = both_ways(GRAPHS[name], cases, NAMES=names).program
    assert all(
        "print" not in repr(read.expected) for read in program.recipe.reads if read.guard == "data"
    )


def test_the_edges_into_a_node():
    body = "return tuple(data.in_edges(n, data='weight')), tuple(data.out_edges(n))"
    both_ways(body, [(graph(nx.DiGraph, 0), n) for n in range(3)])


def test_the_edges_of_several_nodes_are_left_to_python():
    made = nx.Graph([((0, 0), (0, 1))])
    compiled = Compiled(define("def f(graph, n): return len(graph.edges((0, n)))")["f"])
    assert (compiled(made, 1), compiled(made, 2)) == ("1", Fault)


def test_a_multigraph():
    body = "return tuple(min(d['weight'] for d in keys.values()) for keys in data[n].values())"
    both_ways(body, [(graph(nx.MultiDiGraph, 0), n) for n in range(3)])


def test_any_other_use_of_attributes_converts_them_all():
    body = "return sum(len(d) + d[('weight', 'time')[v % 2]] for v, d in data[n].items())"
    made = nx.Graph([(0, 1, {"weight": 1, "time": 2}), (0, 2, {"weight": 4, "toll": 8})])
    both_ways(body, [(made, 0)])
