"""What the library may call beyond Python itself. These have a meaning only in compiled code."""

from __future__ import annotations

from typing import Any


class NotThere(ValueError):
    """Python's own ValueError, which may be caught. So may the library's KeyError and IndexError.

    Its other exceptions only say that the interpreter must take over.
    """


class Primitive:
    """A name for an operation whose instructions `jit.builtins` writes."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise NotImplementedError(f"{self.__name__} runs only in compiled code")


# Values.
same = Primitive("same")  # (a, b): equality as collections use it
hash_of = Primitive("hash_of")  # (value)
hashable = Primitive("hashable")  # (value): the value; a fault if it cannot be hashed
mixed = Primitive("mixed")  # (code, word): one step of the hash of a sequence
by_kind = Primitive("by_kind")  # (function, value): a call for each kind that the value may have
is_float = Primitive("is_float")  # (value, or_numpy=False): Python's own float
may_be_numpy = Primitive("may_be_numpy")  # (value)
may_lack_order = Primitive("may_lack_order")  # (value): it holds floats or sets
widened = Primitive("widened")  # (number): as an int of more than 64 bits
floor_float = Primitive("floor_float")  # (number): rounded down, and still a float
with_sign = Primitive("with_sign")  # (size, sign): `copysign`, where a zero sign makes a zero
c_hypot = Primitive("c_hypot")  # (x, y): the C library's, which `abs` of a complex uses
any_class = Primitive("any_class")  # (a, b): `a | b` of two classes
members = Primitive("members")  # (enum): a tuple of them
made = Primitive("made")  # (cls, items): a NamedTuple's `_make`
as_dict = Primitive("as_dict")  # (record): a NamedTuple's `_asdict`
replaced = Primitive("replaced")  # (record, **changes): a NamedTuple's `_replace`

# Sequences and text.
concatenated = Primitive("concatenated")  # (a, b)
repeated = Primitive("repeated")  # (items, times)
frozen = Primitive("frozen")  # (list): its items as they are, read-only and not copied
truncate = Primitive("truncate")  # (list, length)
drop_first = Primitive("drop_first")  # (list)
push_front = Primitive("push_front")  # (list, item)
new_text = Primitive("new_text")  # (length): its characters are yet to be put
put_text = Primitive("put_text")  # (text, position, part)
formatted = Primitive("formatted")  # (template, *args, **keywords): `str.format`
interpolated = Primitive("interpolated")  # (template, values): `%`

# Sets and dicts.
new_table = Primitive("new_table")  # (cls, entries, index, default=None)
entries_of = Primitive("entries_of")  # (table)
index_address = Primitive("index_address")  # (table)
default_of = Primitive("default_of")  # (table)
looked_at = Primitive("looked_at")  # (table): code depends on which keys it has
may_fill = Primitive("may_fill")  # (defaultdict that is data): whether a miss can go unrecorded
kept_dict = Primitive("kept_dict")  # (): one that lasts from call to call, for this place
switch_arenas = Primitive("switch_arenas")  # (): to the memory that lasts, and back
copied = Primitive("copied")  # (value): a read-only copy, all the way down

# Bit sets; see `kinds.bit_sets`.
is_bit_set = Primitive("is_bit_set")  # (value)
combined = Primitive("combined")  # (operation, a, b): on their bits, or else by `on_tables`
data_address = Primitive("data_address")  # (table): that of its entries
numbering_block = Primitive("numbering_block")  # (position): the address of a `Numbering.new_block`

# The order of sets; see `kinds.set_order`.
set_loops = Primitive("set_loops")  # (): how many are open
in_set_order = Primitive("in_set_order")  # (count): whether those after so many are in such order
is_unordered = Primitive("is_unordered")  # (list): whether its items are in a set's order
as_ordered = Primitive("as_ordered")  # (list): itself, or a copy that is in no set's order
set_unordered = Primitive("set_unordered")  # (list, flag)
assigns_in_set_loop = Primitive("assigns_in_set_loop")  # (dict): whether that happens here

# Bare memory. An address is an int, and nothing is checked.
allocate = Primitive("allocate")  # (words)
peek = Primitive("peek")  # (address, index): a word
poke = Primitive("poke")  # (address, index, word)
peek_byte = Primitive("peek_byte")  # (address)
poke_byte = Primitive("poke_byte")  # (address, byte)
move_bytes = Primitive("move_bytes")  # (target, source, count)
