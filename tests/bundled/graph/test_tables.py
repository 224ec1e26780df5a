"""Edge lists, CSV, matrices and adjacency lists, as people save them."""

import pytest

from bundled.running import answers, refusal

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
AB = {"source": "a", "target": "b"}
ROADS = "a,c,2\nc,b,3\na,b,9\n"


def between(source, target, **options):
    return {"source": str(source), "target": str(target), **options}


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
        # Above and below the edges.
        ("Bus routes, spring\n\nfrom,to,km\n" + ROADS + ",,\n", {}, "5"),
        ("Report,,\n,,\ncity,other,km\n" + ROADS, {}, "5"),
        ("Bus routes\n" + ROADS, {}, "5"),
        ("Bus routes, spring\na c 2\nc b 3\n", {}, "5"),
        ("Details,,Values\nfrom,to,km\n" + ROADS, {}, "5"),
        ("Details,,Values\ncity,other,km\n" + ROADS, {}, "5"),
        ("Origin,Destination,Cost\nto,from,km\nb,a,4\nc,d,1\n", {"weight": "km"}, "4"),
        ("Details,\nto,from\nb,c\nc,a\n", {}, "2"),
        ("from,to,km\n,,km\n" + ROADS + "Total,,14\n", {}, "5"),
        ("from,to,km\na,c,2\nfrom,to,km\nc,b,3\n", {}, "5"),
        ('# A "quote\n# Source: x, y\nfrom,to,km\n' + ROADS, {}, "5"),
        ("sep=;\nfrom;to;km\na;b;2\n", {}, "2"),
        ("Here it is:\n```csv\nfrom,to,km\n" + ROADS + "```\nEnjoy, all.\n", {}, "5"),
        ("| from | to | km |\n|---|---|--:|\n| a | b | 2 |\n", {}, "2"),
        ("# from to km toll\na b 3 9\n", {"weight": "toll"}, "9"),
        ("city other\na city\nother b\n", {"header": "true"}, "-1"),
        ("Road network 2024\nfrom to km\na b 2\n", {}, "2"),
        # Columns.
        (",from,,to,km,\n,a,,b,3,\n", {}, "3"),
        ("from\tto\tnote\tkm\na\tc\t\t2\nc\tb\tnew road\t3\n", {}, "5"),
        ("a\t\tc\t2\nc\tb\t3\n", {}, "5"),
        ("stop1,stop2,route,minutes\na,b,7,3\n", {"weight": "minutes"}, "3"),
        ("stop2,stop1,minutes\nb,a,3\n", {}, "3"),
        ("line,x,y,km\n4,b,a,3\n", {"ends": "y,x", "weight": "km"}, "3"),
        ("7 b a 3\n", {"ends": "3,2", "weight": "4"}, "3"),
        ("from,to,remarks\na,c,checked\nc,b,checked\n", {}, "2"),
        ("Source,Target,Type,Id,Label\nb,a,Undirected,0,\n", {}, "1"),
        # Numbers.
        ("from;to;km\na;c;1,5\nc;b;2,25\n", {}, "3.75"),
        ("a;c;1,5\nc;b;2,25\n", {}, "3.75"),
        ("a c 1,5\nc b 2,25\n", {}, "3.75"),
        ("a\tc\t1,5\nc\tb\t2\n", {}, "3.5"),
        ('from,to,km\na,c,"1,200"\nc,b,"4,000.5"\n', {}, "5200.5"),
        ("from;to;km\na;c;1.200\nc;b;4.000,5\n", {}, "5200.5"),
        ("from;to;km\na;c;1\xa0200\nc;b;0,5\n", {}, "1200.5"),
        ("a;b;1,250\n", {"decimal": "comma"}, "1.25"),
        ("a;b;1,250\n", {"decimal": "point"}, "1250"),
        ("a c 3\nc b 4\na b inf\n", {}, "7"),
        ("a b Infinity\n", {}, "-1"),
        ("a c {'weight': np.float64(1.5)}\nc b {'weight': np.int64(2)}\n", {}, "3.5"),
        ("a b {'weight': inf}\na b {'weight': None}\na b {'weight': Decimal('2.5')}", {}, "2.5"),
        ("a b np.float64(1.5)\n", {}, "1.5"),
        ("1.000000000000000000e+00 2.000000000000000000e+00 5.0e-01\n", between(1, 2), "0.5"),
        # Names.
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", between("(0, 0)", "(1,1)"), "2"),
        ("(0, 0) (0, 1) 2.5\n", between("(0, 0)", "(0, 1)"), "2.5"),
        ("(0, 0),(0, 1),2.5\n", between("(0, 0)", "(0, 1)"), "2.5"),
        ("(np.int64(0), np.int64(0)) b {}\n", between("(0, 0)", "b"), "1"),
        ('a "New York" 2\n"New York" b 3\n', {}, "5"),
        ("a C# 1\nC# b 2\n#a b 1\n", {}, "3"),
        ("a,#1,1\n#1,b,2\n", {}, "3"),
        ("a x|y 1\nx|y b 2\n", {}, "3"),
        ("a caf\xe9 1\ncafe\u0301 b 2\n", {}, "3"),
        # What the file says of itself.
        ("% sym unweighted\n% 2 3 3\nb c\nc a\n", {}, "2"),
        ("% sym unweighted\n2 1 4 1700000000\n", between(1, 2), "1"),
        ("% asym posweighted\n1 2 4 1700000000\n", between(1, 2), "4"),
        ("% asym unweighted\nb a\n", {}, "-1"),
        ("# Undirected graph: x.txt\n# FromNodeId\tToNodeId\nb\ta\n", {}, "1"),
        ("# Undirected graph: x.txt\nb\ta\n", {"directed": "true"}, "-1"),
        ("# Directed graph: undirected.txt\nb\ta\n", {}, "-1"),
        ("from,to,directed,km\na,c,1,4\nb,c,0,5\nb,a,1,1\n", {}, "9"),
        ("u,v,oneway,length\nb,a,False,5\n", {}, "5"),
        ("source,target,cost,reverse_cost\nb,a,1,-1\nc,a,-1,2\nc,b,3,9\n", {}, "5"),
        (
            "source,target,length,cost,reverse_cost\nb,a,7,1,2\na,b,1,-1,1",
            {"weight": "length"},
            "7",
        ),
        ("# Friends (undirected)\nb a\n", {}, "1"),
        ("source,target,cost,rcost\nb,a,1,4\n", {}, "4"),
        ("u,v,oneway,time\nb,a,False,20\na,b,False,75\n", {}, "75"),
        ("u,v,oneway,time\nb,a,False,20\na,b,False,inf\n", {}, "-1"),
        ("u,v,IsBidirectional,km\nb,a,1,2\n", {}, "2"),
        ("u,v,one-way,km\nc,a,,2\nb,c,TF,3\n", {}, "5"),
        ("u,v,traffic,km\nc,a,two way,2\nc,b,One-way,3\n", {}, "5"),
        ("Lanes\na -> c 1\nb <- c 2\n", {}, "3"),
        ("b -- a\n", {}, "1"),
        ('"from" "to" "weight"\n"1" "a" "c" 2\n"2" "c" "b" 3\n', {}, "5"),
        ("from,to,km\nvon,nach,Weg\n" + ROADS, {}, "5"),
        ("from,to,road,km\na,c,A1,2\nc,b,66,3\n", {}, "5"),
        # Pasted from Python.
        ("# roads\ngraph = {\n 'a': {'c': 2},  # north\n 'c': {'b': 3},\n}\n", {}, "5"),
        ("edges = [  # roads\n ('a', 'c', 2),  # north\n ('c', 'b', 3),\n]\n", {}, "5"),
        ("[('a', 'b', {'weight': 4})]", {}, "4"),
        ("{'a': [('c', 2), ('b', float('inf'))], 'c': [('b', 3)]}", {}, "5"),
        ("{'a': {'c'}, 'c': {'b'}, 'b': set()}", {}, "2"),
        ("{('a', 'c'): 2, ('c', 'b'): 3}", {}, "5"),
        ("{(0, 0): [(0, 1)], (0, 1): [(1, 1)]}", between("(0,0)", "(1,1)"), "2"),
        ("[((0, 0), (0, 1), 2)]", between("(0,0)", "(0,1)"), "2"),
        # Count lines.
        ("3\n2\n1 2\n2 3\n1 3\n", between(1, 3), "2"),
        ("3 2\n1 2 4\n2 3 1\n2\n1 3\n3 1\n", between(1, 3), "5"),
        ("3 2 1\n1 2 4\n2 3 1\n1 3\n", between(1, 3), "5"),
        ("3,2,\n1,2,2\n2,3,3\n", between(1, 3), "5"),
        ("4 3\n1 2 4\n2 3 1\n1 3 7\n", between(1, 3), "5"),
        ("4 3\n1 2 4\n2 3 1\n1 3 7\n", between(1, 4), "-1"),
        ("3\n3\n0 1 0.5\n1 2 0.25\n0 2 0.9\n", between(0, 2), "0.75"),
        ("2\na c 1\nc b 2\n", {}, "3"),
        ("3 2 1 3\n1 2 4\n2 3 1\n", between(1, 3), "5"),
        # Matrices and adjacency lists.
        ("[[0. 2. 0. 0.]\n [0. 0. 3. 0.]\n [0. 0. 0. 1.]\n [0. 0. 0. 0.]]", between(0, 3), "6.0"),
        ("array([[1, 2, 7],\n       [2, 3, 1]], dtype=int32)", between(1, 3), "8"),
        ("[('a', 'c d', 2), ('c d', 'b', 3)]", {}, "5"),
        ("4 4\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", between(0, 3), "3"),
        ("1\t2,4\n2\t3,2\n3\n", between(1, 3), "6"),
        ("1,2,3\n3,4,5\n", between(1, 5, format="adjacency"), "2"),
        ("a\tNew York\tc\nNew York\tb\n", {"format": "adjacency"}, "2"),
        (",a,b\na,0,7\nb,2,0\n", {}, "7"),
        ("x\tb\ta\na\t7\t\nb\t\t2\n", {}, "7"),
        ("  a b c\na 0 9 1\nb 0 0 0\nc 0 2 0\n", {}, "3"),
        ("a,b,c,d\n0,9,1,0\n0,0,0,0\n0,2,0,0\n0,0,0,0\n", {}, "3"),
        ("a 0 9 1\nb 0 0 0\nc 0 2 0\n", {}, "3"),
        ("4\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", between(0, 3), "3"),
        ("0 2 inf inf\ninf 0 3 inf\n1 1 0 1\n1 1 1 0\n", between(0, 3), "6"),
        ("[[0, 2, 0, 0], [0, 0, 3, 0], [0, 0, 0, 1], [0, 0, 0, 0]]", between(0, 3), "6"),
        ("1\t2,4\t3,9\n2\t1,4\t3,2\n3\t1,9\t2,2\n", between(1, 3), "6"),
        ("a: c d\nc: b\n", {}, "2"),
        ("1: 2,3\n3: 4\n", between(1, 4), "2"),
        ("a: c(2), b(9)\nc: b(3)\n", {}, "5"),
        ("a: (c, 2), (b, 9)\nc: (b, 3)\nb:\n", {}, "5"),
        ("1: 2 4, 3 9\n2: 3 2\n", between(1, 3), "6"),
        ("a c:2 b:9\nc b:3\n", {}, "5"),
        ("a c d\nc b\nd\nb\n", {}, "2"),
        ("a d c\nc b\n", {"format": "adjacency"}, "2"),
    ],
)
def test_forms(text, options, answer):
    assert answers("graph", text, **(AB | options)) == [answer]


