"""Every format is held to one table of arcs, and then to what is particular to it."""

import gzip
import json
import warnings

import networkx as nx
import pytest

from bundled.running import answers, refusal, results, spaces
from statesearch import OptionError, Source, StateSearchError, solve
from statesearch_plugins import graph as plugin

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
AB = {"source": "a", "target": "b"}

ARCS = [(1, 2, 4), (1, 3, 9), (2, 3, 2.5), (3, 4, 1), (4, 1, 7)]
GRAPH = nx.DiGraph()
GRAPH.add_weighted_edges_from(ARCS)
MATRIX = nx.to_numpy_array(GRAPH).tolist()


def lines(form, head=""):
    return head + "".join(form.format(*arc) + "\n" for arc in ARCS)


FILES = {
    "edges": lines("{} {} {}"),
    "counted": lines("{} {} {}", "4 5\n"),
    "dicts": "\n".join(nx.generate_edgelist(GRAPH)),
    "csv": lines("{},{},{}", "From,To,km\n"),
    "adjacency": "1 2,4 3,9\n2 3,2.5\n3 4,1\n4 1,7\n",
    "matrix": ",1,2,3,4\n" + "".join(f"{n},{str(row)[1:-1]}\n" for n, row in enumerate(MATRIX, 1)),
    "dimacs": lines("a {} {} {}", "c a comment\np sp 4 5\n"),
    "mtx": lines("{} {} {}", "%%MatrixMarket matrix coordinate real general\n% x\n4 4 5\n"),
    "mtx array": "%%MatrixMarket matrix array real general\n4 4\n"
    + "".join(f"{row[column]}\n" for column in range(4) for row in MATRIX),
    "pajek": "\n".join(nx.generate_pajek(GRAPH)),
    "pajek matrix": "*Vertices 4\n*Matrix\n" + "\n".join(" ".join(map(str, r)) for r in MATRIX),
    "tntp": lines("\t{}\t{}\t900\t{}\t1\t;", "<NUMBER OF NODES> 4\n<NUMBER OF LINKS> 5\n"),
    "graphml": "\n".join(nx.generate_graphml(GRAPH)),
    "gml": "\n".join(nx.generate_gml(GRAPH)),
    "node-link": json.dumps(nx.node_link_data(GRAPH, edges="edges")),
    "links": json.dumps(nx.node_link_data(GRAPH, edges="links"), indent=1),
    "adjacency data": json.dumps(nx.adjacency_data(GRAPH)),
    "cytoscape": json.dumps(nx.cytoscape_data(GRAPH)),
    "dict of dicts": json.dumps(nx.to_dict_of_dicts(GRAPH)),
    "triples": json.dumps(ARCS),
}


def arcs_in(text, **options):
    (trip,) = spaces("graph", text, source="1", target="4", **options)
    nodes = range(len(trip.graph.names))
    name = [int(trip.describe(node)) for node in nodes]
    return sorted((name[a], name[b], cost) for a in nodes for b, cost in trip.successors(a))


@pytest.mark.parametrize("form", FILES)
def test_each_format_gives_the_same_arcs(form):
    text, by = FILES[form], {"by": "label"} if form == "gml" else {}
    assert arcs_in(text, **by) == arcs_in(f"```\n{text}\n```\n", **by) == ARCS
    assert arcs_in(f"Roads of the county\n\n```\n{text}\n```\n", **by) == ARCS
    assert arcs_in(text, weight="none", **by) == [(tail, head, 1) for tail, head, _ in ARCS]
    both_ways = sorted(ARCS + [(head, tail, cost) for tail, head, cost in ARCS])
    assert arcs_in(text, directed="false", **by) == both_ways


