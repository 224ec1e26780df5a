"""Arguments and options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from statesearch.cli.messages import DEBUG
from statesearch.errors import OptionError, StateSearchError
from statesearch.inputs.scalars import parse_number, parse_whole
from statesearch.support.files import ProtectedFiles, check_writable

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem


def _complete_plugin(ctx: click.Context, _: click.Parameter, begun: str) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    from statesearch.plugin.discovery import plugin_names

    names = [CompletionItem(name) for name in plugin_names() if name.startswith(begun)]
    return names or [CompletionItem(begun, type="file")]


def _complete_setting(ctx: click.Context, _: click.Parameter, begun: str) -> list[CompletionItem]:
    """The keys that the plugin declares; or after `KEY=`, its choices."""
    from click.shell_completion import CompletionItem

    from statesearch.plugin.discovery import load_plugin
    from statesearch.plugin.option import choices_of

    try:
        with redirect_stdout(None):  # the shell would offer whatever the plugin prints
            declared = load_plugin(ctx.params.get("plugin") or ctx.args[0]).problem.options
    except (StateSearchError, IndexError):
        return []
    return [
        CompletionItem(f"{key}={choice}", help=option.help or None)
        for key, option in declared.items()
        for choice in (choices_of(option) if "=" in begun else [""])
        if f"{key}={choice}".startswith(begun)
    ]


def key_and_value(pair: str) -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if not (equals and key.strip()):
        raise click.BadParameter(f"write KEY=VALUE, such as k=3, not {pair!r}")
    return key.strip(), value.strip()


def _encoding(ctx: click.Context, _: click.Parameter, name: str | None) -> str | None:
    try:
        "0".encode("ascii" if name is None else name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not an encoding, such as utf-8 or cp1251") from None
    return name


def _note_debug(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    ctx.meta[DEBUG] = wanted


plugin_argument = click.argument("plugin", shell_complete=_complete_plugin)

set_option = click.option(
    "--set",
    "options",
    metavar="KEY=VALUE",
    multiple=True,
    callback=lambda ctx, param, pairs: dict(map(key_and_value, pairs)),
    shell_complete=_complete_setting,
    help="Supply or override a value of the input, such as k=3. May be repeated.",
)

encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_encoding,
    help="The encoding of the input, such as cp1251. By default it is detected.",
)

debug_option = click.option(
    "--debug",
    is_flag=True,
    expose_value=False,
    callback=_note_debug,
    help="Show the traceback of an error.",
)


def require_writable(path: Path | None, protected: ProtectedFiles) -> None:
    """Refuse a file that cannot be written before the work, rather than after it."""
    try:
        if path is not None:
            check_writable(path, protected)
    except OSError as error:
        raise OptionError(f"cannot write {path}: {error.strerror}") from None


def size(text: str) -> int:
    """The bytes in a size.

    >>> size("300MB"), size("1.5 GiB"), size("64k"), size("100")
    (300000000, 1610612736, 64000, 100)
    """
    # As in `512m`, `1.5 gb` or `2gib`.
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", text.lower())
    if not match:
        raise ValueError(text)
    amount, prefix, binary = match.groups()
    unit = (1024 if binary else 1000) ** ("kmgt".index(prefix) + 1) if prefix else 1
    return round(parse_number(amount) * unit)


def at_least(least: int, read: Callable[[str], float], wanted: str) -> Callable[[Any], float]:
    """The type of an option whose value is a number, with one message for all that is wrong."""

    def convert(text: Any) -> float:
        try:
            if (value := read(str(text).strip())) >= least:
                return value
        except (ValueError, OverflowError):
            pass
        raise ValueError(f"{text!r} is not {wanted}")

    return convert


SIZE = at_least(0, size, "a size, such as 300MB or 2GiB")
NUMBER = at_least(0, parse_number, "a number, 0 or more")
COUNT = at_least(0, parse_whole, "a whole number, 0 or more")
POSITIVE = at_least(1, parse_whole, "a whole number, 1 or more")

tolerance_option = click.option(
    "--tolerance",
    metavar="X",
    type=NUMBER,
    default=0,
    help="Let numbers differ by this much, absolute or relative, such as 1e-6.",
)
