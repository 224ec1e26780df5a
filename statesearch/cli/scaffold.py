"""Writes a new plugin from the templates beside this file."""

from __future__ import annotations

import re
import shlex
import sys
from importlib.metadata import entry_points
from pathlib import Path
from string import Template

from statesearch.errors import OptionError
from statesearch.plugin.discovery import distribution_of
from statesearch.plugin.hooks import PROJECT
from statesearch.support.files import create_file

_FOLDER = Path(__file__).with_name("templates")
# Each template, with a command that shows it at work.
TEMPLATES = {
    "grid": "echo '[[0,1,0],[0,1,0]] 1' | statesearch run {} --draw",
    "cases": "echo '1  2 3  S~.  #.E' | statesearch run {} --draw",
    "puzzle": "echo '3 4 1 2' | statesearch run {} --path",
}


def new_file(wanted: str, template: str) -> list[str]:
    """Write `NAME.py`, and say what to do next."""
    folder, name = _split(wanted)
    if name in sys.stdlib_module_names or name == PROJECT:
        cause = f"{name}.py would hide the module {name} from every script in its folder"
        raise OptionError(f"{cause}; choose another name, such as {name}-puzzle")
    path = folder / f"{name}.py"
    shown = shlex.quote(str(path))
    _write({path: f"{template}.py"}, plugin=path.name, trial=TEMPLATES[template].format(path.name))
    return [f"Wrote {path}. Try it:", *_trials(shown, template)]


def new_package(wanted: str, template: str, version: str) -> list[str]:
    """Write a project in the folder `NAME` for this `version`, and say what to do next."""
    folder, name = _split(wanted)
    # The prefix keeps a name such as "queue" from hiding, or hiding behind, another module.
    module = f"statesearch_{name.replace('-', '_').lower()}"
    distribution = module.replace("_", "-")
    if module == "statesearch_plugins":
        raise OptionError(f"the name {name!r} is taken by statesearch; choose another")
    for owner in map(distribution_of, entry_points(group=PROJECT, name=name)):
        if owner != distribution:
            raise OptionError(f"{owner} has a plugin {name!r}; choose another name")
    root = folder / name
    files = {
        root / "pyproject.toml": "pyproject.toml",
        root / "README.md": "README.md",
        root / f"{module}.py": f"{template}.py",
        root / "tests" / f"test_{module}.py": "test_plugin.py",
    }
    trial = TEMPLATES[template].format(name)
    _write(
        files, trial=trial, plugin=name, module=module, distribution=distribution, version=version
    )
    shown = shlex.quote(str(root) if root.is_absolute() else f"./{root}")
    return [
        f"Wrote {root}/. Try it:",
        f"  pip install -e {shown}",
        *_trials(name, template),
        f"  pytest {shown}",
    ]


def _trials(plugin: str, template: str) -> list[str]:
    return [f"  {TEMPLATES[template].format(plugin)}", f"  statesearch check {plugin}"]


def _split(wanted: str) -> tuple[Path, str]:
    path = Path(wanted)
    name = path.name.removesuffix(".py")
    if not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", name):  # as in `my-maze2`
        raise OptionError(
            f"{name!r} cannot name a plugin; use letters and digits, with - or _ between them"
        )
    return path.parent, name


def _write(files: dict[Path, str], **fields: str) -> None:
    """Write every file or none."""
    for path in files:
        if path.exists() or path.is_symlink():
            raise OptionError(f"{path} already exists; nothing was written")
    written = []
    try:
        for path, template in files.items():
            text = (_FOLDER / f"{template}.txt").read_text(encoding="utf-8")
            path.parent.mkdir(parents=True, exist_ok=True)
            create_file(path, Template(text).substitute(fields).encode())
            written.append(path)
    except OSError:
        for path in written:
            path.unlink()
        raise
