"""Every file that a command writes: the old one survives, keeps its mode, and is no input."""

import errno
import os
import sys
from pathlib import Path

import pytest

from statesearch import OptionError, Space, save_picture, solve

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links or /dev")
MAZE = "1 2\n00\n"
WRITERS = {
    "out.svg": "run wall-break-once {input} --picture out.svg",
    "out.json": "export wall-break-once {input} out.json",
    "out.txt": "check mine.py {input} --save out.txt",
}


@pytest.fixture(autouse=True)
def inputs(folder, plugin):
    Path("in.txt").write_text(MAZE)
    plugin(
        "from statesearch import Example\nparse = lambda source: Space([1], list, bool)",
        extra="examples=[Example('the input', 'wrong')]",
    )


@pytest.fixture
def full_disk(monkeypatch):
    def fsync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("name", WRITERS)
def test_the_old_file_survives_a_failed_write(cli, full_disk, name):
    Path(name).write_text("old")
    before = sorted(os.listdir())
    result = cli(WRITERS[name].format(input="in.txt"))
    assert f"{name}: No space left" in result.stderr
    assert (Path(name).read_text(), sorted(os.listdir())) == ("old", before)


def test_save_picture_keeps_the_old_one_too(full_disk):
    Path("out.svg").write_text("old")
    with pytest.raises(OptionError, match="No space left"):
        save_picture(solve(Space([1], list, bool)), "out.svg")
    assert Path("out.svg").read_text() == "old"


def test_a_new_plugin_is_whole_or_absent(cli, full_disk):
    assert (cli("new walk").exit_code, Path("walk.py").exists()) == (2, False)


@posix
@pytest.mark.parametrize("name", WRITERS)
def test_a_link_is_followed_and_the_mode_kept(cli, name):
    real = Path("real")
    real.touch()
    real.chmod(0o640)
    Path(name).symlink_to(real)
    cli(WRITERS[name].format(input="in.txt"))
    assert Path(name).is_symlink()
    assert (real.stat().st_mode & 0o777, real.stat().st_size > 0) == (0o640, True)


@pytest.mark.parametrize("name", WRITERS)
def test_the_input_is_never_written(cli, name):
    Path(name).write_text(MAZE)
    result = cli(WRITERS[name].format(input=f"./{name}"))
    assert (result.exit_code, result.stdout, Path(name).read_text()) == (2, "", MAZE)
    assert "it is the input" in result.stderr


def test_nor_by_a_numbered_picture(cli):
    Path("out-2.svg").write_text(MAZE)
    result = cli("run wall-break-once in.txt out-2.svg --picture out.svg")
    assert (result.exit_code, result.stdout, Path("out-2.svg").read_text()) == (2, "2\n2\n", MAZE)


def test_nor_is_a_file_that_the_input_names(cli, plugin):
    plugin("parse = lambda source: source.sibling('map.svg') and Space([1], list, bool)")
    Path("map.svg").write_text(MAZE)
    assert cli("run mine.py in.txt --picture map.svg").exit_code == 2
    assert Path("map.svg").read_text() == MAZE


@posix
def test_standard_output_can_be_the_file(start):
    Path("out.txt").symlink_to("/dev/stdout")
    with open("log", "w") as log:
        start("check mine.py --save out.txt", MAZE, stdout=log).wait()
    assert Path("log").read_text().endswith("the input\nSaved the input as out.txt\n")
