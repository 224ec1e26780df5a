"""Builds a solution in each language, and gives the command that runs it."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from statesearch.errors import OptionError
from statesearch.verify.programs.child import ProgramError, run_child
from statesearch.verify.programs.outline import Method, main_class, public_class

CALLERS = Path(__file__).with_name("callers")
COMPILE_SECONDS = 300
# LeetCode's imports. They go on the first line, so that errors keep their line numbers.
JAVA_IMPORTS = (
    "java.util java.util.function java.util.stream java.util.concurrent"
    " java.util.concurrent.atomic java.math java.io javafx.util"
)
KOTLIN_IMPORTS = "java.util kotlin.math"
CPP_HEADERS = (
    "algorithm array bit bitset cassert cfloat climits cmath cstdint cstdio cstring deque fstream"
    " functional iomanip iostream limits list map memory numeric optional queue random ranges set"
    " sstream stack string tuple unordered_map unordered_set utility vector"
)
# A deep stack for recursion, and a short trace, whose first line is then among the last shown.
JVM_FLAGS = ("-Xss64m", "-XX:MaxJavaStackTraceDepth=8", "-XX:+UseSerialGC", "-XX:-UsePerfData")


class Build(NamedTuple):
    """The source of `file`, to be built in `folder`. A class has a `method` to call."""

    file: Path
    source: str
    folder: Path
    is_class: bool
    method: Method | None

    def tool(self, *names: str) -> str:
        for path in filter(None, map(shutil.which, names)):
            return path
        raise OptionError(f"{self.file} needs {' or '.join(names)}, which is not on the PATH")

    def compile(self, *command: str | Path, copy: Path | None = None) -> None:
        run = run_child(list(map(str, command)), "", COMPILE_SECONDS)
        if run.trouble:
            said = run.errors + run.output
            if copy:  # kotlinc shortens its path
                said = re.sub(
                    rf"(?m)^.*{re.escape(copy.name)}(?=:)", lambda _: str(self.file), said
                )
            cause = f"{Path(command[0]).name} {run.trouble[1]}"
            raise ProgramError(f"{self.file} does not compile: {cause}", said)

    def jvm_copy(self, name: str, packages: str) -> Path:
        """The source under the name that the compiler wants, outside any package."""
        imports = "".join(f"import {each}.*; " for each in packages.split() if self.is_class)
        source = re.sub(r"(?m)^package [\w.]+;?", "", self.source)
        (self.folder / name).write_text(imports + source, encoding="utf-8")
        return self.folder / name

    def jvm_command(self, *jars: Path) -> list[str]:
        path = os.pathsep.join(map(str, [self.folder, *jars]))
        main = "statesearch.Caller" if self.is_class else main_class(self.source)
        return [self.tool("java"), *JVM_FLAGS, "-cp", path, main]


def _python(build: Build) -> list[str]:
    return [sys.executable, str(CALLERS / "caller.py.txt" if build.is_class else build.file)]


def _cpp(build: Build) -> list[str]:
    file, program = build.file, build.folder / "solution.exe"
    if build.is_class:
        lines = [
            *(f"#include <{header}>" for header in CPP_HEADERS.split()),
            f'#include "{(CALLERS / "caller.h").as_posix()}"',
            "using namespace std;\n#define main unused_main",
            f'#line 1 "{file.as_posix()}"\n{build.source}\n#undef main',
        ]
        call = "0"
        if method := build.method:
            lines.append(
                f"struct Entry_ : Solution {{ static void of({method.parameters}) {{}} }};"
            )
            fresh = f"std::make_unique<Solution>()->{method.name}(values...)"
            call = (
                f"statesearch::serve(files, Entry_::of, [](auto&... values) {{ return {fresh}; }})"
            )
        lines.append(f"signed main(signed, char** files) {{ return {call}; }}")
        file = build.folder / "caller.cpp"
        file.write_text("\n".join(lines), encoding="utf-8")
    # With assertions, an index out of range is a crash and not a stray answer.
    flags = "-std=c++20", "-O1", "-w", "-D_GLIBCXX_ASSERTIONS", f"-I{build.file.parent}"
    build.compile(build.tool("g++", "clang++"), *flags, file, "-o", program)
    return [str(program)]


def _java(build: Build) -> list[str]:
    copy = build.jvm_copy(f"{public_class(build.source)}.java", JAVA_IMPORTS)
    flags = "-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-nowarn", "-d", build.folder
    build.compile(build.tool("javac"), *flags, copy, *CALLERS.glob("*.java"), copy=copy)
    return build.jvm_command()


def _kotlin(build: Build) -> list[str]:
    copy, jar = build.jvm_copy("Main.kt", KOTLIN_IMPORTS), build.folder / "main.jar"
    build.compile(build.tool("kotlinc"), copy, "-nowarn", "-include-runtime", "-d", jar, copy=copy)
    if build.is_class:
        build.compile(build.tool("javac"), "-d", build.folder, CALLERS / "Caller.java")
    return build.jvm_command(jar)


LANGUAGES: dict[str, Callable[[Build], list[str]]] = {
    ".py": _python,
    ".cpp": _cpp,
    ".cc": _cpp,
    ".java": _java,
    ".kt": _kotlin,
}
