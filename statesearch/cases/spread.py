"""Answers cases on worker processes or on a cluster, which may not see the plugin's file."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

from statesearch.cases.report import Request
from statesearch.cases.solver import Solver
from statesearch.parallel.cluster import DaskPool
from statesearch.parallel.ordered import in_order
from statesearch.parallel.pools import pool_for
from statesearch.parallel.sender import Packer
from statesearch.parallel.worker import stop_if_abandoned
from statesearch.plugin.discovery import is_file_plugin, load_plugin
from statesearch.plugin.loaded import Plugin

T = TypeVar("T")

_copies: list[TemporaryDirectory[str]] = []


def spread(
    plugin: Plugin,
    request: Request,
    items: Iterable[tuple[T, Any]],
    where: int | str,
    on_wait: Callable[[], object],
    make_job: Callable[[Solver], Callable[[Any], object]] | None = None,
) -> Generator[tuple[T, Any], None, None]:
    """The outcome of each item, in order.

    where: a number of jobs, or a scheduler's address.
    make_job: makes the job for items that are not cases, out of the solver of cases.
    """
    pool = pool_for(where, None) if isinstance(where, int) else DaskPool.connect(where)
    with closing(pool):
        request = replace(request, settings=request.settings.within(pool.memory_each()))
        functions = [plugin.problem.answer, plugin.problem.accepts]
        solver = _ShippedSolver(plugin, request)
        packer = Packer(make_job(solver) if make_job else solver, [plugin.module], functions)
        yield from in_order(packer, items, pool, on_wait)


def split_over(plugin: Plugin, request: Request, address: str) -> Request:
    """The request, with each search split over a cluster."""
    from statesearch.parallel.split import Cluster

    cluster = Cluster(address, Packer(_ShippedSolver(plugin, request), [plugin.module]))
    return replace(request, settings=replace(request.settings, cluster=cluster).checked())


class _PluginFiles(NamedTuple):
    """The name of an installed plugin; or the path of a file, and the code in its folder."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, plugin: Plugin) -> _PluginFiles:
        if not is_file_plugin(plugin.origin):
            return cls(plugin.name, {})
        path = Path(plugin.origin).absolute()
        files = [path, *_imported_from(path.parent)]
        return cls(
            str(path),
            {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files},
        )

    def load(self) -> Plugin:
        """Load the original, or else a copy on disk, since the compiler reads the source file."""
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


class _ShippedSolver(Solver):
    """A solver whose plugin is loaded again where it is unpickled."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _solver_on_worker, (_PluginFiles.of(self.plugin), self.request)


def _solver_on_worker(files: _PluginFiles, request: Request) -> Solver:
    return Solver(files.load(), request, stop_if_abandoned)
