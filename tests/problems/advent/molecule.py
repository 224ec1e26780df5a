"""AoC 2015 day 19: the fewest replacements that make a molecule, searched backwards."""

import random

from statesearch import Space

RULES = """\
e => HF
e => NAl
Al => ThF
Ca => CaCa
Ca => PB
Ca => SiTh
B => BCa
B => TiB
F => CaF
F => PMg
H => HCa
H => NTh
Mg => BF
N => HSi
P => CaP
P => PTi
Si => CaSi
Th => ThCa
Ti => BP
Ti => TiTi"""
REPLACEMENTS = [tuple(line.split(" => ")) for line in RULES.splitlines()]


def reductions(molecule):
    for short, long in REPLACEMENTS:
        i = molecule.find(long)
        while i != -1:
            yield molecule[:i] + short + molecule[i + len(long) :], 1
            i = molecule.find(long, i + 1)


def make(size):
    steps = {"small": 11, "large": 27}[size]
    rng = random.Random(19)
    molecule = "e"
    for _ in range(steps):
        options = [
            (i, a, b)
            for a, b in REPLACEMENTS
            for i in range(len(molecule))
            if molecule.startswith(a, i)
        ]
        i, a, b = rng.choice(options)
        molecule = molecule[:i] + b + molecule[i + len(a) :]
    return Space([molecule], reductions, lambda m: m == "e")