@pytest.mark.parametrize(
    ("text", "options", "key", "readings"),
    [
        ("4 3\n1 2\n1 3\n4 1\n", between(4, 3), "header", {"false": "1", "true": "2"}),
        ("5 2 1\n1 5 2\n1 2 6\n", between(1, 2), "header", {"false": "3", "true": "6"}),
        ("0 5 1\n5 0 2\n1 2 0\n", between(1, 2), "format", {"edges": "0", "matrix": "2"}),
        ("3 3\n0 1 5\n1 0 2\n2 1 0\n", between(0, 1), "format", {"matrix": "1", "edges": "5"}),
        ("1 2 3\n2 1 3\n3 1 2\n", between(1, 2), "format", {"edges": "3", "adjacency": "1"}),
        ("a #t {}\n#t b {}\na c {}\nc d {}\nd b {}\n", AB, "comments", {"false": "2", "true": "3"}),
        ("a,Cy,1\ncy,b,1\n", AB, "names", {"exact": "-1", "loose": "2"}),
        ("a,Cy,1\n\uff23\uff59,b,1\n", AB, "names", {"exact": "-1", "loose": "2"}),
        ("a,2.0,1\n2,b,1\n", AB, "names", {"exact": "-1", "loose": "2"}),
        ("a;b;1.200\n", AB, "decimal", {"point": "1.2", "comma": "1200"}),
        (",a,b,c\na,0,0,1\nb,inf,0,1\nc,1,1,0\n", AB, "zeros", {"closed": "2", "free": "0"}),
        (",a,b,c\na,0,,\nb,4,0,\nc,1,1,0\n", AB, "directed", {"true": "-1", "false": "2"}),
        ("km,other,city\n3,b,a\n", AB, "ends", {"other,city": "-1", "city,other": "3"}),
        ("from,to,t,n\na,b,?!,1\nb,c,x,1\nc,d,7,1\n", AB, "weight", {"n": "1"}),
        ("4 2\n1 2\n2 4\n1 4\n", between(1, 4), "header", {"false": "1", "true": "2"}),
        ("0 6 -1 -1\n6 0 1 -1\n-1 1 0 2\n-1 -1 2 0", between(0, 3), "closed", {"-1": "9"}),
        ("from,to,dir,km\nb,a,0,5\n", AB, "direction", {"0:both": "5", "none": "-1"}),
        ("from,to,oneway\nb,a,T\n", AB, "direction", {"T:backward": "1", "T:forward": "-1"}),
        ("from,to,oneway\nb,a,N\nb,c,FT\n", AB, "direction", {"N:both": "1", "N:closed": "-1"}),
        ("u,v,oneway,twoway\nb,a,0,0\n", AB, "direction", {"oneway": "1", "twoway": "-1"}),
    ],
)
def test_two_readings_are_refused_with_the_key_that_chooses(text, options, key, readings):
    assert f"--set {key}=" in refusal("graph", text, **options)
    for value, answer in readings.items():
        assert answers("graph", text, **options, **{key: value}) == [answer]


