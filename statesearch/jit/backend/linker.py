"""Links an object file into this process: by `elf` where that can, and elsewhere by LLVM."""

from __future__ import annotations

import ctypes
import mmap
import os
import re
import sys
from functools import cache
from itertools import count, takewhile
from typing import Any

from statesearch.jit.backend import codegen
from statesearch.jit.errors import BackendFailure, Unsupported
from statesearch.support.processes import IS_FROZEN, no_fork

NEEDS_LLVM = sys.platform != "linux" or os.uname().machine != "x86_64"

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)

# The address space that LLVM's library takes, and that one use of it does, with some to spare.
_LIBRARY_BYTES = 192 << 20
_WORKING_BYTES = 16 << 20

_library_numbers = count(1)


class Code:
    """Machine code, which stays loaded for as long as this object holds its `owner`."""

    def __init__(self, owner: object, address: int) -> None:
        self._owner = owner
        self._function = _SIGNATURE(address)

    def run(self, first: int | None, second: int | None, third: int | None) -> int:
        """Call the IR's `i64 @run(ptr, ptr, ptr)` with three addresses, and the GIL released."""
        result: int = self._function(first, second, third)
        return result


@cache
def target() -> str:
    """All that an object file depends on, beside its IR. Raises Unsupported if there is no LLVM."""
    if sys.byteorder != "little" or sys.maxsize < 1 << 32:
        raise Unsupported("needs a 64-bit little-endian Python")
    if IS_FROZEN or not os.path.isfile(codegen.__file__):
        raise Unsupported("a frozen or zipped program has no source files to compile", " ")
    # There code cannot hold whole addresses, nor can the linker keep it near its constants.
    if sys.platform == "win32" and "(ARM64)" in sys.version:
        raise Unsupported("LLVM cannot link code safely on Windows on Arm", " ")
    try:
        import llvmlite

        with no_fork:
            processor = codegen.describe_processor(_llvm()) if NEEDS_LLVM else _cpuinfo()
    except (ImportError, OSError) as error:
        raise Unsupported(f"llvmlite cannot be loaded ({error})", " ") from error
    return repr((llvmlite.__version__, sys.platform, processor, codegen.SETTINGS))


def link(image: bytes, ir: str) -> Code:
    """Load `image`, the object file of `ir`. Raises Unsupported."""
    require_room(8 * len(image))
    try:
        if NEEDS_LLVM:
            with no_fork:
                return _link_with_llvm(image, ir)
        from statesearch.jit.backend import elf

        return Code(*elf.load(image, "run"))
    except (RuntimeError, ValueError, OSError) as error:
        raise Unsupported(f"gave code that could not be linked ({error})") from error


def require_room(size: int = 0) -> None:
    """LLVM aborts the process if an allocation fails, so try one first. Raises BackendFailure."""
    try:
        mmap.mmap(-1, _WORKING_BYTES + size, access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        raise BackendFailure("needs LLVM, for which there is not enough memory") from None


def _cpuinfo() -> list[str]:
    with open("/proc/cpuinfo", encoding="latin-1") as lines:
        first_core = takewhile(str.strip, lines)
        return [line for line in first_core if line.startswith(("model", "flags"))]


@cache
def _llvm() -> Any:
    if "llvmlite.binding" not in sys.modules:
        require_room(_LIBRARY_BYTES)
    return codegen.import_llvm()


@cache
def _jit() -> Any:
    # ORC raises on a damaged object file, where MCJIT would crash.
    return _llvm().create_lljit_compiler(use_jit_link=codegen.USES_JITLINK, suppress_errors=True)


def _link_with_llvm(image: bytes, ir: str) -> Code:
    builder = _llvm().JITLibraryBuilder().add_object_img(image).add_current_process()
    if sys.platform == "win32":
        _import_c_runtime(builder, ir)
    library = builder.export_symbol("run").link(_jit(), f"program{next(_library_numbers)}")
    return Code(library, library["run"])


def _import_c_runtime(builder: Any, ir: str) -> None:
    """Windows has several C libraries. Use Python's, for the same heap and the same rounding."""
    runtime = ctypes.CDLL("ucrtbase")
    # Matches "declare double @pow(".
    for name in re.findall(r"^declare [^@\n]*@(\w+)\(", ir, re.MULTILINE):
        if function := getattr(runtime, name, None):
            builder.import_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)
