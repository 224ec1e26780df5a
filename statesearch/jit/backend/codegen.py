"""Optimises IR and turns it into an object file. This is the script that the child process runs.

It imports nothing of statesearch, so that the child starts quickly.
"""

from __future__ import annotations

import os
import sys
from typing import Any

OPTIMIZATION = 2
# A draft is made at level 0, but with the optimising register allocator. It takes a sixth of the
# time to compile, and half as long again to run. With level 0's own allocator it would run three
# times as long.
DRAFT_PASSES = ("always_inliner", "sroa", "simplify_cfg")
REGISTER_ALLOCATOR = "-optimize-regalloc"
# JITLink puts a program's code and constants side by side, so 32-bit offsets always reach.
# Windows lacks it, and there they may land gigabytes apart: its code holds whole addresses.
USES_JITLINK = sys.platform != "win32"
ADDRESSING = ("pic", "small") if USES_JITLINK else ("static", "jitdefault")
SETTINGS = OPTIMIZATION, DRAFT_PASSES, REGISTER_ALLOCATOR, ADDRESSING
IDLE_SECONDS = 10
NO_LLVM = 3  # an exit code


def import_llvm() -> Any:
    """llvmlite's binding, set up for this processor. Raises ImportError or OSError."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def describe_processor(llvm: Any) -> tuple[str, str, str]:
    """Its triple, its name and its features."""
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def object_file(llvm: Any, ir: str, is_draft: bool) -> bytes:
    """Raises RuntimeError if the IR is not valid."""
    triple, name, features = describe_processor(llvm)
    level, (reloc, codemodel) = 0 if is_draft else OPTIMIZATION, ADDRESSING
    machine = llvm.Target.from_triple(triple).create_target_machine(
        name, features, opt=level, reloc=reloc, codemodel=codemodel
    )
    with machine, llvm.create_context() as context, llvm.parse_assembly(ir, context) as module:
        module.triple, module.data_layout = triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=level)
        tuning.loop_vectorization, tuning.slp_vectorization = False, True
        builder = llvm.create_pass_builder(machine, tuning)
        if is_draft:
            passes = llvm.create_new_module_pass_manager()
            for step in DRAFT_PASSES:
                getattr(passes, f"add_{step}_pass")()
        else:
            passes = builder.getModulePassManager()
            passes.add_sinking_pass()  # so that a move which is turned away is never loaded whole
        passes.run(module, builder)
        image: bytes = machine.emit_object(module)
    return image


def serve(llvmlite_folder: str) -> None:
    """Answer each IR text on standard input with an object file, or with LLVM's complaint."""
    import marshal
    import queue
    import signal
    import threading
    import time

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.path.append(llvmlite_folder)
    requests: queue.SimpleQueue[tuple[str, bool, str, str] | None] = queue.SimpleQueue()
    is_orphan = threading.Event()

    def listen() -> None:
        try:
            while True:
                requests.put(marshal.load(sys.stdin.buffer))
        finally:
            is_orphan.set()
            requests.put(None)
            time.sleep(IDLE_SECONDS)  # what was ordered gets so long to be done
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    try:
        llvm = import_llvm()
    except (ImportError, OSError):
        os._exit(NO_LLVM)
    llvm.set_option("statesearch", REGISTER_ALLOCATOR)
    while True:
        try:
            ir, is_draft, folder, key = requests.get(timeout=IDLE_SECONDS) or os._exit(0)
            reply: bytes | str = object_file(llvm, ir, is_draft)
        except queue.Empty:
            os._exit(0)
        except RuntimeError as error:
            reply = str(error)
        if is_orphan.is_set() and isinstance(reply, bytes) and os.path.isdir(folder):
            _cache(folder, key, reply)
        marshal.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


def _cache(folder: str, key: str, image: bytes) -> None:
    """Keep code that the parent did not stay for, so that its next run is a warm one."""
    import runpy

    os.environ["STATESEARCH_CACHE_DIR"] = folder
    runpy.run_path(os.path.join(os.path.dirname(__file__), "disk.py"))["write"](key, image)


if __name__ == "__main__":
    serve(sys.argv[1])
