"""Insert SWAPs so that each CNOT acts on coupled qubits, maximising the circuit's fidelity."""

import random
from math import log


class Layout:
    """Which logical qubit sits on each physical one."""

    __slots__ = ("qubits", "gate")

    def __init__(self, qubits, gate=0):
        self.qubits = tuple(qubits)
        self.gate = gate

    def __eq__(self, other):
        return isinstance(other, Layout) and (self.qubits, self.gate) == (other.qubits, other.gate)

    def __hash__(self):
        return hash((self.qubits, self.gate))

    def __repr__(self):
        return "Layout({!r}, gate={})".format(self.qubits, self.gate)

    def swapped(self, a, b):
        q = list(self.qubits)
        q[a], q[b] = q[b], q[a]
        return Layout(q, self.gate)


class Router:
    def __init__(self, coupling, circuit):
        self.coupling = coupling
        self.circuit = circuit

    def starts(self):
        return {Layout(range(len(self.coupling)))}

    def successors(self, layout):
        control, target = map(layout.qubits.index, self.circuit[layout.gate])
        if link := self.coupling[control].get(target):
            yield Layout(layout.qubits, layout.gate + 1), -log(1 - link["error"]), "cx"
        for a, links in self.coupling.items():
            for b, link in links.items():
                if a < b:
                    yield layout.swapped(a, b), -3 * log(1 - link["error"]), f"swap {a},{b}"

    def is_goal(self, layout):
        return layout.gate >= len(self.circuit)


def make(size):
    n, depth = {"small": (4, 8), "large": (7, 30)}[size]
    rng = random.Random(27)
    coupling = {q: {} for q in range(n)}
    for a in range(n):
        b = (a + 1) % n
        coupling[a][b] = coupling[b][a] = {"error": rng.uniform(0.005, 0.02)}
    return Router(coupling, [rng.sample(range(n), 2) for _ in range(depth)])
