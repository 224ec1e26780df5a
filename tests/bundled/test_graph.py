from itertools import pairwise

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bundled.running import answers, refusal, results, table
from statesearch import solve

AB = {"source": "a", "target": "b"}


def as_dimacs(graph):
    lines = "".join(f"a {u} {v} {cost}\n" for u, v, cost in graph.edges(data="weight"))
    return f"c a comment\np sp 6 {graph.size()}\n{lines}"


WRITERS = {
    "dimacs": as_dimacs,
    "edges": lambda graph: "\n".join(nx.generate_edgelist(graph, data=["weight"])),
    "dicts": lambda graph: "\n".join(nx.generate_edgelist(graph)),
    "csv": lambda graph: "\n".join(["From,To,km", *nx.generate_edgelist(graph, ",", ["weight"])]),
    "graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
}
NODE = st.integers(1, 6)


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=15)
@given(
    arcs=st.lists(st.tuples(NODE, NODE, st.integers(0, 9)), min_size=1, max_size=14),
    unit=st.sampled_from([1, 0.25]),
    directed=st.booleans(),
)
def test_against_networkx(engine, form, arcs, unit, directed):
    graph = nx.MultiDiGraph() if directed else nx.MultiGraph()
    graph.add_weighted_edges_from((tail, head, cost * unit) for tail, head, cost in arcs)
    source, target = arcs[0][0], arcs[-1][1]
    options = {"source": str(source), "target": str(target)}
    if not directed and form != "graphml":
        options["directed"] = "false"
    (result,) = results("graph", WRITERS[form](graph), engine, **options)
    assert result.cost == nx.single_source_dijkstra_path_length(graph, source).get(target)
    names = [int(result.space.describe(node)) for node in result.path]
    assert all(graph.has_edge(*move) for move in pairwise(names))
    assert solve(result.space, "bidirectional").cost == result.cost


def graphml(keys, edges):
    return (
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}'
        f'<graph edgedefault="undirected"><node id="a"/><node id="b"/>{edges}</graph></graphml>'
    )


