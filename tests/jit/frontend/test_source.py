"""A function's source is found wherever people define functions, and only if it is the real one."""

import ast
import linecache
import subprocess
import sys

import pytest

from statesearch.jit.definitions import definition_of, text_of
from statesearch.jit.errors import Unsupported


def last_line(function):
    return ast.unparse(definition_of(function)).splitlines()[-1].strip()


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    """Runs a cell, and returns the functions that it gave to `keep`."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(
        config=Config({"HistoryManager": {"enabled": False}}),
        ipython_dir=str(tmp_path_factory.mktemp("ipython")),
    )
    sys.modules["__main__"] = main

    def run(cell):
        kept = []
        shell.user_ns["keep"] = kept.append
        shell.run_cell(cell, store_history=True).raise_error()
        return kept

    yield run
    shell.cleanup()
    InteractiveShell.clear_instance()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("import math\ndef f(n):\n    return math.isqrt(n)\nkeep(f)", "return math.isqrt(n)"),
        ("import math; keep(lambda n: math.gcd(n))", "lambda n: math.gcd(n)"),
        ("import asyncio\nawait asyncio.sleep(0)\ndef f(n):\n    return -n\nkeep(f)", "return -n"),
        ("%%time\nimport math\ndef f(n):\n    return math.log(n)\nkeep(f)", "return math.log(n)"),
        ("%%time\nimport math\nkeep(lambda n: math.exp(n))", "lambda n: math.exp(n)"),
        ("\n%%time\n\ndef f(n):\n    return n + 1\nkeep(f)", "return n + 1"),
        ("%time keep(lambda n:  n + 2)", "lambda n: n + 2"),
        ("for _ in [1]:\n    x = %time keep(lambda n: n + 3)", "lambda n: n + 3"),
        ("%%time\n%time keep(lambda n: n + 4)", "lambda n: n + 4"),
        ("%timeit -n 1 -r1 keep(lambda n:  n + 5)", "lambda n: n + 5"),
        ("%%timeit -n1 -r1 a = 1\nb = 2\ndef f(n):\n    return a + b\nkeep(f)", "return a + b"),
        ("%%timeit -n1 -r1 keep(lambda n: n + 6)\nmax(1, key=lambda n: 7) if 0 else 0", "n + 6"),
    ],
)
def test_functions_in_a_notebook(notebook, cell, expected):
    (function,) = notebook(cell)
    assert last_line(function).endswith(expected)


def test_timed_cells_that_look_alike_are_told_apart(notebook):
    cell = "%%time\ndef f(n):\n    return n * {}\nkeep(f)"
    functions = [notebook(cell.format(factor))[0] for factor in ("1", "1.0", "2")]
    assert [*map(last_line, functions)] == ["return n * 1", "return n * 1.0", "return n * 2"]
    assert text_of(functions[0].__code__) == "def f(n):\n    return n * 1\nkeep(f)\n"


def test_a_function_whose_assert_pytest_has_rewritten():
    def half(n):
        assert n % 2 == 0, "odd"
        return n // 2

    assert ast.unparse(definition_of(half).body[0]) == "assert n % 2 == 0, 'odd'"


def test_lambdas_on_one_line_are_told_apart():
    functions = [lambda n: 0, lambda n: 1, lambda n: n, lambda n: lambda: n, (lambda n: lambda: -n)(1)]  # fmt: skip  # noqa: E501
    bodies = [ast.unparse(definition_of(function).body) for function in functions]
    assert bodies == ["0", "1", "n", "lambda: n", "-n"]


@pytest.mark.parametrize(
    ("shown", "problem"),
    [
        ("def f(n):\n    assert n < 2\n", "the code that is loaded"),
        ("def f(n):\n    assert n <\n", "the code that is loaded"),
        ("", "available"),
    ],
)
def test_source_that_does_not_match_is_refused(shown, problem, monkeypatch):
    file, namespace = f"edited{len(shown)}.py", {}
    exec(compile("def f(n):\n    assert n < 1\n", file, "exec"), namespace)
    monkeypatch.setitem(linecache.cache, file, (0, None, shown.splitlines(keepends=True), file))
    with pytest.raises(Unsupported, match=f"whose source is not {problem}"):
        definition_of(namespace["f"])


@pytest.mark.skipif(sys.version_info < (3, 13), reason="older prompts forget what was typed")
def test_functions_typed_at_the_prompt():
    typed = (
        "import ast, math\nfrom statesearch.jit.definitions import definition_of\n"
        "def f(n):\n    return math.isqrt(n)\n\n"
        "print(ast.unparse(definition_of(f).body))\n"
    )
    done = subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True)
    assert done.stdout == "return math.isqrt(n)\n"
