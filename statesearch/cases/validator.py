"""Compares outputs as the default validator of the Kattis problem package format does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, DecimalException
from itertools import pairwise
from pathlib import Path
from typing import Any

from statesearch.errors import InputError

GROUP_FILES = ("testdata.yaml", "test_group.yaml")
PACKAGE_FILES = ("problem.yaml", "problem.xml")  # the second is Polygon's
_CHECKERS = ("output_validator", "output_validators", "check.*", "checker.*")


@dataclass(frozen=True)
class Validator:
    """`checker` is the package's own, if it has one. It is never run."""

    case_sensitive: bool = False
    space_sensitive: bool = False
    absolute: Decimal | None = None
    relative: Decimal | None = None
    checker: str | None = None

    def __call__(self, judges: str, ours: str) -> bool:
        """Whether the tokens agree, whatever white space is between them."""
        expected, found = judges.split(), ours.split()
        return len(expected) == len(found) and all(map(self._same_token, expected, found))

    def same_spaces(self, judges: str, ours: str) -> bool:
        return not self.space_sensitive or re.split(r"\S+", judges) == re.split(r"\S+", ours)

    def _same_token(self, expected: str, found: str) -> bool:
        if expected == found or (not self.case_sensitive and expected.lower() == found.lower()):
            return True
        if self.absolute is None and self.relative is None:
            return False
        try:
            right = Decimal(expected)  # exact, so 0.31 is within 0.01 of 0.3
            allowed = max(self.absolute or 0, (self.relative or 0) * abs(right))
            return right.is_finite() and abs(Decimal(found) - right) <= allowed
        except DecimalException:
            return False


def validator_for(folder: Path, tolerance: float) -> Validator:
    """The flags of the package that holds `folder`, and then those of the nearest test group."""
    folders = [folder.resolve(), *folder.resolve().parents]
    roots = (each for each in folders if any((each / name).is_file() for name in PACKAGE_FILES))
    root = next(roots, None)
    folders = folders[: folders.index(root) + 1] if root else folders
    package = _settings(root / "problem.yaml") if root else {}
    groups = (_settings(each / name) for each in folders for name in GROUP_FILES)
    keys = ("output_validator_flags", "output_validator_args")
    group = next((each[key] for each in groups for key in keys if key in each), "")
    flags = [*_words(package.get("validator_flags", "")), *_words(group)]
    if tolerance:
        flags += ["float_tolerance", str(tolerance)]
    found = (path.name for name in _CHECKERS for path in (root or folder).glob(name))
    is_custom = str(package.get("validation")).startswith("custom")
    return Validator(
        "case_sensitive" in flags,
        "space_change_sensitive" in flags,
        _tolerance(flags, "float_absolute_tolerance", folder),
        _tolerance(flags, "float_relative_tolerance", folder),
        next(found, "validation: custom" if is_custom else None),
    )


def _settings(file: Path) -> dict[str, Any]:
    if not file.is_file():
        return {}
    import yaml

    try:
        settings = yaml.load(file.read_bytes(), yaml.BaseLoader)  # every value stays a text
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"cannot be read: {' '.join(str(error).split())}", str(file)) from None
    return settings if isinstance(settings, dict) else {}


def _words(flags: object) -> Iterator[str]:
    return map(str, flags if isinstance(flags, list) else str(flags).split())


def _tolerance(flags: list[str], name: str, folder: Path) -> Decimal | None:
    given = [value for flag, value in pairwise([*flags, ""]) if flag in (name, "float_tolerance")]
    try:
        return Decimal(given[-1]) if given else None
    except DecimalException:
        cause = f"the package's validator flags give the tolerance {given[-1]!r}, not a number"
        raise InputError(cause, str(folder)) from None
