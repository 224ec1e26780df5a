"""The quick dataclasses act as the slow ones do."""

from dataclasses import field, replace

import pytest

from statesearch.jit.fields import compared_by_fields


@compared_by_fields
class Base:
    size: int
    notes: list = field(default_factory=list, compare=False)


@compared_by_fields
class Derived(Base):
    name: str = "none"


def test_fields_are_inherited_with_their_defaults():
    assert vars(Derived(1)) == {"size": 1, "notes": [], "name": "none"}
    assert vars(replace(Derived(1, [2]), name="x")) == {"size": 1, "notes": [2], "name": "x"}
    assert Base(1).notes is not Base(1).notes
    with pytest.raises(TypeError):
        Base()


def test_equality_goes_by_the_class_and_the_compared_fields():
    assert len({Base(1, [2]), Base(1, [3])}) == 1
    assert len({Base(1), Base(2), Derived(1), Derived(1, name="x")}) == 4
