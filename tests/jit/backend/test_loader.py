"""LLVM can be stopped, and whatever happens to it, this process goes on."""

import ctypes
import itertools
import math
import os
import subprocess
import sys
import textwrap
import time
from contextlib import suppress

import psutil
import pytest

from statesearch.jit.backend import compiler, linker, loader
from statesearch.jit.errors import Unsupported

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it rests on Linux's memory maps")
_numbers = itertools.count(1)


def function(body, before=""):
    return f"{before}\ndefine i64 @run(ptr %a, ptr %b, ptr %c) {{\n{body}\n}}"


def new_code():
    """IR that is in no cache, and what it returns."""
    number = next(_numbers)
    return function(f"ret i64 {number}"), number


def run_script(text):
    script = "from statesearch.jit.backend import compiler, linker, loader\n"
    done = subprocess.run(
        [sys.executable, "-c", script + textwrap.dedent(text)],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.fixture(params=sorted({True, linker.NEEDS_LLVM}), ids="needs_llvm={}".format)
def each_linker(request, monkeypatch):
    monkeypatch.setattr(linker, "NEEDS_LLVM", request.param)
    monkeypatch.setattr(loader, "_loaded", {})


@pytest.fixture
def stuck():
    """A compiler process that will never answer, until it is resumed."""
    loader.load(new_code()[0])
    process = psutil.Process(compiler._idle[-1].process.pid)
    for each in (process, *process.children()):  # on Windows, a venv's python.exe is a launcher
        each.suspend()
    return process


@pytest.mark.parametrize("reason", [TimeoutError, KeyboardInterrupt])
def test_what_the_check_raises_stops_llvm(stuck, reason):
    def check():
        raise reason

    ir, number = new_code()
    with pytest.raises(reason):
        loader.load(ir, check)
    stuck.wait(10)
    assert loader.load(ir).run(0, 0, 0) == number


def test_the_caller_goes_on_while_llvm_works(stuck):
    ir, number = new_code()
    loading = loader.start(ir)
    assert not loading.ready()
    for each in (stuck, *stuck.children()):
        each.resume()
    code = loading.result()
    assert code.run(0, 0, 0) == number
    assert loader.start(ir).ready()


def test_giving_up_does_not_rob_another_who_waits_for_the_same_code(stuck):
    ir, number = new_code()
    first, second = loader.start(ir), loader.start(ir)
    first.cancel()
    assert second.result().run(0, 0, 0) == number


def test_the_death_of_llvm_is_an_error_here(stuck):
    loading = loader.start(new_code()[0])
    stuck.kill()
    with pytest.raises(loader.BackendFailure, match="ran out of memory or was killed"):
        loading.result()


@pytest.mark.parametrize(
    ("ir", "message"),
    [
        (function("ret i64 %missing"), "LLVM refused"),
        (function("%r = call i64 @absent()\nret i64 %r", "declare i64 @absent()"), "be linked"),
    ],
)
def test_bad_ir_is_refused(each_linker, ir, message):
    with pytest.raises(Unsupported, match=message):
        loader.load(ir)


def test_the_c_library_can_be_called(each_linker):
    declarations = """
        declare ptr @malloc(i64) nobuiltin
        declare ptr @realloc(ptr, i64) nobuiltin
        declare void @free(ptr) nobuiltin
        declare ptr @memset(ptr, i32, i64) nobuiltin
        declare ptr @memcpy(ptr, ptr, i64) nobuiltin
        declare ptr @memmove(ptr, ptr, i64) nobuiltin
        declare i32 @memcmp(ptr, ptr, i64) nobuiltin
    """
    body = """
        %large_frame = alloca [100000 x i8]
        %small = call ptr @malloc(i64 8)
        call ptr @memset(ptr %small, i32 65, i64 8)
        %large = call ptr @realloc(ptr %small, i64 100000)
        call ptr @memcpy(ptr %large_frame, ptr %large, i64 8)
        call ptr @memmove(ptr %a, ptr %large_frame, i64 4)
        %order = call i32 @memcmp(ptr %a, ptr %large, i64 4)
        call void @free(ptr %large)
        %result = sext i32 %order to i64
        ret i64 %result
    """
    text = ctypes.create_string_buffer(b"......")
    code = loader.load(function(body, textwrap.dedent(declarations)))
    assert (code.run(ctypes.addressof(text), 0, 0), text.value) == (0, b"AAAA..")


def test_mathematical_functions_round_as_pythons_do(each_linker):
    unary = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan tanh"
    calls = [(name, 1) for name in unary.split()] + [("pow", 2), ("atan2", 2), ("fmod", 2)]
    declarations, lines = [], ["%x = load double, ptr %a"]
    for index, (name, arity) in enumerate(calls):
        declarations.append(f"declare double @{name}({', '.join(['double'] * arity)}) nobuiltin")
        lines += [
            f"%{name} = call double @{name}({', '.join(['double %x'] * arity)})",
            f"%at{index} = getelementptr double, ptr %b, i64 {index}",
            f"store double %{name}, ptr %at{index}",
        ]
    code = loader.load(function("\n".join([*lines, "ret i64 0"]), "\n".join(declarations)))
    results = (ctypes.c_double * len(calls))()
    for x in (ctypes.c_double(n / 100) for n in range(1, 100)):
        code.run(ctypes.addressof(x), ctypes.addressof(results), 0)
        assert list(results) == [getattr(math, name)(*[x.value] * arity) for name, arity in calls]


def test_a_constant_may_hold_an_address(each_linker):
    constants = """
        @number = private constant i64 77
        @table = private constant [2 x ptr] [ptr @number, ptr @labs]
        declare i64 @labs(i64)
    """
    body = """
        %data = load volatile ptr, ptr @table
        %function = load volatile ptr, ptr getelementptr (ptr, ptr @table, i64 1)
        %number = load i64, ptr %data
        %size = call i64 %function(i64 -100)
        %is_same = icmp eq ptr %function, @labs
        %sum = add i64 %number, %size
        %result = select i1 %is_same, i64 %sum, i64 0
        ret i64 %result
    """
    assert loader.load(function(body, constants)).run(0, 0, 0) == 177


def test_a_draft_that_runs_for_long_is_optimised(monkeypatch):
    ir, number = new_code()
    monkeypatch.setattr(loader, "DRAFT_SECONDS", 0)
    loading = loader.start(ir)
    draft = loading.result()
    while loading.result() is draft:
        assert loading.run(0, 0, 0) == number
    assert loading.run(0, 0, 0) == number
    assert loader.load(ir) is loading.result()


def test_a_draft_stays_if_it_cannot_be_optimised(monkeypatch):
    ir, number = new_code()
    monkeypatch.setattr(loader, "DRAFT_SECONDS", 0)
    loading = loader.start(ir)
    loading.result()
    monkeypatch.setattr(sys, "executable", "game.exe")
    monkeypatch.setattr(compiler, "_idle", [])
    assert [loading.run(0, 0, 0), loading.run(0, 0, 0)] == [number, number]


def test_exit_does_not_wait_for_llvm_which_ends_once_it_has_done():
    script = f"""
        import psutil
        loader.load({new_code()[0]!r})
        child = psutil.Process(compiler._idle[0].process.pid)
        child.suspend()
        loader.start({new_code()[0]!r})
        print(child.pid)
    """
    (pid,) = run_script(script)
    child = psutil.Process(int(pid))
    child.resume()
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.time() < child.create_time() + 60
            time.sleep(0.01)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_process_compiles_with_a_child_of_its_own():
    ir, number = new_code()
    script = f"""
        import os, signal, warnings
        warnings.simplefilter("ignore")  # of forking beside a thread
        loader.load({new_code()[0]!r})
        busy = compiler._idle[0].process
        busy.send_signal(signal.SIGSTOP)
        loading = loader.start({ir!r})
        if os.fork():
            os.wait()
            busy.send_signal(signal.SIGCONT)
            print(loading.result().run(0, 0, 0))
        else:
            print(len(compiler._children), loader.load({ir!r}).run(0, 0, 0))
    """
    assert run_script(script) == ["0", str(number), str(number)]


def test_a_program_that_embeds_python_is_not_started_again(monkeypatch):
    monkeypatch.setattr(sys, "executable", "game.exe")
    monkeypatch.setattr(compiler, "_idle", [])
    with pytest.raises(loader.BackendFailure, match="not Python"):
        loader.load(new_code()[0])


@linux_only
def test_code_reaches_its_constants_in_a_crowded_address_space(each_linker):
    ir = function(
        "%x = load double, ptr %a\n%y = fmul double %x, 1.5\n%r = fptosi double %y to i64\n"
        "ret i64 %r"
    )
    # The only free page above 3 GB of mappings goes to one section, and the next lands below them.
    script = f"""
        import ctypes, mmap
        link, kept, linker.NEEDS_LLVM = linker.link, [], {linker.NEEDS_LLVM}

        def address(mapping):
            return ctypes.addressof(ctypes.c_char.from_buffer(mapping))

        def crowded(image, ir):
            linker._jit()
            gap, large = mmap.mmap(-1, 4096), mmap.mmap(-1, 3 << 30)
            kept.append(large)
            while len(kept) == 1 or address(kept[-1]) > address(large):
                kept.append(mmap.mmap(-1, 4096))
            gap.close()
            return link(image, ir)

        linker.link, x = crowded, ctypes.c_double(10)
        code = loader.load({ir!r})
        print(code.run(ctypes.addressof(x), 0, 0))
    """
    assert run_script(script) == ["15"]


@linux_only
def test_llvm_never_aborts_for_lack_of_address_space(each_linker):
    ir, number = new_code()
    script = f"""
        import psutil, resource
        linker.NEEDS_LLVM = {linker.NEEDS_LLVM}
        for megabytes in range(4, 1000, 4):
            limit = psutil.Process().memory_info().vms + (megabytes << 20)
            resource.setrlimit(resource.RLIMIT_AS, (limit, resource.RLIM_INFINITY))
            try:
                code = loader.load({ir!r})
            except loader.BackendFailure:
                continue
            print(megabytes > 16, code.run(0, 0, 0))
            break
    """
    assert run_script(script) == ["True", str(number)]
