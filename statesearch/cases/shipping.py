"""Sends a plugin to worker processes or to a cluster, which may not see its file."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from statesearch.plugin.discovery import is_file_plugin, load_plugin
from statesearch.plugin.loaded import Plugin

_copies: list[TemporaryDirectory[str]] = []


class ShippedPlugin(Plugin):
    """A plugin that is loaded again where it is unpickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        if not is_file_plugin(self.origin):
            return load_plugin, (self.name,)
        path = Path(self.origin).absolute()
        files = [path, *_imported_from(path.parent)]
        code = {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}
        return _load_file, (path.as_posix(), code)


def _load_file(file: str, code: dict[str, bytes]) -> Plugin:
    """Load the original, or else a copy on disk, since the compiler reads the source file."""
    path = Path(file)
    with suppress(OSError):
        if all((path.parent / name).read_bytes() == text for name, text in code.items()):
            return load_plugin(path)
    _copies.append(TemporaryDirectory(prefix="statesearch-"))
    for name, text in code.items():
        copy = Path(_copies[-1].name, name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(text)
    return load_plugin(Path(_copies[-1].name, path.name))


def _imported_from(folder: Path) -> Iterator[Path]:
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        stem = folder.joinpath(*name.split("."))
        if file in (f"{stem}.py", str(stem / "__init__.py")):
            yield Path(file)
