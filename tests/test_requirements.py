"""llvmlite is asked for exactly where it has a wheel."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIREMENTS = [Requirement(line) for line in PROJECT["dependencies"]]


@pytest.mark.parametrize(
    ("system", "newest"),
    [
        ("CPython 3.11 linux x86_64", "0.50"),
        ("CPython 3.15 linux aarch64", "0.50"),
        ("CPython 3.14 darwin arm64", "0.50"),
        ("CPython 3.11 win32 AMD64", "0.50"),
        ("CPython 3.12 win32 ARM64", "0.50"),
        ("CPython 3.13 darwin x86_64", "0.45"),
        ("CPython 3.14 darwin x86_64", None),
        ("CPython 3.11 win32 ARM64", None),
        ("CPython 3.12 win32 x86", None),
        ("CPython 3.12 linux i686", None),
        ("CPython 3.12 linux armv7l", None),
        ("CPython 3.12 linux ppc64le", None),
        ("CPython 3.12 freebsd14 amd64", None),
        ("CPython 3.16 linux x86_64", None),
        ("PyPy 3.11 linux x86_64", None),
    ],
)
def test_the_llvmlite_that_a_system_gets(system, newest):
    keys = "platform_python_implementation", "python_version", "sys_platform", "platform_machine"
    environment = dict(zip(keys, system.split(), strict=True))
    chosen = [
        max(each.specifier.filter(["0.45", "0.46", "0.50"]))
        for each in REQUIREMENTS
        if each.name == "llvmlite" and each.marker.evaluate(environment)
    ]
    assert chosen == ([newest] if newest else [])


def test_the_command_for_alpine_installs_all_but_llvmlite():
    page = (ROOT / "docs" / "systems.md").read_text(encoding="utf-8")
    listed = re.search(r"^pip install --prefer-binary (.*)", page, re.MULTILINE)[1].split()
    assert listed == sorted({each.name for each in REQUIREMENTS} - {"llvmlite"})
