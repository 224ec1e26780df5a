"""The flags that the commands that search share: how to read an input, and how to search."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import Any, TypeVar

import click

from statesearch.cli.options import COUNT, NUMBER, POSITIVE, SIZE, encoding_option, set_option
from statesearch.core.model import HINTS
from statesearch.core.settings import ENGINES, Settings
from statesearch.inputs.source import MAX_BYTES, MAX_DEPTH
from statesearch.limits import Limits
from statesearch.plugin.loaded import Plugin
from statesearch.search.algorithm import checked

F = TypeVar("F", bound=Callable[..., Any])


def _algorithms() -> list[str]:
    from statesearch.plugin.algorithm import algorithm_names

    return ["auto", *algorithm_names()]


class _AlgorithmOption(click.Option):
    """Looks for installed algorithms only when help is asked for."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = f"{', '.join(_algorithms())}, or a .py file. By default, the plugin's choice."
        return super().get_help_record(ctx)


def _complete_algorithm(ctx: click.Context, _: click.Parameter, begun: str) -> list[str]:
    return [name for name in _algorithms() if name.startswith(begun)]


def _hints(ctx: click.Context, _: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for value in values for name in value.split(","))


flag = partial(click.option, is_flag=True)


_WHOLE_SPACE_FLAGS = [
    set_option,
    encoding_option,
    click.option(
        "--engine",
        type=click.Choice(ENGINES),
        default="auto",
        help="By default, a search is compiled once it proves large.",
    ),
    click.option(
        "--threads",
        metavar="N",
        type=COUNT,
        default=1,
        help="Share each search among N cores, where that helps; 0 for all.",
    ),
    click.option(
        "--max-states", metavar="N", type=COUNT, help="Give up a case at N stored states."
    ),
    click.option("--max-seconds", metavar="S", type=NUMBER, help="Give up a case after S seconds."),
    click.option(
        "--max-memory",
        metavar="SIZE",
        type=SIZE,
        help="Give up a case at this much memory, such as 300MB. By default, most of what is free.",
    ),
    click.option(
        "--max-input",
        metavar="SIZE",
        type=SIZE,
        default=MAX_BYTES,
        help=f"Refuse a larger input. By default, {MAX_BYTES // 10**6}MB.",
    ),
    click.option(
        "--max-depth",
        metavar="N",
        type=POSITIVE,
        default=MAX_DEPTH,
        help=f"Refuse an input whose brackets nest deeper. By default, {MAX_DEPTH}.",
    ),
]
_MANY_SEARCH_FLAGS = [
    *_WHOLE_SPACE_FLAGS,
    flag("--maximize", help="Take the costs as gains, and find the path that gains most."),
    click.option(
        "--ignore",
        metavar="HINT",
        multiple=True,
        callback=_hints,
        shell_complete=lambda ctx, param, begun: [hint for hint in HINTS if hint.startswith(begun)],
        help="Switch off heuristic or dominance. May be repeated.",
    ),
    click.option(
        "--max-cost", metavar="C", type=NUMBER, help="Give up on paths that cost more than C."
    ),
    click.option(
        "--jobs", "-j", metavar="N", type=COUNT, help="Use N processes; 0 for one on each core."
    ),
]
_FLAGS = [
    *_MANY_SEARCH_FLAGS,
    flag("--stats", help="Print statistics on standard error."),
    click.option(
        "--algorithm", cls=_AlgorithmOption, metavar="NAME", shell_complete=_complete_algorithm
    ),
    click.option(
        "--weight", metavar="W", type=NUMBER, help="The weight of weighted-astar; inf is greedy."
    ),
    click.option("--width", metavar="N", type=POSITIVE, help="The width of beam."),
]


def _with_options(options: list[Any], command: F) -> F:
    for option in reversed(options):
        command = option(command)
    return command


search_flags = partial(_with_options, _FLAGS)
many_search_flags = partial(_with_options, _MANY_SEARCH_FLAGS)  # with no one algorithm
whole_space_flags = partial(_with_options, _WHOLE_SPACE_FLAGS)  # for a search of every state


def limits_of(flags: dict[str, Any]) -> Limits:
    """The limits among a command's flags."""
    return Limits(**{field.name: flags.get(field.name) for field in fields(Limits)})


def settings_of(plugin: Plugin, flags: dict[str, Any]) -> Settings:
    """How to search. Raises OptionError now for what every search would refuse."""
    algorithm = plugin.problem.algorithm
    flags = dict.fromkeys(("algorithm", "weight", "width")) | flags
    if flags["weight"] is not None:
        algorithm = "weighted-astar"
    elif flags["width"]:
        algorithm = "beam"
    settings = Settings(
        flags["algorithm"] or algorithm,
        limits=limits_of(flags),
        maximize=flags["maximize"] or plugin.problem.maximize,
        admissible=plugin.problem.admissible,
        **{name: flags[name] for name in ("engine", "ignore", "weight", "width", "threads")},
    )
    return checked(settings)
