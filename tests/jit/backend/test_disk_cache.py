"""Whatever is wrong with the cache costs only a compilation."""

import errno
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from statesearch.cli import main
from statesearch.jit.backend import compiler, disk, loader

IR = "define i64 @run(ptr %a, ptr %b, ptr %c) { ret i64 123456 }"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for compilation in list(loader._compiling.values()):
        compilation.join()  # or what an earlier test left to LLVM would land in this folder
    monkeypatch.setenv("STATESEARCH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def compiles(monkeypatch):
    """Runs some code as a new process would, and says whether it had to be compiled."""
    started, start = [], compiler.Compilation.start
    monkeypatch.setattr(compiler.Compilation, "start", lambda job: started.append(start(job)))

    def run():
        started.clear()
        loader._loaded.clear()
        assert loader.load(IR).run(0, 0, 0) == 123_456
        return bool(started)

    return run


def test_code_is_compiled_once(folder, compiles):
    assert [compiles(), compiles()] == [True, False]


@posix_only
def test_entries_are_private(folder, compiles):
    compiles()
    (entry,) = folder.iterdir()
    assert (folder.stat().st_mode & 0o777, entry.stat().st_mode & 0o777) == (0o700, 0o600)


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"\x40\xe2", b"\x41\xe2") + b"x"),
        lambda path: disk.write(path.stem, b"a right checksum, and no object file"),
        pytest.param(lambda path: path.chmod(0o666), marks=posix_only),
    ],
)
def test_a_damaged_entry_is_replaced(folder, compiles, damage):
    compiles()
    damage(*folder.iterdir())
    assert [compiles(), compiles()] == [True, False]


def test_an_entry_under_another_name_is_not_run(folder, compiles):
    compiles()
    (entry,) = folder.iterdir()
    loader.load(IR.replace("123456", "654321"))
    (other,) = set(folder.iterdir()) - {entry}
    other.replace(entry)
    assert compiles()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_cache_that_cannot_be_written(folder, compiles, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "replace", refuse)
    assert [compiles(), compiles()] == [True, True]
    assert not list(folder.iterdir())


def test_a_file_in_place_of_the_folder(folder, compiles):
    folder.write_text("mine")
    assert compiles()
    assert folder.read_text() == "mine"


def test_processes_that_write_at_once(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from statesearch.jit.backend import disk\n"
        "for turn in range(200):\n"
        "    disk.write('a' * 64, bytes([turn]) * 50_000)\n"
        "    assert len(set(disk.read('a' * 64))) == 1\n"
    )
    writers = [subprocess.Popen([sys.executable, script]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(list(folder.iterdir())) == 1


def test_the_entries_used_longest_ago_go_first(folder, monkeypatch):
    monkeypatch.setattr(disk, "MAX_BYTES", 3500)
    for age, digit in enumerate("123"):
        disk.write(digit * 64, bytes(1000))
        os.utime(folder / f"{digit * 64}.code", (age, age))
    disk.read("1" * 64)
    disk.write("4" * 64, bytes(1000))
    assert sorted(path.name[0] for path in folder.iterdir()) == ["1", "3", "4"]


def test_the_command_shows_and_clears_only_its_own_files(folder, compiles):
    compiles()
    (folder / "notes.txt").write_text("mine")
    assert "entries: 1\n" in CliRunner().invoke(main, ["cache"]).output
    assert "entries: 0\n" in CliRunner().invoke(main, ["cache", "--clear"]).output
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]
