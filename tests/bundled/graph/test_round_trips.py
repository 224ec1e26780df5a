"""Random graphs, as other programs write them, are read back to networkx's distances."""

import gzip
import io
import json
import pprint
import random

import networkx as nx
import numpy
import pytest
from scipy import io as scipy_io
from scipy import sparse

from bundled.running import answers
from statesearch import InputError, Source

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SEEDS = [range(6), pytest.param(range(6, 150), marks=pytest.mark.thorough)]


def random_graph(chance, kind=nx.DiGraph, base=0):
    """Connected, so that a list of the edges names every node. No cost is 0, as in a matrix."""
    graph, size = kind(), chance.randint(4, 8)
    graph.add_nodes_from(range(base, base + size))
    pairs = [(node, chance.randrange(base, node)) for node in range(base + 1, base + size)]
    pairs += [chance.sample(list(graph), 2) for _ in range(chance.randint(1, 9))]
    for pair in pairs:
        graph.add_edge(*chance.sample(pair, 2), weight=chance.choice([1, 2, 5, 9, 30, 0.5, 2.25]))
    return graph


def distance(graph, source, target, weight="weight"):
    return nx.shortest_path_length(graph, source, weight=weight).get(target, -1)


def read(data, source, target, name="in", **options):
    options |= {"source": str(source), "target": str(target)}
    return float(*answers("graph", Source(data, name, options=options)))


def saved(write, value=lambda graph: graph, **arguments):
    def save(graph):
        file = io.BytesIO()
        if write.__module__.startswith("networkx"):
            write(value(graph), file, **arguments)
        else:
            write(file, value(graph), **arguments)
        return file.getvalue()

    return save


# Each writer, the options that say what its file cannot, and whether it keeps the costs.
WRITERS = {
    "edgelist": (saved(nx.write_edgelist), {}, True),
    "bare edgelist": (saved(nx.write_edgelist, data=False), {}, False),
    "gz": (lambda graph: gzip.compress(saved(nx.write_edgelist)(graph)), {"name": "g.gz"}, True),
    **{
        f"weighted {mark!r}": (saved(nx.write_weighted_edgelist, delimiter=mark), {}, True)
        for mark in " \t,;|"
    },
    "adjlist": (saved(nx.write_adjlist), {}, False),
    "multiline": (saved(nx.write_multiline_adjlist), {}, True),
    "gml": (saved(nx.write_gml), {}, True),
    "graphml": (saved(nx.write_graphml), {}, True),
    "gexf": (saved(nx.write_gexf), {}, True),
    "pajek": (saved(nx.write_pajek), {"by": "label"}, True),
    "graph6": (saved(nx.write_graph6), {}, False),
    "sparse6": (saved(nx.write_sparse6), {}, False),
    "node-link": (lambda graph: json.dumps(nx.node_link_data(graph, edges="edges")), {}, True),
    "adjacency": (lambda graph: json.dumps(nx.adjacency_data(graph)), {}, True),
    "cytoscape": (lambda graph: json.dumps(nx.cytoscape_data(graph)), {}, True),
    "dict of dicts": (lambda graph: f"g = {pprint.pformat(nx.to_dict_of_dicts(graph))}", {}, True),
    "dict of lists": (lambda graph: repr(nx.to_dict_of_lists(graph)), {}, False),
    "tuples": (lambda graph: repr(list(graph.edges(data="weight"))), {}, True),
    "tuples with dicts": (lambda graph: repr(list(graph.edges(data=True))), {}, True),
    "savetxt": (saved(numpy.savetxt, nx.to_numpy_array), {}, True),
    "mmwrite": (saved(scipy_io.mmwrite, nx.to_scipy_sparse_array), {}, True),
    "mmwrite array": (saved(scipy_io.mmwrite, nx.to_numpy_array), {}, True),
}


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("writer", WRITERS)
def test_each_writer(writer, seeds):
    write, options, has_costs = WRITERS[writer]
    refused = 0
    for chance in map(random.Random, seeds):
        kind = nx.Graph if writer.endswith("6") else chance.choice([nx.Graph, nx.DiGraph])
        graph = random_graph(chance, kind, base=int(writer.startswith("mmwrite")))
        ends, direction = chance.sample(list(graph), 2), {}
        if not graph.is_directed():
            direction["directed"] = "false"
        try:
            found = read(write(graph), *ends, **options, **direction)
        except InputError as error:
            assert "--set header=" in str(error) or "--set format=" in str(error)
            refused += 1
        else:
            assert found == distance(graph, *ends, "weight" if has_costs else None)
    assert refused <= len(seeds) / 5