WEIGHT = '<key id="w" for="edge" attr.name="weight" attr.type="int">{}</key>'
BARE = '<edge source="b" target="a"/>'
WEIGHED = '<edge source="a" target="b"><data key="w">8</data></edge>'


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        ("# roads\na c\nc b  # the bridge\n", {}, "2"),
        ("a\tNew York\t2\nNew York\tb\t3\n", {}, "5"),
        ("source target weight\na b 4\n", {}, "4"),
        ("start end 5\na start 1\nend b 1\n", {}, "7"),
        ("a b 4\n", {"weight": "none"}, "1"),
        (f"a c {2**70}\nc b 1\n", {}, str(2**70 + 1)),
        ('a,"c, d",1\n"c, d",b,2\n', {}, "3"),
        ("id,Target,Source,Weight\n7,b,a,3\n", {}, "3"),
        ("u,v,w\na,b,3\n", {}, "3"),
        ("Source,Target,Type,Weight\nb,a,Directed,1\nb,a,Undirected,3\n", {}, "3"),
        ("from;to;km;toll\na;b;3;9\n", {"weight": "toll"}, "9"),
        ("from,to\na,b\n", {}, "1"),
        ("id,u,v\n7,a,b\n", {}, "1"),
        ("edge_id,source_id,target_id,weight\n7,a,b,3\n", {}, "3"),
        ("road,ToNodeId,FromNodeId,length\nA1,b,a,3\n", {}, "3"),
        ("Edge No,city,other,km\n7,a,b,3\n", {}, "3"),
        ("city,other,cost,road\na,b,3,A1\n", {}, "3"),
        ("edge_id,from,to\n7,a,b\n", {}, "1"),
        ("from,to,$\na,b,3\n", {}, "3"),
        ("from,to,number\na,b,3\n", {}, "3"),
        ("source_id,source,target,weight\n1,a,b,3\n", {}, "3"),
        ("v u\na v\nu b\n", {}, "3"),
        ("node1 node2\na node1\nnode2 b\n", {}, "3"),
        (",u,v,km\n0,a,b,3\n", {}, "3"),
        ("from,to,road,km,\na,b,High Street,3,\n", {}, "3"),
        ("a;b;2\n", {"format": "csv"}, "2"),
        (graphml("", BARE), {}, "1"),
        (graphml(WEIGHT.format("<default>6</default>"), BARE + WEIGHED), {}, "6"),
    ],
)
def test_forms(text, options, answer):
    assert answers("graph", text, **AB, **options) == [answer]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a b 1", {}, "in: which node is the source?"),
        ("a c 1", AB, "in: the target 'b' is not a node"),
        ("a b 1\nb c -1", AB, "in:2: the cost must be a finite number, 0 or more, not '-1'"),
        ("a b nan", AB, "in:1: the cost must be"),
        ("a,b,x\nb,c,1", AB, "in:1: the cost must be"),
        ("a b 1\nb c", AB, "in:2: the line has 2 fields, but line 1 has 3"),
        ("from,to,km\na,b,x", AB, "in:2: the cost must be"),
        ("road,city,other,cost\nb,a,b,3", AB, "in:1: which columns are the two ends?"),
        ("from_id,from_name,to_name,to_id,cost\n1,a,b,2,3", AB, "in:1: which columns are the"),
        ("a b 1 2", AB, "in:1: 4 columns need a header"),
        ("a b 1", {**AB, "weight": "km"}, "in:1: there is no header"),
        ("from,to,km,toll\na,b,3,9", AB, "in: which is the cost? Give --set weight=NAME"),
        ("from,to,km\na,b,3", {**AB, "weight": "mi"}, "in: the edges have no 'mi'"),
        ("a b 1", {**AB, "directed": "maybe"}, "in: --set directed must be true or false"),
        ("a b 1", {**AB, "format": "dot"}, "in: --set format must be one of"),
        ("a b {}\nb c {'weight': 1}", AB, "in:1: the weight of the edge from a to b is missing"),
        ("p sp 2 2\na 1 2 1", {}, "in:1: the header says 2 arcs, but the file has 1"),
        ("p sp 2 1\na 1 3 1", {}, "in:2: a node must be 1 to 2, not '3'"),
        ("a 1 2 1\np sp 2 1", {}, "in:1: expected the line `p sp NODES ARCS` first"),
        ("p sp 2 0", {"source": "0", "target": "1"}, "in: the source '0' is not a node"),
        ("\n<graphml>\n<graph></graphml>", AB, "in:3:10: not XML: mismatched tag"),
        ("<svg/>", AB, "in: not GraphML"),
        (graphml(WEIGHT.format(""), BARE + WEIGHED), AB, "in: the weight of the edge from a to b"),
        (graphml("", BARE), {**AB, "directed": "true"}, "in: --set directed=true cannot apply"),
    ],
)
def test_bad_input(text, options, message):
    assert refusal("graph", text, **options).startswith(message)


def long_chain(line_5001):
    """Enough arcs to be read a block at a time."""
    lines = [f"a {node} {node + 1} 2" for node in range(1, 9000)]
    lines[4999] = line_5001
    return "\n".join(["p sp 9000 8999", *lines, "q 1 9000"])


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("a 5000 5001 2", "17998"),
        ("c a b c\na\t5000 5001 3", "17999"),
        ("a 5000 5001 .5", "17996.5"),
    ],
)
def test_a_long_dimacs_file(line, answer):
    assert answers("graph", long_chain(line_5001=line)) == [answer]


@pytest.mark.parametrize(
    "line", ["a 5000 9001 2", "a 0 1 2", "a 5000 5001 -2", "b 1 2 3", "a 1 2\na 1 2 3 4", "a 1 2 x"]
)
def test_a_fault_deep_in_a_dimacs_file_has_its_line(line):
    assert refusal("graph", long_chain(line_5001=line)).startswith("in:5001: ")


def test_rome(public_data, engine):
    text = (public_data / "dimacs" / "rome99.gr").read_text()
    rows = table(public_data / "dimacs" / "answers.tsv")
    queries = "".join(f"\nq {source} {target}" for source, target, _ in rows)
    assert answers("graph", text + queries, engine) == [row[2] for row in rows]
