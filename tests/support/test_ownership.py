import sys
from types import ModuleType

import pytest

from statesearch.support.ownership import is_our_file, owner_of


@pytest.mark.parametrize(
    ("name", "file", "owner"),
    [
        ("statesearch.made_up", "/venv/site-packages/statesearch/made_up.py", "statesearch"),
        ("json.made_up", "/python/json/made_up.py", "python"),
        ("from_pip", "/venv/site-packages/from_pip.py", "library"),
        ("from_debian", "/usr/lib/python3/dist-packages/from_debian.py", "library"),
        ("statesearch_mazes", "/home/ann/statesearch_mazes.py", "user"),
        ("in_a_like_folder", "/home/ann/my-site-packages/in_a_like_folder.py", "user"),
        ("a_notebook", None, "user"),
    ],
)
def test_a_module_has_one_owner(monkeypatch, name, file, owner):
    module = ModuleType(name)
    module.__file__ = file
    monkeypatch.setitem(sys.modules, name, module)
    assert owner_of(name) == owner


def test_only_the_packages_own_files_are_ours():
    assert is_our_file(is_our_file.__code__.co_filename)
    assert not is_our_file(__file__)
    assert not is_our_file("<string>")
