"""The code and the commands in the docs run as shown, and every command and flag is there.

In README.md and docs/*.md:
- `python` blocks run in order in one namespace, and `pycon` blocks as doctests in that namespace;
- in a `console` block, each `$ ` line runs in bash, and must print the lines under it;
- a block whose first line is `# file: NAME` is written to NAME instead;
- `...` in expected output matches anything; other blocks are not run.
"""

import doctest
import importlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
import types
from pathlib import Path

import click
import pytest

import statesearch
from graph_spaces import COSTS, OpenGrid, random_fuelled, random_graphs
from statesearch import solve
from statesearch.cli.group import COMMANDS, main

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
FENCED = re.compile(r"^( *)(`{3,})(\w*)[^\n]*\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS
WITH_DOCTESTS = sorted(
    ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__")
    for base, package in ((ROOT, "statesearch"), (ROOT / "plugins", "statesearch_plugins"))
    for path in (base / package).rglob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)


def run_page(page, namespace):
    """Run each block of a page in the current folder."""
    text = page.read_text(encoding="utf-8")
    for block in FENCED.finditer(text):
        language, body = block[3], textwrap.dedent(block[4])
        line = text.count("\n", 0, block.start(4))
        if named := re.match(r"# file: (\S+)\n", body):
            path = Path(named[1])
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(body[named.end() :] if language == "text" else body, encoding="utf-8")
            importlib.invalidate_caches()
        elif language == "python":
            # In a file of its own, where the compiled engine can read it.
            path = Path(f".{page.stem}-line-{line}.py").absolute()
            path.write_text("\n" * line + body, encoding="utf-8")
            exec(compile("\n" * line + body, path, "exec"), namespace)
        elif language == "pycon":
            run_doctest(body, namespace, page.name, line)
        elif language == "console":
            run_console(body, f"{page.name}:{line}")


def run_doctest(body, namespace, name, line):
    test = doctest.DocTestParser().get_doctest(body, {}, name, name, line)
    test.globs = namespace
    report = []
    outcome = doctest.DocTestRunner(optionflags=FLAGS).run(
        test, out=report.append, clear_globs=False
    )
    assert not outcome.failed, "".join(report)


def run_console(body, place):
    if not shutil.which("bash"):
        pytest.skip("the commands need bash")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    before, *entries = re.split(r"^\$ ((?:.*\\\n)*.*)\n", body, flags=re.MULTILINE)
    assert not before.strip(), f"{place}: a console block begins with a `$ ` line"
    status = 0
    for command, shown in zip(entries[::2], entries[1::2], strict=True):
        done = subprocess.run(
            ["bash", "-c", f"(exit {status}); {command}"],  # so that `echo $?` works
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "PATH": path, "COLUMNS": "100", "PYTHONUTF8": "1"},
            timeout=120,
        )
        status = done.returncode
        same = doctest.OutputChecker().check_output(tidy(shown), tidy(done.stdout), FLAGS)
        assert same, f"{place}: $ {command}\n--- shown\n{shown}--- printed\n{done.stdout}"


def tidy(output):
    return "".join(line.rstrip() + "\n" for line in output.rstrip().splitlines())


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """The globals of a fresh module, in a fresh folder that has the examples."""
    if (ROOT / "examples").is_dir():
        shutil.copytree(ROOT / "examples", tmp_path / "examples", copy_function=shutil.copy)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "page", types.ModuleType("page"))
    return vars(sys.modules["page"])


def marked_if_slow(page):
    slow = ("README", "batches", "checking", "command-line", "plugins", "writing-a-plugin")
    return pytest.param(
        page, id=page.name, marks=[pytest.mark.thorough] if page.stem in slow else []
    )


@pytest.mark.parametrize("page", [*map(marked_if_slow, PAGES)])
def test_a_page_runs_as_shown(page, namespace):
    run_page(page, namespace)


@pytest.mark.parametrize(
    "block",
    [
        "```python\nassert 1 + 1 == 3\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```console\n$ echo 2\n3\n```",
        "```console\n$ echo surprise >&2\n```",
    ],
)
def test_a_wrong_page_fails(block, namespace, tmp_path):
    (tmp_path / "wrong.md").write_text(block + "\n")
    with pytest.raises(AssertionError):
        run_page(tmp_path / "wrong.md", namespace)


def prose_of(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def links_of(page):
    """Each link within the project, as a path and an anchor, which may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose)  # ](library.md#grid)
    return [(page.parent / path if path else page, anchor) for path, anchor in links]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in links_of(page):
        assert path.exists()
        assert not anchor or anchor in anchors_of(path)


def test_the_index_links_to_every_page():
    unlinked = set(PAGES) - {path for path, _ in links_of(DOCS / "README.md")}
    assert unlinked == {ROOT / "README.md", DOCS / "README.md"}


def test_every_public_name_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in statesearch.__all__ if not re.search(rf"\b{name}\b", manual)] == []


def test_every_example_is_listed():
    page = (DOCS / "plugins.md").read_text(encoding="utf-8")
    assert [path.stem for path in ROOT.glob("examples/*.py") if f"`{path.stem}`" not in page] == []


@pytest.mark.parametrize(
    ("algorithm", "costs"), [("bfs", "unit"), *(("dijkstra", costs) for costs in COSTS)]
)
def test_the_searches_to_paste_agree_with_the_engine(algorithm, costs, namespace):
    run_page(DOCS / "architecture.md", namespace)
    spaces = [OpenGrid(6), *random_graphs(costs, 50), *random_fuelled(costs, 50)]
    results = [solve(space, algorithm, "interpreted", ignore=["dominance"]) for space in spaces]
    assert {result.solved for result in results} == {True, False}
    for space, result in zip(spaces, results, strict=True):
        expected = (result.cost, result.path) if result.solved else None
        assert namespace[algorithm](space) == expected, space


@pytest.mark.parametrize("name", WITH_DOCTESTS)
def test_docstring_examples(name):
    module, names = importlib.import_module(name), {"Space": statesearch.Space}
    assert not doctest.testmod(module, extraglobs=names, optionflags=FLAGS).failed


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_and_its_flags_are_documented(name):
    pages = (DOCS / page for page in ("command-line.md", "checking.md"))
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    command = main.get_command(click.Context(main), name)
    flags = [flag for option in command.params for flag in option.opts if flag.startswith("--")]
    assert f"statesearch {name}" in manual
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_of_a_command_has_an_example(name):
    command = main.get_command(click.Context(main), name)
    assert f"statesearch {name}" in f"{command.help} {command.epilog}"
