"""Files and folders, and the cases in them."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from statesearch.errors import InputError, StateSearchError
from statesearch.inputs.source import Source
from statesearch.plugin.loaded import Plugin
from statesearch.support.files import ProtectedFiles

# What lies beside inputs without being one: hidden files, backups, notes, answers, code, pictures.
_NOT_AN_INPUT = (
    r"\..*|.*~|__pycache__|__MACOSX|thumbs\.db|desktop\.ini"
    r"|(readme|licen[cs]e|answers?|expected)(\.\w+)?"
    r"|.*\.(bak|md|rst|out|ans|expected|py|pyc|svg|png|html?|pdf|tex|desc|hint|c|cc|cpp|h|java)"
    r"|.*\.(out|ans)\.\d+\w*"
)
# A judge's input, such as `1.in` or `maze.in.1`. Its answers have `.ans` or `.out` for `.in`.
JUDGE_INPUT = r"([^.].*)\.in(\.\d+\w*)?"
# A folder with one of these is a judge's package, where all but those inputs is the package's own.
_PACKAGE_FILES = {"testdata.yaml", "test_group.yaml", "problem.yaml"}


class CaseLocation(NamedTuple):
    """Where a case is. Both numbers count from 1; case 0 stands for the input as a whole."""

    name: str
    file: int
    case: int = 0

    def __str__(self) -> str:
        return f"{self.name}: case {self.case}" if self.case else self.name


@dataclass(frozen=True)
class Input:
    """A file, or "-". `found` says that it was in a folder, and not named by the user."""

    path: str
    found: bool = False
    fault: Exception | None = None


def inputs_in(paths: Sequence[str], of_tests: bool = False) -> list[Input]:
    """Each path in turn, with the files under a folder in its place.

    of_tests: whether the caller picks out a judge's inputs, which need not end in `.in`.
    """
    inputs = []
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            inputs.append(Input(path))
        else:
            empty = Input(path, fault=InputError("this folder holds no input", path))
            inputs += list(_walk(path, of_tests, of_tests)) or [empty]
    return inputs


def is_passed_over(name: str) -> bool:
    """Whether a file of this name, in a folder of inputs, is not one of them."""
    if re.fullmatch(JUDGE_INPUT, name, re.IGNORECASE):
        return False
    flags = re.IGNORECASE | re.DOTALL
    return name in _PACKAGE_FILES or bool(re.fullmatch(_NOT_AN_INPUT, name, flags))


def _walk(folder: str, in_package: bool, of_tests: bool) -> Iterator[Input]:
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: _natural(entry.name))
    except OSError as error:
        yield Input(folder, fault=InputError(f"cannot be read: {error.strerror}", folder))
        return
    in_package = in_package or any(entry.name in _PACKAGE_FILES for entry in entries)
    for entry in entries:
        if is_passed_over(entry.name) or (in_package and entry.name.startswith("invalid_")):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, in_package, of_tests)
        elif (
            in_package and not of_tests and not re.fullmatch(JUDGE_INPUT, entry.name, re.IGNORECASE)
        ):
            continue
        elif os.path.isfile(entry.path) or not os.path.exists(entry.path):  # report a dead link
            yield Input(entry.path, found=True)


def _natural(name: str) -> tuple[list[str | int], str]:
    """A key that puts `2.in` before `10.in`."""
    pieces = re.split(r"(\d+)", name.lower())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


def cases_in(
    inputs: Sequence[Input],
    plugin: Plugin,
    read: Callable[[str], Source],
    protected: ProtectedFiles,
) -> Iterator[tuple[CaseLocation, Any]]:
    """Each case, or the error of a case or an input. `parse` runs only as far as is asked for."""
    siblings: set[str] = set()
    refused: list[tuple[CaseLocation, Exception]] = []
    for number, each in enumerate(inputs, 1):
        whole = CaseLocation("<stdin>" if each.path == "-" else each.path, number)
        if each.fault:
            yield whole, each.fault
            continue
        source, case = None, 0
        try:
            source = read(each.path)
            for case, space in enumerate(plugin.cases(source), 1):
                protected.add(source.siblings_read)
                yield CaseLocation(whole.name, number, case), space
        except (StateSearchError, MemoryError) as error:
            if each.found and not case and isinstance(error, InputError):
                from traceback import clear_frames

                clear_frames(error.__traceback__)  # they would keep the text of the file alive
                refused.append((whole, error))
            else:
                yield whole, error
        siblings.update(map(os.path.realpath, source.siblings_read if source else ()))
    # A file that another input reads, as a scenario reads its map, is not a bad input.
    yield from (entry for entry in refused if os.path.realpath(entry[0].name) not in siblings)
