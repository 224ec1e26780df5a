"""The shape of the source: short import cycles, and tests for each folder."""

import ast
from pathlib import Path

import networkx
import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = [ROOT / "statesearch", ROOT / "plugins" / "statesearch_plugins"]
MOST_MODULES_IN_A_CYCLE = 6


@pytest.fixture(scope="module")
def trees():
    """The syntax tree of each module, by its dotted name. A folder's own is its `__init__`."""
    return {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): ast.parse(
            path.read_bytes()
        )
        for package in PACKAGES
        for path in package.rglob("*.py")
    }


def imports_of(tree):
    """Every dotted name that is imported, inside functions and for type checkers too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_import_cycles_are_short_and_stay_in_one_folder(trees):
    graph = networkx.DiGraph(
        (name, other)
        for name, tree in trees.items()
        for other in imports_of(tree)
        if other in trees
    )
    assert graph.has_edge("statesearch.search.solve", "statesearch.search.driver")
    for cycle in networkx.strongly_connected_components(graph):
        assert len(cycle) <= MOST_MODULES_IN_A_CYCLE, sorted(cycle)
        assert len({name.rpartition(".")[0] for name in cycle}) == 1, sorted(cycle)


def test_the_tests_mirror_the_folders():
    folders = {path.parent.name for path in PACKAGES[0].glob("*/__init__.py")}
    tested = {
        path.relative_to(ROOT / "tests").parts[0] for path in ROOT.glob("tests/*/**/test_*.py")
    }
    assert folders <= tested