def test_a_bipartite_file():
    text = "% bip unweighted\n1 1\n2 1\n"
    assert "--set format=bipartite" in refusal("graph", text, **between(1, 2))
    assert answers("graph", text, **between("left:1", "left:2", format="bipartite")) == ["2"]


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
        ("a b {}\nb c {'weight': 1}", AB, "in:1: the weight of the edge from a to b is missing"),
        ("A b 1", AB, "in: the source 'a' is not a node of this graph; did you mean 'A'?"),
        ("a b\nb c 1\nc d 2", AB, "in:2: the line has 3 fields, but line 1 has 2"),
        ("[(0, 1, 2)] + more", AB, "in:1: expected one list of rows"),
        ("g = {'a': {'b': 1}}\nprint(g)", AB, "in:2: not one Python value"),
        ("3 1\n1 2 4\n2 3 1", AB, "in:1: the header says 1 edges, but the file has 2"),
        ("a b 1e999", AB, "in:1: the cost must be"),
        ("from,to,km,lanes\na,c,,2\nc,b,7,1", AB, "in: which is the cost?"),
        ("from,to,km,lanes\na,b,,2", AB, "in: which is the cost?"),
        ("from,to,effort,lanes\na,c,x,2\nc,b,7,1", AB, "in: which is the cost?"),
        ("from,to,cost,lanes\na,c,n/a,2\nc,b,7,1", AB, "in:2: the cost must be"),
        ("from,to,effort\na,c,n/a\nc,b,7", AB, "in:2: the cost must be"),
        ("from,to,km\na,b,3\n,c,1", AB, "in:3: a node has no name"),
        ("a;b;1,250", AB, "in:1: the comma in '1,250' may mark decimals or thousands; give --set"),
        ("a;b;1,5\nb;c;2.5", AB, "in:2: '2.5' is not a number with a decimal comma"),
        (
            "from,to,directed\na,b,1\nb,c,maybe",
            AB,
            "in:3: which way is an edge whose 'directed' is",
        ),
        ("x,y,km\na,b,3", {**AB, "ends": "x,z"}, "in:1: --set ends: there is no column 'z'"),
        ("x,y,km\na,b,3", {**AB, "ends": "x"}, "in: --set ends must be two columns"),
        ("4 3\n1 2 4\n2 3 1", AB, "in:1: the header says 3 edges, but the file has 2"),
        ("1 2 3 4\n5 6 7 8\n2 3 4 5\n9 9 9 9", AB, "in:1: 4 columns need a header"),
        ("0 2\n1 0\n1 1", {**AB, "format": "matrix"}, "in: not an adjacency matrix"),
        (",a,b\na,0,?\nb,2,0", AB, "in:2: the cost must be"),
        ("a: c(2) d(3)\nc: b", AB, "in: every neighbour needs a cost"),
    ],
)
def test_bad_input(text, options, message):
    assert refusal("graph", text, **options).startswith(message)
