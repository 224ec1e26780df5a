"""Writes LLVM IR as text, which needs no import of LLVM and is the key of the disk cache."""

from __future__ import annotations

import operator
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.lessons import Remedy
from statesearch.jit.memory import float_bits
from statesearch.jit.temporarily import temporarily

# An operand: a register's name, or an int that is known while translating (0 or 1 for an i1).
Ref: TypeAlias = str | int
# An operand with its LLVM type. In memory, each takes one word.
Leaf: TypeAlias = tuple[str, Ref]

INT_MIN, INT_MAX = -(1 << 63), (1 << 63) - 1
MAX_INSTRUCTIONS = 200_000
INLINED_LINES = 1200  # what the copies of one function may add
# What a function returns: the number of a fault, and above it the class of the exception.
CLASS_SHIFT = 24
FAULT_BITS = (1 << CLASS_SHIFT) - 1
LIKELY = ", !prof !0"


def float_ref(value: float) -> str:
    return f"0x{float_bits(value) % (1 << 64):016X}"


def is_constant(ref: Ref) -> bool:
    return isinstance(ref, int) or ref[0] != "%"


ZEROS: dict[str, Ref] = {"i64": 0, "i1": 0, "double": float_ref(0.0), "ptr": "null"}


class BitField(NamedTuple):
    """Where an int lies in a word, as in `memory.BitFields`."""

    word: Ref
    shift: int
    bits: int
    bias: int


@dataclass(eq=False, repr=False)
class Block:
    """A basic block. One without a label is a placeholder within another, to be filled later."""

    label: str = ""
    lines: list[str | Block] = field(default_factory=list)

    def __str__(self) -> str:
        body = "\n".join(map(str, self.lines))
        return f"{self.label}:\n{body}" if self.label else body


@dataclass(eq=False, repr=False)
class Function:
    """A function of the module. It returns 0, or the number of a fault."""

    name: str
    parameters: str
    is_recursive: bool = False
    entry: Block = field(default_factory=lambda: Block("entry"))
    blocks: list[Block] = field(default_factory=lambda: [Block("start")])
    faults: dict[int, None] = field(default_factory=dict)
    at_entry: dict[Hashable, Any] = field(default_factory=dict)  # what the entry block has made

    def body(self) -> str:
        # The empty assembly keeps LLVM from moving each fault's number up onto the common path.
        exits = (f'fault{n}:\ncall void asm sideeffect "", ""()\nret i64 {n}' for n in self.faults)
        return "\n".join(map(str, (self.entry, "br label %start", *self.blocks, *exits)))


