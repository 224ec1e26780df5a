"""GraphML, by its specification.

networkx's reader drops nested graphs and defaults `for="all"`, merges parallel edges that share
an id, and misreads the direction of single edges.
"""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from statesearch import Source, parse_bool
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.columns import WEIGHTS
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records
from statesearch_plugins._graph.node_names import LABEL_KEYS

FLOAT_TYPES = ("float", "double")
OTHER_XML = {"gxl": "GXL", "osm": "OpenStreetMap XML", "graph": "XGMML"}


def read_graphml(source: Source) -> Arcs:
    document = _Document(source)
    if document.root.tag != "graphml":
        kind = OTHER_XML.get(document.root.tag, f"XML of the kind <{document.root.tag}>")
        raise source.error(f"not GraphML: this is {kind}, which is not read; save it as GraphML")
    nodes, edges = {}, []
    top = document.chosen_graph()
    for element, directed in _contents(top):
        line = document.lines[element]
        if element.tag == "node":
            nodes[document.required(element, "id")] = document.attributes(element)
        elif element.tag == "edge":
            tail, head = (document.required(element, end) for end in ("source", "target"))
            # `isDirect` is how Graph Online writes it.
            own = element.get("directed", element.get("isDirect", str(directed)))
            try:
                two_way = not parse_bool(own)
            except ValueError:
                cause = f"directed must be true or false, not {own[:40]!r}"
                raise source.error(cause, line) from None
            edges.append(EdgeRecord(tail, head, document.attributes(element), two_way, line))
        elif element.tag in ("hyperedge", "locator"):
            raise source.error(f"GraphML's <{element.tag}> is not read", line)
    arcs = arcs_of_records(source, edges, nodes)
    arcs.undirected = top.get("edgedefault") != "directed" and all(e.two_way for e in edges)
    return arcs


def _contents(top: Element) -> Iterator[tuple[Element, bool]]:
    """The children of a graph and of those nested in it, each with its graph's `edgedefault`."""
    graphs = [(top, False)]
    for graph, inherited in graphs:
        default = graph.get("edgedefault")
        directed = inherited if default is None else default.strip().lower() == "directed"
        for child in graph:
            yield child, directed
            graphs += [(nested, directed) for nested in child.findall("graph")]


class _Document:
    """The XML without its namespaces, the line of each element, and the declared keys."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines: dict[Element, int] = {}
        self.root = self._parse()
        self.key_names: dict[str | None, str] = {}
        self.float_keys = {
            key.get("id") for key in self.root.iter("key") if key.get("attr.type") in FLOAT_TYPES
        }
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        for key in self.root.iter("key"):
            name = self.key_names[key.get("id")] = key.get("attr.name", key.get("id", ""))
            for tag, defaults in self.defaults.items():
                if key.get("for", "all") in (tag, "all") and key.findtext("default"):
                    defaults[name] = self._typed(key.get("id"), key.findtext("default", ""))
        # Some programs write these as attributes of the element, with no key.
        self.inline = {*WEIGHTS, *LABEL_KEYS, str(source.options.get("weight")).lower()}

    def _parse(self) -> Element:
        source = self.source
        is_declared = not source.encoding and source.data.lstrip().startswith(b"<?xml")
        content = source.content if is_declared else source.text
        skipped = source.data.count(b"\n", 0, max(source.data.find(b"<"), 0))
        builder, parser = TreeBuilder(), expat.ParserCreate()

        def start(tag: str, attributes: dict[str, str]) -> None:
            element = builder.start(tag.rpartition(":")[2], attributes)
            self.lines[element] = parser.CurrentLineNumber + skipped

        parser.StartElementHandler = start
        parser.EndElementHandler = lambda tag: builder.end(tag.rpartition(":")[2])
        parser.CharacterDataHandler = builder.data
        try:
            parser.Parse(content.lstrip(), True)
        except expat.ExpatError as error:
            cause = f"not XML: {expat.ErrorString(error.code)}"
            raise self.source.error(cause, error.lineno + skipped, error.offset + 1) from None
        except (ValueError, LookupError) as error:
            raise source.error(f"{error}; name the file's encoding with --encoding", 1) from None
        return builder.close()

    def _typed(self, key: str | None, text: str) -> str:
        text = text.strip()
        return f"{text}.0" if key in self.float_keys and text.isdecimal() else text

    def chosen_graph(self) -> Element:
        graphs = self.root.findall("graph")
        if not graphs:
            raise self.source.error("the GraphML has no <graph>")
        ids = [graph.get("id", str(at)) for at, graph in enumerate(graphs, 1)]
        remedy = f"--set graph=ID, one of: {', '.join(ids)}"
        wanted = self.source.options.get("graph")
        if wanted is None and len(graphs) > 1:
            raise self.source.error(f"the file has {len(graphs)} graphs; give {remedy}")
        if wanted not in (None, *ids):
            raise self.source.error(f"there is no graph {wanted!r}; give {remedy}")
        return graphs[0 if wanted is None else ids.index(wanted)]

    def required(self, element: Element, name: str) -> str:
        if (value := element.get(name)) is None:
            raise self.source.error(f"the <{element.tag}> has no {name}", self.lines[element])
        return value

    def attributes(self, element: Element) -> dict[str, str]:
        found = dict(self.defaults[element.tag])
        found.update(item for item in element.items() if item[0].lower() in self.inline)
        for data in element.findall("data"):
            key = self.required(data, "key")
            if len(data) == 0 and (value := (data.text or "").strip()):
                found[self.key_names.get(key, key)] = self._typed(key, value)
            # yEd keeps the label within the element's graphics.
            elif label := data.findtext(f".//{element.tag.title()}Label", "").strip():
                found.setdefault("label", label)
        return found