@pytest.mark.parametrize("form", FILES)
def test_a_file_cut_anywhere_is_read_or_refused_but_never_crashes(form):
    text = FILES[form]
    for end in range(1, len(text), len(text) // 25 + 1):
        with warnings.catch_warnings(action="ignore"):
            try:
                trips = list(plugin.parse(Source(text[:end], options=dict.fromkeys(AB, "1"))))
            except StateSearchError as error:
                assert str(error).startswith("<input>")
            else:
                assert len(trips) == 1


def test_the_search_compiles_and_runs_both_ways(engine):
    (result,) = results("graph", FILES["csv"], engine, source="1", target="4")
    assert list(map(result.space.describe, result.path)) == list("1234")
    assert result.cost == solve(result.space, "bidirectional").cost == 7.5


def graphml(body, keys="", default="directed"):
    return (
        f'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">{keys}'
        f'<graph edgedefault="{default}"><node id="a"/><node id="b"/>{body}</graph></graphml>'
    )


def edge(tail, head, cost=None, more=""):
    data = "" if cost is None else f'<data key="w">{cost}</data>'
    return f'<edge source="{tail}" target="{head}" {more}>{data}</edge>'


def key(inside="", domain='for="edge"', kind="int"):
    return f'<key id="w" {domain} attr.name="weight" attr.type="{kind}">{inside}</key>'


def labelled(node, label):
    return f'<node id="{node}"><data key="label">{label}</data></node>'


NESTED = f'<node id="g"><graph edgedefault="undirected">{edge("y", "x", 1)}</graph></node>'
YED = '<node id="n"><data key="d"><y:Shape><y:NodeLabel>Ash</y:NodeLabel></y:Shape></data></node>'
MTX = "%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n"
TNTP = (
    "<NUMBER OF NODES> 4\n<FIRST THRU NODE> {}\n<NUMBER OF LINKS> 4\n<END OF METADATA>\n\n"
    "~ \tInit node \tTerm node \tLength \tFree Flow Time \t;\n"
    "1 2 1 1 ;\n2 3 1 1 ;\n1 4 5 2 ;\n4 3 5 2 ;\n"
)
GML = 'graph [ {} node [ id 0 label "a" ] node [ id 1 label "b" ] node [ id 2 label "Z\xfc" ] {} ]'
ONE_THREE = {"source": "1", "target": "3"}


@pytest.mark.parametrize(
    ("text", "options", "answer"),
    [
        (graphml(edge("b", "a"), default="undirected"), {}, "1"),
        (graphml(edge("a", "b") + edge("a", "b", 8), key("<default>6</default>")), {}, "6"),
        (graphml(edge("a", "b"), key("<default>7</default>", 'for="all"', "double")), {}, "7.0"),
        (graphml(edge("a", "b"), key("<default>7</default>", "")), {}, "7"),
        (graphml(edge("a", "b"), key("<default>7</default>", 'for="node"')), {}, "1"),
        (graphml(NESTED + edge("a", "x", 1) + edge("y", "b", 1), key()), {}, "3"),
        (graphml(edge("a", "b", 3, 'id="e"') + edge("a", "b", 8, 'id="e"'), key()), {}, "3"),
        (graphml(edge("b", "a", more='directed="0"')), {}, "1"),
        (graphml(edge("b", "a", more='directed="true"'), default="undirected"), {}, "-1"),
        (graphml(edge("b", "a", more='isDirect="false" weight="4"')), {}, "4"),
        (graphml(edge("a", "b", "INF"), key(kind="double")), {}, "-1"),
        (graphml(labelled("n", "Ash") + edge("n", "b")), {"source": "Ash"}, "1"),
        (graphml(YED + edge("n", "b")), {"source": "Ash"}, "1"),
        (MTX, ONE_THREE, "2"),
        ("Lanes of a village\n\n*Vertices 3\n*Arcs\n1: 1 2 2\n2: 2 3 3\n", ONE_THREE, "5"),
        ("p edge 3 2\nn 1 5\ne 1 2\ne 2 3\n", ONE_THREE, "2"),
        (TNTP.format(1).replace("1 4 5 2 ;", "\t1\t4\t5\t\t;"), ONE_THREE, "2"),
        ('# a 5" disk\n' + GML.format('comment "x\n\ny"', "edge [ source 0 target 1 ]"), {}, "1"),
        (json.dumps(nx.node_link_data(nx.DiGraph([("a", 1), ("1", "b")], edges=2))), {}, "-1"),
        ("%%MatrixMarket matrix array integer symmetric\n3 3\n0\n4\n0\n0\n5\n0", ONE_THREE, "9"),
        ("p edge 3 2\ne 2 1\ne 3 2\n", ONE_THREE, "2"),
        ("*Vertices 3\n*Arcs\n1 2 4\n3 1 1\n*Edges\n3 2 c Blue\n", ONE_THREE, "5"),
        (
            '*Network x\n*vertices 3\n1 "a" 0.1\n3 "b c"\n*Arcslist\n1 2 3',
            {"target": "b c"},
            "1",
        ),
        (TNTP.format(1), ONE_THREE, "2"),
        (TNTP.format(4), ONE_THREE, "10"),
        (TNTP.format(4), {**ONE_THREE, "weight": "free_flow_time"}, "4"),
        (GML.format("", "edge [ source 1 target 0 weight 1e1 ]"), {}, "10.0"),
        (GML.format("directed 1", "edge [ source 1 target 0 ]"), {}, "-1"),
        (GML.format("", "edge [ source 0 target 2 ] " * 2), {"target": "Z\xfc"}, "1"),
        ("#x.py\n# GMT Mon\n# \na c d\nc b\n", {}, "2"),
        (json.dumps(nx.node_link_data(nx.Graph([((0, 1), "a")]))), {"target": "(0, 1)"}, "1"),
        ('{"a": ["c"], "c": ["b"]}', {}, "2"),
        ('[{"from": "a", "to": "b", "cost": 3}]', {}, "3"),
    ],
)
def test_what_is_particular_to_a_format(text, options, answer):
    assert answers("graph", text, **(AB | options)) == [answer]


D3 = {"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}
SECOND = f'</graph><graph id="h" edgedefault="directed">{edge("a", "b")}'


@pytest.mark.parametrize(
    ("text", "key", "readings"),
    [
        (json.dumps(D3), "directed", {"false": "1", "true": "-1"}),
        (graphml(SECOND), "graph", {"1": "-1", "h": "1"}),
        (graphml(edge("a", "b", 3).replace('"w"', '"age"')), "weight", {"age": "3", "none": "1"}),
        (
            graphml(edge("b", "a", "False").replace('"w"', '"oneway"')),
            "direction",
            {"none": "-1", "oneway": "1"},
        ),
        ('*Vertices 2 1\n1 "b"\n2 "a"\n*Matrix\n4\n', "directed", {"true": "-1", "false": "4"}),
        (
            graphml(labelled("n", "a") + labelled("m", "b") + edge("n", "m")),
            "by",
            {"id": "-1", "label": "1"},
        ),
    ],
)
def test_two_readings_are_refused_with_the_key_that_chooses(text, key, readings):
    assert f"--set {key}=" in refusal("graph", text, **AB)
    for value, answer in readings.items():
        assert answers("graph", text, **AB, **{key: value}) == [answer]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n<graphml>\n<graph></graphml>", {}, "in:3:10: not XML: mismatched tag"),
        ("<svg/>", {}, "in: not GraphML"),
        (graphml(edge("a", "b") + edge("b", "a", 8), key()), {}, "in:1: the weight of the edge fr"),
        (graphml("<hyperedge/>"), {}, "in:1: GraphML's <hyperedge> is not read"),
        (graphml('<edge source="a"/>'), {}, "in:1: the <edge> has no target"),
        (graphml(labelled(1, "x") + labelled(2, "x")), {"source": "x"}, "in: the source 'x' could"),
        (graphml("", default="undirected"), {"directed": "true"}, "in: --set directed=true cannot"),
        (MTX.replace("3 3 2", "3 4 2"), {}, "in:2: a graph's matrix is square"),
        (MTX.replace("3 3 2", "3 3 5"), {}, "in:2: the header says 5 entries"),
        (MTX.replace("pattern", "complex"), {}, "in:1: a Matrix Market graph begins with"),
        (MTX, {"source": "0"}, "in: the source '0' is not a node of this graph, whose nodes are 1"),
        ("*Vertices 2\n*Arcs\n1 2 x\n", {}, "in:3: the cost must be"),
        (TNTP.format(1).replace("4 3 5 2 ;\n", ""), {}, "in:3: the header says 4 links"),
        ("graph [\n node [ id 0 ]\n edge [ 5 ] ]", {}, "in:3: not GML"),
        ('{"nodes": [],\n "edges": [}', {}, "in:2:12: not JSON"),
        ('{"directed": true, "edges": [{"source": 1}]}', {}, 'in: edge 1 needs a "source"'),
    ],
)
def test_bad_input(text, options, message):
    assert refusal("graph", text, **(AB | options)).startswith(message)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('<?xml version="1.0"?>\n<osm version="0.6"/>', "OpenStreetMap"),
        ("digraph G {\n a -> b;\n}", "Graphviz DOT"),
        ("// roads\ngraph {\n a -- b\n}", "Graphviz DOT"),
        ("graph TD\n a --> b", "Mermaid"),
        ("c flow\np max 2 1\nn 1 s\nn 2 t\na 1 2 5", "a DIMACS flow"),
        ("nodedef>name VARCHAR\na", "GDF"),
        ('{"type": "FeatureCollection", "features": []}', "GeoJSON"),
    ],
)
def test_a_format_that_is_not_read_is_named(text, name):
    message = refusal("graph", text, **AB)
    assert f"this is {name}" in message and "not read" in message


