"""Finds a plugin by its entry point's name or by the path of its file, and calls its hook."""

from __future__ import annotations

import os
import re
import sys
from binascii import crc32
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, Generic, NamedTuple, TypeVar

import pluggy

from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import OptionError, PluginError, brief, suggest
from statesearch.plugin import hooks
from statesearch.plugin.blame import blamed, broken, broken_at
from statesearch.plugin.hooks import PROJECT
from statesearch.plugin.loaded import Plugin
from statesearch.plugin.problem import Problem

T = TypeVar("T")


def _call_hook(name: str, module: str, holder: Any, hook: str) -> object:
    """Each plugin has a pluggy manager of its own, so that a broken one stops no other.

    holder: the module, or other object, that has the plugin's hooks.
    """
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(hooks)
    try:
        manager.register(holder, name)
    except pluggy.PluginValidationError:
        cause = f"a hook must be a plain function with no arguments, as in `def {hook}():`"
        raise _at(name, module, getattr(holder, hook, None), cause) from None
    for unknown, caller in vars(manager.hook).items():
        for found in caller.get_hookimpls():
            if not caller.has_spec() and not found.optionalhook:
                advice = suggest(unknown, [hook])
                raise _at(name, module, found.function, f"{unknown} is not a hook; {advice}")
    caller = getattr(manager.hook, hook)
    if not caller.get_hookimpls():
        raise _missing(name, module, holder, hook)
    return caller()


class HookResult(NamedTuple, Generic[T]):
    """What a hook returned, the plugin's name, its distribution or file, and its module's name."""

    value: T
    name: str
    origin: str
    module: str


def plugin_names(group: str = PROJECT) -> list[str]:
    """The installed plugins, without importing any."""
    return sorted(entry_points(group=group).names)


def is_file_plugin(name: str) -> bool:
    """Whether `name` is a path rather than an entry point's name."""
    return name.endswith(".py") or "/" in name or os.sep in name


def load_plugin(name: str | os.PathLike[str]) -> Plugin:
    """Import one plugin, and no other."""
    found = load_hook(os.fspath(name), PROJECT, "statesearch_problem", Problem)
    if found.value.algorithm not in ("auto", *BUILT_IN):
        from statesearch.plugin.algorithm import find_algorithm

        try:
            find_algorithm(found.value.algorithm)
        except OptionError as error:
            hook = getattr(sys.modules.get(found.module), "statesearch_problem", None)
            raise _at(found.name, found.module, hook, str(error)) from None
    return Plugin(found.name, found.value, found.origin, found.module)


def load_hook(name: str, group: str, hook: str, kind: type[T]) -> HookResult[T]:
    """Call `hook` in a `.py` file or an entry point of `group`; it must return a `kind`.

    Raises OptionError where there is no such plugin, and PluginError where it is broken.
    """
    holder: object
    if is_file_plugin(name):
        origin, name = name, os.path.splitext(os.path.basename(name))[0]
        holder = _import_file(name, origin)
        module = holder.__name__
    else:
        entry, origin = _entry(name, group, tuple(sys.path))
        module = entry.value.partition(":")[0].strip()
        with blamed(name, module):
            holder = resolve_name(f"{entry.module}:{entry.attr or ''}")
    with blamed(name, module):
        value = _call_hook(name, module, holder, hook)
    if not isinstance(value, kind):
        cause = f"{hook}() returned {brief(value)}; it must return {kind.__name__}(...)"
        raise _at(name, module, getattr(holder, hook, None), cause)
    return HookResult(value, name, origin, module)


def distribution_of(entry: EntryPoint) -> str:
    """The name of the installed package that declares an entry point."""
    return entry.dist.name if entry.dist else ""


@lru_cache
def _entry(name: str, group: str, path: tuple[str, ...]) -> tuple[EntryPoint, str]:
    """The only entry point with this name, and its distribution.

    Cached for each `sys.path`, because finding it reads a file of every installed package.
    """
    found = list(entry_points(group=group, name=name))
    if len(found) > 1:  # a new bundled plugin must not break a package that had its name first
        found = [entry for entry in found if distribution_of(entry) != PROJECT]
    if len(found) > 1:
        owners = " and ".join(sorted(f"{distribution_of(each)} ({each.value})" for each in found))
        raise broken(name, f"the name is claimed by {owners}; uninstall or rename one")
    if found:
        return found[0], distribution_of(found[0])
    files = [
        file for file in (f"{name}.py", f"{name.replace('-', '_')}.py") if os.path.isfile(file)
    ]
    if files:
        advice = f"did you mean the file {files[0]}?"
    elif os.path.isfile(name):
        advice = "that is a file, but not a .py one; the plugin comes before the input"
    elif group == PROJECT and (numbered := list(_with_number(name))):
        advice = f"did you mean {' or '.join(map(repr, numbered))}?"
    elif installed := plugin_names(group):
        advice = suggest(name, installed)
    else:
        advice = "none is installed"
    raise OptionError(f"unknown plugin {name!r}; {advice}")


def _with_number(name: str) -> Iterator[str]:
    """The plugins whose summaries have the number in `name`, such as that of a judge's problem."""
    numbers = set(re.findall(r"\d+", name))
    for other in plugin_names() if numbers else ():
        with suppress(PluginError):
            if numbers & set(re.findall(r"\d+", load_plugin(other).problem.summary)):
                yield other


def _import_file(name: str, path: str) -> ModuleType:
    """Run a file as a module whose name is the same in every process, so that states pickle."""
    if not path.endswith(".py"):
        raise OptionError(f"{path} is not a .py file; the plugin comes before the input")
    try:
        with open(path, "rb") as file:
            code = file.read()
    except OSError as error:
        raise OptionError(f"cannot read the plugin {path}: {error.strerror}") from None
    path = os.path.abspath(path)
    title = "_".join(["statesearch_file", re.sub(r"\W", "_", name), f"{crc32(code):08x}"])
    if getattr(sys.modules.get(title), "__file__", None) == path:
        return sys.modules[title]
    # Last on the path, so that the plugin can import the files beside it, and they hide no library.
    if os.path.dirname(path) not in sys.path:
        sys.path.append(os.path.dirname(path))
    module = sys.modules[title] = ModuleType(title)
    module.__file__ = path
    try:
        with blamed(name, title):
            exec(compile(code, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        sys.modules.pop(title, None)
        raise
    return module


def _missing(name: str, module: str, holder: Any, hook: str) -> PluginError:
    """Why a plugin has no implementation of `hook`."""
    from difflib import get_close_matches

    if getattr(holder, "__name__", None) == hook:
        return _at(name, module, holder, f"the entry point must name the module {module} alone")
    for near in get_close_matches(hook, dir(holder), n=1, cutoff=0.8):
        cause = f"{near}() lacks @hookimpl; put that line above it"
        if near != hook:
            cause += f", and call it {hook}"
        return _at(name, module, getattr(holder, near), cause)
    return _at(name, module, None, f"it has no {hook}() function marked with @hookimpl")


def _at(name: str, module: str, function: object, cause: str) -> PluginError:
    """An error at a function's first line, or else in the module's file."""
    return broken_at(name, cause, function, getattr(sys.modules.get(module), "__file__", None))