def test_scipys_other_formats_are_refused():
    matrix = nx.to_scipy_sparse_array(random_graph(random.Random(0)), format="csc")
    text = io.StringIO()
    scipy_io.hb_write(text, matrix)
    for data in text.getvalue(), saved(sparse.save_npz, lambda _: matrix)(None):
        with pytest.raises(InputError):
            read(data, 1, 2)


# The title of a column, and its values for an edge that is one-way and two-way.
DIRECTIONS = [
    ("directed", "1", "0"),
    ("oneway", "True", "False"),
    ("One Way", "yes", ""),
    ("ONEWAY", "FT", "both"),
    ("is_bidirectional", "0", "1"),
    ("two_way", "no", "yes"),
    ("Type", "Directed", "Undirected"),
    ("direction", "forward", "both"),
    ("arrow", "->", "<->"),
]


def graph_of(rows, two_way):
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from((a, b, float(cost)) for a, b, _, cost in rows)
    listed = set(graph.edges())
    for a, b, way, cost in rows:
        if way == two_way and (b, a) not in listed:
            graph.add_edge(b, a, weight=float(cost))
    return graph


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize(("title", "one_way", "two_way"), DIRECTIONS)
def test_a_table_with_a_line_or_a_column_more_or_less(title, one_way, two_way, seeds):
    for seed, chance in enumerate(map(random.Random, seeds)):
        mark, header = "\t,;|"[seed % 4], ["from", "to", title, "km"]
        rows = [
            [f"n{a}", f"n{b}", chance.choice([one_way, two_way]), str(cost)]
            for a, b, cost in random_graph(chance).edges(data="weight")
        ]
        ends, at = (rows[0][1], rows[-1][0]), chance.randrange(1, len(rows) - 1)
        table, fewer = [header, *rows], rows[:at] + rows[at + 1 :]

        def found(table, mark=mark, ends=ends):
            return read("\n".join(map(mark.join, table)), *ends)

        right = distance(graph_of(rows, two_way), *ends)
        assert found(table) == found([["Roads of the county"], *table]) == right
        assert found([*table, rows[at]]) == found([*table, header]) == right
        assert found([[*header, "name"], *([*row, "Mill Lane"] for row in rows)]) == right
        assert found([header, *fewer]) == distance(graph_of(fewer, two_way), *ends)
        one_ways = [[*row[:2], row[3]] for row in table]
        assert found(one_ways) == distance(graph_of(rows, None), *ends)
        assert found([row[:3] for row in table]) == distance(graph_of(rows, two_way), *ends, None)
        for unclear in (
            [[*row[:2], row[2] or one_way, row[3]] for row in rows],
            [*table, rows[at][:2]],
            [[*header, "toll"], *([*row, "3"] for row in rows)],
            [[*header, "dir"], *([*row, "0"] for row in rows)],
        ):
            with pytest.raises(InputError):
                found(unclear)


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
@pytest.mark.parametrize("width", [2, 3])
def test_a_counted_list_with_a_line_more_or_less(width, seeds):
    for chance in map(random.Random, seeds):
        graph = random_graph(chance, base=1)
        ends = chance.sample(list(graph), 2)
        rows = [" ".join(map(str, edge[:width])) for edge in graph.edges(data="weight")]
        right = distance(graph, *ends, "weight" if width == 3 else None)
        counts, query = [str(len(graph)), str(len(rows))], "{} {}".format(*ends)
        assert read("\n".join([*counts, *rows, query]), *ends) == right
        graph.remove_edge(*next(iter(graph.edges)))
        cut = distance(graph, *ends, "weight" if width == 3 else None)
        for lines, cost in ([" ".join(counts), *rows, query], right), ([*counts, *rows[1:]], cut):
            try:
                assert read("\n".join(lines), *ends) == cost
            except InputError as error:
                assert "header" in str(error) or "is not a node" in str(error)
