"""Runs the source file of a solution: a whole program, or a class pasted from LeetCode.

One process, a program of `callers/`, serves a class for many inputs. The arguments go in a request
file, and a line on standard input says that they are there. The caller adds a line of JSON to a
reply file, so what the class prints is no part of its answer.
"""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from traceback import format_exception_only
from typing import Any

from statesearch.errors import OptionError, brief
from statesearch.inputs.source import read_source
from statesearch.plugin.problem import as_printed
from statesearch.support.text import counted
from statesearch.verify.programs.child import Child, ProgramError, ProgramRun, run_child
from statesearch.verify.programs.languages import LANGUAGES, Build
from statesearch.verify.programs.outline import entries, pasted_methods

START_SECONDS = 30


class SolutionFile:
    """Called with an input. It is built in `folder` at the first, which shows the arguments."""

    def __init__(self, file: Path, folder: Path, timeout: float) -> None:
        if file.suffix.lower() not in LANGUAGES:
            raise OptionError(
                f"{file}: --solution takes {', '.join(LANGUAGES)}; or give -- COMMAND"
            )
        source, self._is_python = read_source(file).text, file.suffix.lower() == ".py"
        try:
            self._methods = pasted_methods(source, self._is_python)
        except (SyntaxError, ValueError) as error:
            said = "".join(format_exception_only(error)).replace("<unknown>", str(file), 1)
            raise ProgramError(f"{file} does not compile", said) from None
        self.is_class = self._methods is not None
        self._build = Build(file, source, folder, self.is_class, None)
        self._request, self._reply, self._timeout = folder / "request", folder / "reply", timeout
        self._command: list[str] = []
        self._child: Child | None = None

    def __call__(self, text: str) -> ProgramRun:
        arguments = self._arguments(text) if self.is_class else []
        self._command = self._command or self._built(len(arguments))
        if not self.is_class:
            return run_child(self._command, text, self._timeout)
        self._request.write_text(json.dumps(arguments) if self._is_python else _tokens(arguments))
        run = self._exchange()
        assert self._build.method is not None
        name, parameters, arity, *_ = self._build.method
        if run.output == "mismatch" or len(arguments) != arity:
            raise OptionError(f"{self._build.file}: {name}({parameters}) cannot take {brief(text)}")
        if run.trouble:
            self.close()
            return run
        with suppress(ValueError):  # C++ writes `inf`, which is not JSON
            value = json.loads(run.output, strict=False)
            return run._replace(output=run.output if type(value) is list else as_printed(value))
        return run

    def close(self) -> None:
        """End the process. The next input gets a new one."""
        if self._child:
            self._child.close()
        self._child = None

    def _arguments(self, text: str) -> list[Any]:
        try:
            return [json.loads(line) for line in text.splitlines() if line.strip()]
        except json.JSONDecodeError as error:
            raise OptionError(
                f"{self._build.file} is a class, whose arguments are the input's lines as JSON, but"
                f" the line {brief(error.doc)} is not JSON; write a program that reads this input"
            ) from None

    def _built(self, arity: int) -> list[str]:
        found = entries(self._methods or [], arity)
        build = self._build = self._build._replace(method=found[0] if found else None)
        command = LANGUAGES[build.file.suffix.lower()](build)  # a compiler's error comes first
        if not self.is_class:
            return command
        if len(found) != 1:
            cause = f"{len(found) or 'no'} public methods of {counted(arity, 'argument')}"
            advice = f"make all but one of {', '.join(each.name for each in found)} private"
            advice = advice if found else "each line of the input is one argument"
            raise OptionError(f"{build.file}: class Solution has {cause}; {advice}")
        return [*command, str(self._request), str(self._reply), found[0].name, str(build.file)]

    def _exchange(self) -> ProgramRun:
        if self._child is None:
            self._reply.write_bytes(b"")
            self._child = Child(self._command)
            if (started := self._next_reply(self._child, START_SECONDS)).trouble:
                return started
        self._child.prompt()
        return self._next_reply(self._child, self._timeout)

    def _next_reply(self, child: Child, timeout: float) -> ProgramRun:
        run = child.wait(timeout, until=lambda: self._reply.read_bytes().endswith(b"\n"))
        reply = self._reply.read_text(encoding="utf-8", errors="replace").strip()
        self._reply.write_bytes(b"")
        return run._replace(output=reply)


def _tokens(value: Any) -> str:
    """A value in a form that needs no JSON parser.

    >>> _tokens([[1.5, True], "ab"])
    '[ 2 [ 2 1.5 1 " 2 97 98'
    """
    if isinstance(value, list | str):
        mark, items = ("[", value) if isinstance(value, list) else ('"', list(value.encode()))
        return " ".join([mark, str(len(items)), *map(_tokens, items)])
    return json.dumps(int(value) if isinstance(value, bool) else value)
