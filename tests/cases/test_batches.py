"""Folders, and `--jobs`."""

import json
import os
from pathlib import Path

import pytest

from statesearch.support import memory

MAP = "type octile\nheight 1\nwidth 3\nmap\n...\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def test_a_folder_gives_its_inputs_in_natural_order(cli):
    write({"d/10.in": "10", "d/2.in": "2", "d/more/a": "30", "d/z.txt": "40"})
    others = ["answers.tsv", "README", ".hidden", ".git/x", "2.out", "notes.md", "2.in~", "p.py"]
    write({f"d/{name}": "bad" for name in others})
    result = cli("run ladder.py d")
    assert (result.exit_code, result.output.split()) == (0, ["2", "10", "30", "40"])


def test_a_file_that_is_named_is_never_skipped(cli):
    write({"answers.txt": "5"})
    assert cli("run ladder.py answers.txt").stdout == "5\n"


def test_a_map_that_a_scenario_reads_is_no_input(cli):
    write({"d/a.map": MAP, "d/b.scen": "version 1\n0 a.map 3 1 0 0 2 0 2\n"})
    result = cli("run movingai d")
    assert (result.exit_code, result.output) == (0, "2.00000000\n")
    write({"d/alone.map": MAP})
    result = cli("run movingai d")
    assert (result.exit_code, result.stdout) == (2, "2.00000000\n")
    assert "alone.map" in result.stderr


def test_an_empty_folder_is_bad_input(cli):
    write({"d/.keep": ""})
    result = cli("run ladder.py d")
    assert (result.exit_code, result.output) == (2, "d: this folder holds no input\n")


def test_jobs_print_what_one_process_prints(cli):
    write({"a": "nap 1 raise 2 endless print " + " ".join(map(str, range(200))), "b": "3 bad"})
    alone, spread = (cli(f"run ladder.py a nowhere b --max-states 500 -j {n}") for n in (1, 2))
    assert alone.stdout.split()[:8] == ["1", "1", "?", "2", "?", "1", "0", "1"]
    assert (spread.stdout, spread.exit_code) == (alone.stdout, 4)
    assert spread.stderr == alone.stderr.replace("from print\n", "")


def test_a_dying_worker_costs_only_the_case_that_kills_it(cli):
    result = cli("run ladder.py -j 2", "5 " * 30 + "die-once 6 die " + "7 " * 30)
    assert result.stdout.split() == ["5"] * 30 + ["1", "6", "?"] + ["7"] * 30
    assert result.stderr == "<stdin>: case 33: workers were lost twice on this case: exit code 9\n"
    assert result.exit_code == 4


def test_jobs_share_the_default_memory_limit(cli, plugin, monkeypatch):
    plugin(
        "parse = lambda source: Space([1], list, bool)",
        extra="answer=lambda result: result._settings.limits.max_memory",
    )
    monkeypatch.setattr(memory, "default_limit", lambda: 900_000_000)
    assert cli("run mine.py -j 3", "x").stdout == "300000000\n"
    assert cli("run mine.py -j 3 --max-memory 1GB", "x").stdout == "1000000000\n"


