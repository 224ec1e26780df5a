"""Finds a judge's tests: each input, and the file of its answers."""

from __future__ import annotations

import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from statesearch.cases.folders import inputs_in, is_passed_over
from statesearch.cases.validator import Validator, validator_for
from statesearch.errors import InputError

# The word that marks an input, as in `1.in`, `in_1.txt`, `input00.txt` or `in/a.txt`.
_INPUT_WORD = re.compile(r"(?<![a-z])(inputs?|in)(?![a-z])", re.IGNORECASE)
_ANSWER_WORDS = ("ans", "out", "output", "outputs", "answer", "answers", "expected")
_ANSWER_SUFFIXES = (".ans", ".out", ".ANS", ".OUT")


class JudgeTest(NamedTuple):
    """An input, and the file of its answers, or None. `name` is what the user calls the input."""

    name: str
    input: str
    answers: str | None
    validator: Validator


def tests_in(
    paths: Sequence[str], tolerance: float, max_bytes: int, scratch: str
) -> list[JudgeTest]:
    """The tests at these files, folders and zips. A zip is unpacked in the folder `scratch`."""
    tests: list[JudgeTest] = []
    validator = cache(lambda folder: validator_for(folder, tolerance))
    for number, path in enumerate(paths):
        if not os.path.exists(path):
            raise InputError("there is no such file or folder", path)
        if len(paths) > 1 and os.path.isfile(path) and is_passed_over(os.path.basename(path)):
            continue  # such as 1.ans, where the shell has expanded `tests/*`
        root = path
        if path.lower().endswith(".zip") and os.path.isfile(path):
            root = _unpacked(path, os.path.join(scratch, str(number)), max_bytes)
        for file, answers in _pairs(root):
            name = path + file.removeprefix(root)
            tests.append(JudgeTest(name, file, answers, validator(Path(file).parent)))
    answer_files = {test.answers for test in tests}
    if answer_files <= {None}:
        cause = "no input here has its answers beside it, as 1.ans is for 1.in, or 01.a for 01"
        raise InputError(cause, ", ".join(paths))
    return [test for test in tests if test.input not in answer_files]


def _unpacked(path: str, folder: str, max_bytes: int) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > max_bytes:
                cause = f"it holds more than the limit of {max_bytes:,} bytes"
                raise InputError(f"{cause}; raise it with --max-input", path)
            os.mkdir(folder)
            archive.extractall(folder)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"cannot be unpacked: {error}", path) from None
    return folder


def _pairs(root: str) -> Iterator[tuple[str, str | None]]:
    """Each file that has answers, or that is named as an input is."""
    for each in inputs_in([root], of_tests=True):
        if each.fault:
            raise each.fault
        path = Path(each.path)
        others = (other for other in _answer_names(path) if other.is_file())
        answers = next((str(other) for other in others if not other.samefile(path)), None)
        if answers or not each.found or path.name.isdecimal() or _INPUT_WORD.search(path.name):
            yield each.path, answers


def _answer_names(path: Path) -> Iterator[Path]:
    """Where the answers may be, likeliest first. The name may change, and so may the folder's."""
    folder = path.parent if path.parent.name else path.parent.resolve()
    for place, name in product(_renamed(folder.name), _renamed(path.name)):
        yield folder.parent / place / name
    for place, suffix in product(_renamed(folder.name), _ANSWER_SUFFIXES):
        yield folder.parent / place / (path.stem + suffix)
    yield path.with_name(f"{path.name}.a")  # Polygon's


def _renamed(name: str) -> list[str]:
    """The name; and if it has a word for inputs, the name with each word for answers."""
    if not (words := list(_INPUT_WORD.finditer(name))):
        return [name]
    before, after = name[: words[-1].start()], name[words[-1].end() :]
    cases = (str.lower, str.upper, str.title)
    return [name, *(before + case(word) + after for case in cases for word in _ANSWER_WORDS)]
