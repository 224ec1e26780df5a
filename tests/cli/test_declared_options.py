import pytest
from click.shell_completion import ShellComplete

from statesearch import Option, Problem
from statesearch.cli import main
from statesearch.testing import check_plugin

OPTIONS = """options={
    "step": Option(int, default=2, help="a long step", aliases=["stride"]),
    "way": Option(str, choices=["up", "down"]),
    "loud": Option(bool, False),
}"""


@pytest.fixture(autouse=True)
def declared(plugin):
    plugin(
        """
        from statesearch import Example, Option
        def parse(source):
            return lambda: list(dict(sorted(source.options.items())).values())
        def inputs():
            from hypothesis import strategies
            return strategies.just("x")
        """,
        extra=f"{OPTIONS}, inputs=inputs, examples=[Example('', [True, 2, 'up'], EXAMPLE)]".replace(
            "EXAMPLE", "{'way': 'up', 'loud': True}"
        ),
    )


def test_values_are_converted_and_defaults_filled_in(cli):
    assert cli("run mine.py --set way=up", "x").output == "[False, 2, 'up']\n"
    flags = "--set WAY=down --set stride=7 --set loud=Yes"
    assert cli(f"run mine.py {flags}", "x").output == "[True, 7, 'down']\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--set way=up|down is required"),
        ("--set way=left", "--set way is 'left'; choose from up, down"),
        ("--set step=x", "--set step is 'x'; it must be a whole number"),
        ("--set loud=2", "--set loud is '2'; choose from true, false"),
        ("--set stp=1", "unknown --set key 'stp'; did you mean 'step'?"),
        ("--set step=1 --set stride=2", "--set step is given twice, once as stride"),
    ],
)
@pytest.mark.parametrize("command", ["run mine.py - -", "check mine.py"])
def test_a_bad_option_exits_2_once(cli, command, flags, message):
    result = cli(f"{command} {flags}", "x")
    assert (result.exit_code, result.output) == (2, message + "\n")


def test_info_and_completion_show_them(cli):
    shown = cli("info mine.py").stdout
    assert "--set step=INT  a long step [default: 2]\n  --set way=up|down  [required]" in shown
    complete = ShellComplete(main, {}, "statesearch", "_").get_completions
    for begun, offered in {"": "step= way= loud=", "way=d": "way=down"}.items():
        assert [it.value for it in complete(["run", "mine.py", "--set"], begun)] == offered.split()
    assert complete(["run", "absent.py", "--set"], "") == []


def test_check_plugin_takes_options():
    check_plugin("mine.py", runs=1, options={"way": "up", "step": 3})
    with pytest.raises(ValueError, match="choose from up, down"):
        check_plugin("mine.py", runs=1, options={"way": "left"})


def test_a_default_never_overrides_the_input(cli, plugin):
    plugin(
        """
        from statesearch import Option, read_grids
        def parse(source):
            for _, k in read_grids(source, "k"):
                yield lambda: k
        """,
        extra="options={'k': Option(int, default=9)}",
    )
    runs = [("", "[[0]]\n1"), ("", "grid = [[0]], k = 2"), ("", "[[0]]"), ("--set k=4", "[[0]] 1")]
    assert [cli(f"run mine.py {flags}", text).output for flags, text in runs] == [
        *("1\n", "2\n", "9\n", "4\n")
    ]


@pytest.mark.parametrize(
    "fields",
    [{"line": "Case {n}: {answer}"}, {"line": "{case}"}, {"accepts": 1}, {"options": {"k": int}}],
)
def test_a_bad_declaration_is_refused_at_once(fields):
    with pytest.raises(TypeError, match=f"^{next(iter(fields))} must"):
        Problem("", list, **fields)
    with pytest.raises(TypeError, match="must be lists"):
        Option(str, choices="ab")
