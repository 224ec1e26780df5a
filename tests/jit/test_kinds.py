"""What a kind's declared fields say about its leaves, its children and its equality."""

from dataclasses import field

from statesearch.jit.ir.value import BLANK, CHILD, I64, NONE, POINTER, Value, Word


class Sample(Value):
    pointer: str = field(metadata=POINTER)
    label: str
    sizes: tuple = field(metadata=I64)
    first: Value = field(metadata=CHILD)
    rest: tuple = field(metadata=CHILD)
    note: str = field(default="", compare=False)


class Derived(Sample):
    pass


PARTS = "%p", "label", (1, 2), Word("%a", "i1"), (NONE, Word("%b"))
SAMPLE = Sample(*PARTS, "note")


def test_leaves_and_children_come_in_the_order_of_the_fields():
    assert SAMPLE.leaves() == [("ptr", "%p"), ("i64", 1), ("i64", 2), ("i1", "%a"), ("i64", "%b")]
    assert list(SAMPLE.children()) == [Word("%a", "i1"), NONE, Word("%b")]


def test_other_leaves_keep_the_shape_but_not_what_was_known_of_the_value():
    other = SAMPLE.rebuilt(iter("vwxyz"))
    assert other == Sample("v", "label", ("w", "x"), Word("y", "i1"), (NONE, Word("z")))
    assert (other.shape(), other.note) == (SAMPLE.shape(), "")
    assert {ref for _, ref in other.shape().leaves()} == {BLANK}


def test_mapping_the_children_keeps_all_else():
    mapped = SAMPLE.map_children(lambda child: NONE)
    assert vars(mapped) == vars(SAMPLE) | {"first": NONE, "rest": (NONE, NONE)}


def test_equality_goes_by_the_class_and_the_compared_fields():
    assert len({SAMPLE, Sample(*PARTS)}) == 1
    assert len({SAMPLE, Derived(*PARTS), SAMPLE.shape()}) == 3