SHARED_VARIABLES = """
    goal, STEPS = 0, [[0]]
    def moves(n):
        return [(n + 1, STEPS[0][0])]
    def parse(source):
        global goal
        for word in source.text.split():
            goal = STEPS[0][0] = start = int(word)
            yield Space(lambda: [-start], moves, lambda n: n == goal)
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_case_sees_the_variables_of_parse_as_they_were(cli, plugin, jobs):
    plugin(SHARED_VARIABLES)
    assert cli(f"run mine.py -j {jobs}", "1 2 3 4 1").stdout.split() == ["2", "8", "18", "32", "2"]


def test_a_case_sees_the_variables_of_a_helper_and_of_a_class(cli, plugin, folder):
    (folder / "tariff.py").write_text("step = 0\ndef price():\n    return step\n")
    plugin(
        """
        from tariff import price
        class Walk:
            goal = 0
            def starts(self):
                return [0]
            def successors(self, n):
                return [(n + 1, price())]
            def is_goal(self, n):
                return n == self.goal
        def parse(source):
            import tariff
            for word in source.text.split():
                Walk.goal = tariff.step = int(word)
                yield Walk()
        """
    )
    assert cli("run mine.py -j 2", "1 2 3 4 1").stdout.split() == ["1", "4", "9", "16", "1"]


CACHES = """
    import functools
    toll, TABLE = 0, [0] * 2000

    def memoized(function):
        @functools.wraps(function)
        def wrapper(n):
            return known.setdefault(n, function(n))
        known = wrapper.known = {}
        return wrapper

    @functools.cache
    def cached(n): return toll
    @memoized
    def decorated(n): return toll
    def by_default(n, known={}): return known.setdefault(n, toll)
    def by_attribute(n): return by_attribute.known.setdefault(n, toll)
    def by_table(n):
        TABLE[n] = TABLE[n] or toll
        return TABLE[n]
    def by_name(n): return globals()["unnamed"]
    def make(price):
        def rebound(n): return price
        return rebound
    rebound = make(0)

    class Walk:
        def starts(self): return [0]
        def is_goal(self, n): return n == 1
        @staticmethod
        @functools.lru_cache(10)
        def successors(n):
            prices = cached, decorated, by_default, by_attribute, by_table, by_name, rebound
            return [(n + 1, int("".join(str(price(n)) for price in prices)))]

    def parse(source):
        global toll, unnamed, rebound, title
        for toll in map(int, source.text.split()):
            cached.cache_clear(), Walk.successors.cache_clear()
            decorated.known.clear(), by_default.__defaults__[0].clear()
            by_attribute.known, TABLE[:] = {}, [0] * 2000
            unnamed, rebound, title = toll, make(toll), toll
            yield Walk()

    def answer(result): return f"{title}{result.cost}"
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_no_case_is_answered_from_the_cache_of_another(cli, plugin, jobs):
    plugin(CACHES, extra="answer=answer")
    result = cli(f"run mine.py -j {jobs}", "1 2 3 4 5 6")
    assert result.output.split() == [digit * 8 for digit in "123456"]


def test_a_case_that_cannot_travel_is_solved_here(cli, plugin):
    plugin(
        """
        import os, threading
        def parse(source):
            lock = threading.Lock()
            return [Space([1], lambda s: lock, bool), Space([1], list, bool)]
        """,
        extra="answer=lambda result: os.getpid()",
    )
    result = cli("run mine.py -j 2 --json", "x")
    pids = [int(json.loads(line)["answer"]) for line in result.stdout.splitlines()]
    assert pids[0] == os.getpid() != pids[1]
    assert "solved here" in result.stderr


def test_a_bad_line_of_a_scenario_loses_no_other(cli):
    lines = (f"0 a.map 3 1 0 0 {x} 0 0\n" for x in (2, 9, 1))
    write({"a.map": MAP, "b.scen": "version 1\n" + "".join(lines)})
    result = cli("run movingai b.scen")
    assert (result.exit_code, result.stdout.split()) == (2, ["2.00000000", "?", "1.00000000"])
    assert result.stderr.startswith("b.scen:3: the goal 9,0 is outside")


@pytest.mark.parametrize("verb", ["raise", "yield", "return"])
def test_an_error_that_a_plugin_makes_itself_names_the_file(cli, plugin, verb):
    plugin(f"from statesearch import InputError\ndef parse(s): {verb} InputError('odd', line=3)")
    result = cli("run mine.py", "1")
    assert (result.exit_code, result.output) == (2, "<stdin>:3: odd\n")


def test_a_space_that_breaks_the_protocol_names_its_plugin(cli, plugin):
    plugin("def parse(source): return Space([[0]], list, bool)")
    result = cli("run mine.py", "1")
    assert result.exit_code == 4
    assert result.stderr.startswith("<stdin>: case 1: plugin mine: starts() gave the state [0]")
