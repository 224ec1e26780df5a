"""Ints that lie in the bit fields of a row.

The builder remembers the field that each int was unpacked from. So a tuple of them can be indexed
with a shift, and changed or packed again with a mask, and LLVM drops the unpacking.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from statesearch.jit.ir.builder import BitField, Builder, Ref


def unpack(t: Builder, field: BitField) -> Ref:
    if field.bits == 64:
        return field.word
    ref = _extract(t, field, field.word, field.shift)
    t.bit_fields[ref] = field
    return ref


def _extract(t: Builder, field: BitField, word: Ref, shift: Ref) -> Ref:
    biased = t.emit(f"and i64 {t.emit(f'lshr i64 {word}, {shift}')}, {(1 << field.bits) - 1}")
    return t.unchecked("sub", biased, field.bias)


def pack(
    t: Builder, fields: Sequence[tuple[int, int, int, int]], ints: Sequence[Ref]
) -> tuple[list[Ref], Ref]:
    """`BitFields.pack`."""
    words: dict[int, Ref] = {word: 0 for word, *_ in fields}
    kept: dict[tuple[int, Ref], int] = {}  # masks of the fields that stay where they were
    excess: dict[int, Ref] = {}  # by width: the biased ints, combined with `or`
    for (word, shift, bits, bias), ref in zip(fields, ints, strict=True):
        if (old := t.bit_fields.get(ref)) and old[1:] == (shift, bits, bias):
            kept[word, old.word] = kept.get((word, old.word), 0) | (1 << bits) - 1 << shift
            continue
        biased = t.unchecked("add", ref, bias)
        words[word] = t.emit(f"or i64 {words[word]}, {t.emit(f'shl i64 {biased}, {shift}')}")
        if bits < 64:
            excess[bits] = t.emit(f"or i64 {excess.get(bits, 0)}, {biased}")
    for (word, source), mask in kept.items():
        words[word] = t.emit(f"or i64 {words[word]}, {t.emit(f'and i64 {source}, {mask}')}")
    fits: Ref = 1
    for bits, combined in excess.items():
        fits = t.both(fits, t.icmp("ult", combined, 1 << bits))
    return list(words.values()), fits


class PackedInts(NamedTuple):
    """Ints whose fields all have one width. A position in them must have been checked."""

    fields: tuple[BitField, ...]

    @classmethod
    def of(cls, t: Builder, ints: Sequence[Ref]) -> PackedInts | None:
        fields = tuple([t.bit_fields[ref] for ref in ints if ref in t.bit_fields])
        are_apart = len({(field.word, field.shift) for field in fields}) == len(ints)
        return cls(fields) if are_apart and len({field.bits for field in fields}) == 1 else None

    def get(self, t: Builder, position: Ref) -> Ref:
        word = self.fields[0].word
        for at, (before, field) in enumerate(pairwise(self.fields)):
            if field.word != before.word:
                word = t.select(t.icmp("sgt", position, at), field.word, word)
        shift = _look_up(t, [field.shift for field in self.fields], position)
        return _extract(t, self.fields[0], word, shift)

    def can_hold(self, t: Builder, new: Ref) -> Ref:
        _, _, bits, bias = self.fields[0]
        return t.icmp("ult", t.unchecked("add", new, bias), 1 << bits)

    def replaced(self, t: Builder, position: Ref, new: Ref) -> list[Ref]:
        """The ints, with one that the fields can hold in the place of another."""
        _, _, bits, bias = self.fields[0]
        biased, words = t.unchecked("add", new, bias), {}
        for word in dict.fromkeys(field.word for field in self.fields):
            weights = [(field.word == word) << field.shift for field in self.fields]
            others = _look_up(t, [~(each * ((1 << bits) - 1)) for each in weights], position)
            moved = t.unchecked("mul", _look_up(t, weights, position), biased)
            words[word] = t.emit(f"or i64 {t.emit(f'and i64 {word}, {others}')}, {moved}")
        return [unpack(t, field._replace(word=words[field.word])) for field in self.fields]


def _look_up(t: Builder, table: Sequence[int], position: Ref) -> Ref:
    return t.load_word(t.constant_data([("i64", each) for each in table]), position, fixed=True)