class Builder:
    """One module, whose entry point is `run(words, arena, record)`."""

    def __init__(self) -> None:
        self.function = Function("@run", "ptr noalias %words, ptr %arena, ptr noalias %record")
        self.functions = [self.function]
        self.block = self.function.blocks[0]
        self.where = ""  # the user's file and line, for messages
        self.faults: dict[tuple[str, Remedy | None], int] = {}
        self.bit_fields: dict[Ref, BitField] = {}  # see `ir.packed`
        self.count = 0
        self._constants: dict[str, str] = {}
        self._declarations: dict[str, None] = {}

    def name(self) -> str:
        self.count += 1
        if self.count > MAX_INSTRUCTIONS:
            raise Unsupported("unrolls into too much code")
        return f"%v{self.count}"

    def emit(self, instruction: str) -> str:
        """Add an instruction that has a result."""
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def do(self, instruction: str) -> None:
        """Add an instruction that has no result."""
        self.block.lines.append(instruction)

    def new_block(self) -> Block:
        block = Block(self.name()[1:])
        self.function.blocks.append(block)
        return block

    def placeholder(self) -> Block:
        """Keep this place for instructions that are not yet known."""
        place = Block()
        self.block.lines.append(place)
        return place

    def filling(self, place: Block) -> AbstractContextManager[None]:
        """Write to a placeholder, or to the function's entry. The code must not branch."""
        return temporarily(self, block=place)

    def stack_words(self, count: int) -> str:
        name = self.name()
        self.function.entry.lines.append(f"{name} = alloca i64, i64 {count}")
        return name

    def check(self, holds: Ref, cause: str, remedy: Remedy | None = None) -> None:
        """Fault unless `holds`."""
        if holds == 0:
            raise self.fail(cause, remedy)
        if holds != 1:
            failed, passed = self._fault_label(cause, remedy), self.new_block()
            self.do(f"br i1 {holds}, label %{passed.label}, label %{failed}{LIKELY}")
            self.block = passed

    def fault_number(self, cause: str, remedy: Remedy | None = None) -> int:
        fault = f"{self.where} {cause}".strip(), remedy
        return self.faults.setdefault(fault, len(self.faults) + 1)

    def _fault_label(self, cause: str, remedy: Remedy | None) -> str:
        number = self.fault_number(cause, remedy)
        self.function.faults[number] = None
        return f"fault{number}"

    def fail(self, cause: str, remedy: Remedy | None = None) -> Unreachable:
        """Fault here. The caller raises what this returns."""
        self.do(f"br label %{self._fault_label(cause, remedy)}")
        return Unreachable()

    def icmp(self, predicate: str, left: Ref, right: Ref) -> Ref:
        if isinstance(left, int) and isinstance(right, int):
            if predicate == "ult":
                return int(left % (1 << 64) < right % (1 << 64))
            return int(getattr(operator, predicate.removeprefix("s"))(left, right))
        return self.emit(f"icmp {predicate} i64 {left}, {right}")

    def unchecked(self, opcode: str, left: Ref, right: Ref) -> Ref:
        """Add, subtract or multiply, wrapping around. It is for lengths, offsets and hashes."""
        if isinstance(left, int) and isinstance(right, int):
            value: int = getattr(operator, opcode)(left, right)
            return (value - INT_MIN) % (1 << 64) + INT_MIN
        if right == (1 if opcode == "mul" else 0):
            return left
        return self.emit(f"{opcode} i64 {left}, {right}")

    def both(self, left: Ref, right: Ref) -> Ref:
        if isinstance(left, int):
            return right if left else 0
        if isinstance(right, int):
            return left if right else 0
        return self.emit(f"and i1 {left}, {right}")

    def either(self, left: Ref, right: Ref) -> Ref:
        if isinstance(left, int):
            return 1 if left else right
        if isinstance(right, int):
            return 1 if right else left
        return self.emit(f"or i1 {left}, {right}")

    def negate(self, flag: Ref) -> Ref:
        return 1 - flag if isinstance(flag, int) else self.emit(f"xor i1 {flag}, 1")

    def widen_flag(self, flag: Ref) -> Ref:
        return flag if isinstance(flag, int) else self.emit(f"zext i1 {flag} to i64")

    def select(self, flag: Ref, yes: Ref, no: Ref, kind: str = "i64", flags: str = "i1") -> Ref:
        if isinstance(flag, int) or yes == no:
            return yes if flag else no
        return self.emit(f"select {flags} {flag}, {kind} {yes}, {kind} {no}")

    def offset(self, pointer: Ref, count: Ref, unit: str = "i64") -> Ref:
        if count == 0:
            return pointer
        return self.emit(f"getelementptr {unit}, ptr {pointer}, i64 {count}")

    def load_word(
        self, pointer: Ref, index: Ref = 0, kind: str = "i64", fixed: bool = False
    ) -> Ref:
        """`fixed` promises that the word does not change while the code runs."""
        stored, place = "i64" if kind == "i1" else kind, self.offset(pointer, index)
        ref = self.emit(f"load {stored}, ptr {place}, align 8{', !invariant.load !1' * fixed}")
        return self.emit(f"trunc i64 {ref} to i1") if kind == "i1" else ref

    def store_word(self, pointer: Ref, index: Ref, ref: Ref, kind: str = "i64") -> None:
        word = f"i64 {self.widen_flag(ref)}" if kind == "i1" else f"{kind} {ref}"
        self.do(f"store {word}, ptr {self.offset(pointer, index)}, align 8")

    def call_external(self, result: str, name: str, *arguments: Leaf) -> str:
        """Call an intrinsic of LLVM, or a function of the C library exactly as Python would."""
        kinds = ", ".join(kind for kind, _ in arguments)
        traits = " nobuiltin nounwind" if result == "double" and "." not in name else ""
        self._declarations[f"declare {result} @{name}({kinds}){traits}"] = None
        call = f"call {result} @{name}({listed(arguments)}){traits}"
        if result == "void":
            self.do(call)
            return ""
        return self.emit(call)

    def copy_bytes(self, target: Ref, source: Ref, size: Ref) -> None:
        """The two ranges may overlap."""
        operands = ("ptr", target), ("ptr", source), ("i64", size), ("i1", 0)
        self.call_external("void", "llvm.memmove.p0.p0.i64", *operands)

    def constant_data(self, leaves: Sequence[Leaf]) -> str:
        """The address of these constants, end to end."""
        kinds = [kind for kind, _ in leaves]
        if len(set(kinds)) == 1:
            text = f"[{len(kinds)} x {kinds[0]}] [{listed(leaves)}]"
        else:
            text = f"{{{', '.join(kinds)}}} {{{listed(leaves)}}}"
        return self._constants.setdefault(text, f"@data{len(self._constants)}")

    def _definitions(self) -> Iterator[str]:
        """Small functions are marked `alwaysinline`, since unoptimised code inlines no others."""
        entry, *others = self.functions  # each of the others comes after those that it calls
        bodies = {function.name: function.body() for function in self.functions}
        # Matches "call i64 @f12(".
        callees = {name: re.findall(r"call i64 (@\w+)\(", body) for name, body in bodies.items()}
        calls = Counter(chain.from_iterable(callees.values()))
        inlined: dict[str, int] = {}  # their lines, with all that is inlined into them
        yield f"define i64 @run({entry.parameters}) nounwind {{\n{bodies[entry.name]}\n}}"
        for function in others:
            name, traits = function.name, "nounwind"
            lines = bodies[name].count("\n") + sum(inlined.get(x, 0) for x in callees[name])
            if (calls[name] - 1) * lines <= INLINED_LINES and not function.is_recursive:
                inlined[name], traits = lines, "nounwind alwaysinline"
            header = f"define private i64 {name}({function.parameters}) {traits}"
            yield f"{header} {{\n{bodies[name]}\n}}"

    def module_text(self) -> str:
        constants = self._constants.items()
        lines = [f"{name} = private constant {text}, align 8" for text, name in constants]
        lines += [*self._declarations, *self._definitions()]
        return "\n".join([*lines, '!0 = !{!"branch_weights", i32 100000, i32 1}', "!1 = !{}", ""])


def listed(leaves: Sequence[Leaf]) -> str:
    return ", ".join(f"{kind} {ref}" for kind, ref in leaves)
