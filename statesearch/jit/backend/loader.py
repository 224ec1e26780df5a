"""Machine code for IR text: from this process's memory, from the disk, or else from LLVM."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from statesearch.jit.backend import codegen, disk, linker
from statesearch.jit.backend.failure import BackendFailure
from statesearch.jit.backend.linker import Code
from statesearch.jit.errors import Unsupported

if TYPE_CHECKING:
    from statesearch.jit.backend.compiler import Compilation

__all__ = ["BackendFailure", "Code", "Loading", "load", "require", "start"]

_CHECK_SECONDS = 0.01

_loaded: WeakValueDictionary[str, Code] = WeakValueDictionary()
_compiling: WeakValueDictionary[str, Compilation] = WeakValueDictionary()


def require() -> None:
    """Raises Unsupported if this system can compile nothing, so that translating can be skipped."""
    linker.llvm()


def load(ir: str, check: Callable[[], object] | None = None) -> Code:
    """The machine code of `ir`, waiting for LLVM if need be. See `Loading.result`."""
    return start(ir).result(check)


def start(ir: str) -> Loading:
    """Begin to load `ir`, and return without waiting for LLVM. Raises Unsupported."""
    return Loading(ir)


class Loading:
    """Machine code on its way. If it is left alone, LLVM still finishes and fills the cache."""

    def __init__(self, ir: str) -> None:
        self._ir = ir
        # The key covers all that the code depends on, so a cached entry cannot be stale.
        self._key = hashlib.sha256(f"{_target()}\n{ir}".encode()).hexdigest()
        self._work: Code | Compilation = (
            _loaded.get(self._key) or self._from_disk() or self._compile()
        )

    def ready(self) -> bool:
        """Whether LLVM has stopped, so that `result` need not wait for it."""
        return isinstance(self._work, Code) or not self._work.is_alive()

    def result(self, check: Callable[[], object] | None = None) -> Code:
        """Wait for the code. Raises Unsupported.

        `check` is called about every 10 ms. Whatever it raises stops LLVM, and so does Ctrl-C.
        """
        while not isinstance(compilation := self._work, Code):
            try:
                while compilation.is_alive():
                    if check:
                        check()
                    compilation.join(_CHECK_SECONDS)
            except BaseException:
                compilation.cancel()
                raise
            # Another search may have been waiting for the same code, and given up.
            self._work = (
                self._compile() if compilation.cancelled else self._link(compilation.image())
            )
        return compilation

    def cancel(self) -> None:
        """Stop LLVM at once, if it is still at work."""
        if not isinstance(self._work, Code):
            self._work.cancel()

    def _from_disk(self) -> Code | None:
        if image := disk.read(self._key):
            with suppress(Unsupported):  # a damaged entry is compiled again
                return self._link(image)
        return None

    def _compile(self) -> Compilation:
        from statesearch.jit.backend.compiler import Compilation  # a warm run needs no subprocess

        key = self._key
        compilation = _compiling.get(key)
        if compilation is None or compilation.cancelled or not compilation.is_alive():
            linker.require_room(4 * len(self._ir))
            compilation = Compilation(self._ir, lambda image: disk.write(key, image))
            _compiling[key] = compilation
        return compilation

    def _link(self, image: bytes) -> Code:
        code = _loaded[self._key] = linker.link(image, self._ir)
        return code


@cache
def _target() -> str:
    return codegen.describe_target(linker.llvm())
