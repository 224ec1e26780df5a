"""Fuzz the reader with atheris (`pip install atheris`): any bytes give cases or an InputError.

mkdir -p build/corpus
python tests/inputs/grids/fuzz.py build/corpus tests/inputs/grids/forms \\
    -max_total_time=120 -max_len=400
"""

import sys

import atheris

with atheris.instrument_imports(include=["statesearch"]):
    import statesearch.inputs.grids.grammar
    import statesearch.inputs.grids.typography  # noqa: F401
    from statesearch import Grid, InputError, Source, read_grids
    from statesearch.inputs.decoding import decode

PROBLEMS = [
    ((), {"header": True}),
    (("k",), {}),
    (("a", "b"), {"cells": None}),
    ((), {"cells": "#.@aA"}),
]


def read(data: bytes) -> None:
    try:
        source = Source(decode(data))
    except ValueError as error:
        assert "binary" in str(error)
        return
    for names, settings in PROBLEMS:
        try:
            cases = list(read_grids(source, *names, **settings))
        except InputError as error:
            assert 1 <= error.line <= source.text.count("\n") + 1
            assert str(error).isprintable()
            continue
        assert cases
        for grid, *numbers in cases:
            assert isinstance(grid, Grid)
            assert all(number >= 0 for number in numbers)
            assert "cells" in settings or all(set(row) <= {0, 1} for row in grid)


if __name__ == "__main__":
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
