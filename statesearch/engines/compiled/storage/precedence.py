"""The edges that a search has met, in topological order. See `interpreted/topological.py`."""

from __future__ import annotations

from statesearch.engines.compiled.storage.nodes import AHEAD, EXPANDED, ON_PATH, ROOT, Nodes
from statesearch.jit.memory import Array, HalfWords, Record, record, wrapping

NO_EDGE = 0
MAX_EDGES = (1 << 31) - 1


@record
class Precedence(Record):
    """The edges of a node lie together in `edges`, after a ROOT. Lists of nodes end in ROOT too."""

    edges: HalfWords
    edge_count: int
    suspects: HalfWords
    suspect_count: int
    # By node.
    last_edge: HalfWords
    newer: HalfWords  # the node that has taken its place; 0 for none
    cursor: HalfWords  # the next edge for the sort to follow
    link: HalfWords  # the next node of the list that it is in
    # The heads of three lists.
    path: int  # of the depth-first search, backwards
    sorted: int
    due: int  # those that are still to have their turn

    def columns(self) -> list[Array]:
        return [self.last_edge, self.newer, self.cursor, self.link]

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        if self.edge_count + 2 * moves >= MAX_EDGES:
            raise MemoryError
        edges, suspects = self.edge_count + 2 * moves + 1, self.suspect_count + moves
        return [(self.edges, edges), (self.suspects, suspects)]

    @wrapping
    def has_room(self, moves: int) -> bool:
        fits_edges = self.edge_count + 2 * moves < len(self.edges)
        return fits_edges and self.suspect_count + moves <= len(self.suspects)

    def begin_edges(self, nodes: Nodes, node: int) -> None:
        nodes.marks[node] |= EXPANDED
        self.last_edge[node] = NO_EDGE

    @wrapping
    def add_edge(self, nodes: Nodes, parent: int, node: int) -> None:
        if parent == ROOT:
            return
        parent = self._newest(parent)
        if self.last_edge[parent] == NO_EDGE:
            self._append(ROOT)
        self._append(node)
        self.last_edge[parent] = self.edge_count
        if nodes.marks[node] & (EXPANDED | AHEAD) == EXPANDED:
            self.suspects[self.suspect_count] = node
            self.suspect_count += 1

    def replace(self, nodes: Nodes, old: int, new: int) -> None:
        """Note a better node for the same state."""
        self.newer[old], self.last_edge[new] = new, self.last_edge[old]
        nodes.marks[new] |= nodes.marks[old] & (EXPANDED | AHEAD)

    def is_sorting(self) -> bool:
        return self.suspect_count > 0 or self.path != ROOT

    @wrapping
    def sort_further(self, nodes: Nodes) -> int:
        """One step of the depth-first search. Gives the node that closes a cycle, or else ROOT."""
        if (top := self.path) == ROOT:
            self.suspect_count -= 1
            node = self.suspects[self.suspect_count]
        else:
            edge = self.cursor[top]
            node = ROOT if edge == NO_EDGE else self.edges[edge]
            self.cursor[top] = edge - 1
        if node == ROOT:
            nodes.marks[top] &= ~ON_PATH
            self.path, self.link[top], self.sorted = self.link[top], self.sorted, top
        elif nodes.marks[node := self._newest(node)] & ON_PATH:
            return node
        elif nodes.marks[node] & (EXPANDED | AHEAD) == EXPANDED:
            nodes.marks[node] |= ON_PATH | AHEAD
            self.cursor[node], self.link[node], self.path = self.last_edge[node], top, node
        if not self.is_sorting():
            self.due, self.sorted = self.sorted, ROOT
        return ROOT

    def next_due(self, nodes: Nodes) -> int:
        node, self.due = self._newest(self.due), self.link[self.due]
        nodes.marks[node] &= ~AHEAD
        return node

    def cycle_to(self, node: int) -> list[int]:
        """In Python: the nodes of the cycle that `sort_further` has found."""
        cycle = [self.path]
        while cycle[-1] != node:
            cycle.append(self.link[cycle[-1]])
        return cycle[::-1]

    @wrapping
    def _append(self, node: int) -> None:
        self.edge_count += 1
        self.edges[self.edge_count] = node

    def _newest(self, node: int) -> int:
        while self.newer[node]:
            node = self.newer[node]
        return node
