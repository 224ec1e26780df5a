"""Gets a plugin to workers, which may see neither its file nor what its `parse` has done."""

from __future__ import annotations

import builtins
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, NamedTuple

from statesearch.cases.inputs import Place
from statesearch.parallel.parts import ATOMS
from statesearch.parallel.variables import Variable, in_force
from statesearch.plugin.discovery import is_file_plugin, load_plugin
from statesearch.plugin.loaded import Plugin

_copies: list[TemporaryDirectory[str]] = []


class _Package(NamedTuple):
    """The name of an installed plugin; or the path of a file, and the code in its folder."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, plugin: Plugin) -> _Package:
        if not is_file_plugin(plugin.origin):
            return cls(plugin.name, {})
        path = Path(plugin.origin).absolute()
        files = [path, *_imported_from(path.parent)]
        return cls(
            str(path),
            {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files},
        )

    def load(self) -> Plugin:
        """From a copy on disk where the original is out of reach: the compiler reads source."""
        path = Path(self.name)
        with suppress(OSError):
            if all((path.parent / name).read_bytes() == code for name, code in self.files.items()):
                return load_plugin(self.name)
        _copies.append(TemporaryDirectory(prefix="statesearch-"))
        for name, code in self.files.items():
            copy = Path(_copies[-1].name, name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(code)
        return load_plugin(Path(_copies[-1].name, path.name))


def _imported_from(folder: Path) -> Iterator[Path]:
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        stem = folder.joinpath(*name.split("."))
        if file in (f"{stem}.py", str(stem / "__init__.py")):
            yield Path(file)


class PluginJob:
    """Calls `make(plugin, *arguments)` on each item from `with_globals`, wherever it is sent."""

    def __init__(self, make: Callable[..., Any], plugin: Plugin, *arguments: object) -> None:
        self._recipe = make, plugin, arguments
        self._job = make(plugin, *arguments)
        self._module = sys.modules[plugin.module]

    def __reduce__(self) -> tuple[Any, ...]:
        make, plugin, arguments = self._recipe
        return _unpacked, (make, _Package.of(plugin), arguments)

    def __call__(self, item: tuple[dict[str, object], object]) -> Any:
        changed, argument = item
        with in_force(Variable(self._module, *each) for each in changed.items()):
            return self._job(argument)


def _unpacked(make: Callable[..., Any], package: _Package, arguments: Any) -> PluginJob:
    return PluginJob(make, package.load(), *arguments)


def with_globals(plugin: Plugin, cases: Iterable[tuple[Place, Any]]) -> Iterator[tuple[Place, Any]]:
    """Pair each space with the globals that `parse` has changed, as a contest script's does."""
    names = vars(sys.modules[plugin.module])
    at_first = {name: (value, _contents(value)) for name, value in names.items()}

    def is_changed(name: str, value: object) -> bool:
        if name.startswith("__") or isinstance(value, ModuleType):
            return False
        if name not in at_first:
            return True
        old, contents = at_first[name]
        return value is not old or _contents(value) != contents

    for place, space in cases:
        if isinstance(space, Exception):
            yield place, space
        else:
            changed = {name: value for name, value in names.items() if is_changed(name, value)}
            yield place, (changed, space)


def _contents(value: object) -> bytes | None:
    """A snapshot of what can change in place."""
    fixed = type(value) in ATOMS or isinstance(value, tuple | frozenset | ModuleType)
    if fixed or callable(value) or value is vars(builtins):
        return None
    try:
        return pickle.dumps(value)
    except Exception:
        return None
