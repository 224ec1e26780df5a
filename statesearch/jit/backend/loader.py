"""From IR text to machine code in this process. The only module that imports llvmlite."""

from __future__ import annotations

import ctypes
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

from statesearch.jit.backend import disk
from statesearch.jit.errors import Unsupported

_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_OPTIMIZATION = 2


@dataclass(eq=False)
class Code:
    """`run` is valid for as long as `library` lives."""

    run: Callable[[int, int, int | None], int]
    library: object


_loaded: WeakValueDictionary[str, Code] = WeakValueDictionary()
_links = 0


def load(text: str) -> Code:
    """The key covers all that the code depends on, so a cached entry cannot be stale."""
    key = hashlib.sha256(f"{_target()[1]}\n{text}".encode()).hexdigest()
    if (code := _loaded.get(key)) is None:
        try:
            code = _link(image) if (image := disk.read(key)) else None
        except RuntimeError:
            code = None
        if code is None:
            try:
                code = _link(image := _compile_aside(text))
            except RuntimeError as error:
                cause = str(error).strip().splitlines()[:2]
                raise Unsupported(f"LLVM refused the code ({': '.join(cause)})") from error
            disk.write(key, image)
        _loaded[key] = code
    return code


@cache
def llvm() -> Any:
    try:
        import llvmlite.binding
    except (ImportError, OSError) as error:
        raise Unsupported(f"llvmlite cannot be loaded ({error})", " ") from error
    llvmlite.binding.initialize_native_target()
    llvmlite.binding.initialize_native_asmprinter()
    return llvmlite.binding


@cache
def _target() -> tuple[Any, str]:
    """The machine for this processor, and its description."""
    binding = llvm()
    target, cpu = binding.Target.from_default_triple(), binding.get_host_cpu_name()
    features = binding.get_host_cpu_features().flatten()
    machine = target.create_target_machine(
        cpu, features, opt=_OPTIMIZATION, reloc="pic", codemodel="small"
    )
    return machine, f"{target.triple} {cpu} {features} {binding.llvm_version_info} {_OPTIMIZATION}"


@cache
def _jit() -> Any:
    # ORC raises on a damaged object file, where MCJIT would crash.
    return llvm().create_lljit_compiler(suppress_errors=True)


def _compile_aside(text: str) -> bytes:
    """Compile in another thread: this one can feel Ctrl-C while it waits, but not inside LLVM."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(1)
    try:
        job = pool.submit(_compile, text)
    except RuntimeError:  # no thread can be started
        return _compile(text)
    finally:
        pool.shutdown(wait=False)
    image = job.result()
    pool.shutdown()
    return image


def _compile(text: str) -> bytes:
    binding, machine = llvm(), _target()[0]
    with binding.create_context() as context, binding.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=_OPTIMIZATION)
        tuning.loop_vectorization, tuning.slp_vectorization = False, True
        passes = binding.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        image: bytes = machine.emit_object(module)
    return image


def _link(image: bytes) -> Code:
    global _links
    _links += 1
    builder = llvm().JITLibraryBuilder().add_object_img(image).add_current_process()
    library = builder.export_symbol("run").link(_jit(), f"program{_links}")
    return Code(_SIGNATURE(library["run"]), library)
