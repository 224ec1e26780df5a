"""Optimises IR and turns it into an object file. This is the script that the child process runs.

It imports nothing of statesearch, so that the child starts quickly.
"""

from __future__ import annotations

import os
import sys
from typing import Any

OPTIMIZATION = 2
# JITLink puts a program's code and constants side by side, so 32-bit offsets always reach.
# Windows lacks it, and there they may land gigabytes apart: its code holds whole addresses.
USES_JITLINK = sys.platform != "win32"
ADDRESSING = ("pic", "small") if USES_JITLINK else ("static", "jitdefault")
IDLE_SECONDS = 10


def import_llvm() -> Any:
    """llvmlite's binding, set up for this processor. Raises ImportError or OSError."""
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


def describe_target(llvm: Any) -> str:
    """All that an object file depends on, beside its IR."""
    processor = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    settings = OPTIMIZATION, ADDRESSING
    return repr((llvm.llvm_version_info, llvm.get_process_triple(), processor, settings))


def target_machine(llvm: Any) -> Any:
    reloc, codemodel = ADDRESSING
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        llvm.get_host_cpu_name(),
        llvm.get_host_cpu_features().flatten(),
        opt=OPTIMIZATION,
        reloc=reloc,
        codemodel=codemodel,
    )


def object_file(llvm: Any, machine: Any, ir: str) -> bytes:
    """Raises RuntimeError if the IR is not valid."""
    with llvm.create_context() as context, llvm.parse_assembly(ir, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        tuning = llvm.create_pipeline_tuning_options(speed_level=OPTIMIZATION)
        tuning.loop_vectorization, tuning.slp_vectorization = False, True
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        image: bytes = machine.emit_object(module)
    return image


def serve(llvmlite_folder: str) -> None:
    """Answer each IR text on standard input with an object file, or with LLVM's complaint."""
    import marshal
    import queue
    import signal
    import threading

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    sys.path.append(llvmlite_folder)
    llvm = import_llvm()
    machine = target_machine(llvm)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                requests.put(marshal.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent has gone, so stop even in the middle of a compilation

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            reply: bytes | str = object_file(llvm, machine, requests.get(timeout=IDLE_SECONDS))
        except queue.Empty:
            os._exit(0)
        except RuntimeError as error:
            reply = str(error)
        marshal.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(sys.argv[1])