def test_a_suffix_of_another_format_is_refused():
    assert "this is METIS" in refusal("graph", Source("a b\n", "x.graph", options=AB))
    assert answers("graph", Source("a b\n", "x.graph", options=AB | {"format": "edges"})) == ["1"]


def test_a_gzip_file_is_unpacked_within_the_limit():
    data = gzip.compress(b"a c d\nc b\n" + b"\n" * 1000)
    assert answers("graph", Source(data, "x.adjlist.gz", options=AB)) == ["2"]
    assert "--max-input" in refusal("graph", Source(data, "x.gz", options=AB, max_bytes=100))
    assert "cannot be unpacked" in refusal("graph", Source(data[:20], "x.gz", options=AB))


@pytest.mark.parametrize(("encoding", "town"), [("ISO-8859-2", "Łódź"), ("KOI8-R", "Киев")])
def test_xml_is_read_in_its_declared_encoding(encoding, town):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + graphml(edge(town, "b"))
    for content in text, text.encode(encoding):
        assert answers("graph", Source(content, options=AB | {"source": town})) == ["1"]


@pytest.mark.parametrize("options", [{"directed": "maybe"}, {"format": "dot"}])
def test_a_bad_option_names_the_choices(options):
    with pytest.raises(OptionError, match="choose from"):
        spaces("graph", "a b", **AB, **options)
