"""Writes LLVM IR as text, which needs no import of LLVM and is the key of the disk cache."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.memory import float_bits

# An operand: a register's name, or an int that is known while translating (0 or 1 for an i1).
Ref: TypeAlias = str | int

INT_MIN, INT_MAX = -(1 << 63), (1 << 63) - 1
MAX_INSTRUCTIONS = 150_000
LIKELY = ", !prof !0"

_COMPARE: dict[str, Callable[[int, int], bool]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "slt": operator.lt,
    "sle": operator.le,
    "sgt": operator.gt,
    "sge": operator.ge,
    "ult": lambda a, b: a % (1 << 64) < b % (1 << 64),
}
_PLAIN = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


def float_ref(value: float) -> str:
    return f"0x{float_bits(value) % (1 << 64):016X}"


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)


class Builder:
    """One function, `run(words, scratch, record)`. It returns 0, or the number of a fault."""

    def __init__(self) -> None:
        self.entry: list[str] = []
        self.block = Block("start")
        self.blocks = [self.block]
        self.where = ""
        self.faults: dict[str, int] = {}
        self.count = 0
        self._globals: dict[str, str] = {}
        self._declarations: dict[str, None] = {}

    def name(self) -> str:
        self.count += 1
        if self.count > MAX_INSTRUCTIONS:
            raise Unsupported("unrolls into too much code")
        return f"%v{self.count}"

    def emit(self, instruction: str) -> str:
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def emit_first(self, instruction: str) -> str:
        """Emit at the function's entry, so that the result is there everywhere."""
        name = self.name()
        self.entry.append(f"{name} = {instruction}")
        return name

    def do(self, instruction: str) -> None:
        self.block.lines.append(instruction)

    def new_block(self) -> Block:
        block = Block(self.name()[1:])
        self.blocks.append(block)
        return block

    def check(self, holds: Ref, cause: str) -> None:
        """Fault unless `holds`."""
        if holds == 1:
            return
        number = self.faults.setdefault(f"{self.where} {cause}".strip(), len(self.faults) + 1)
        if holds == 0:
            self.do(f"br label %fault{number}")
            raise Unreachable
        passed = self.new_block()
        self.do(f"br i1 {holds}, label %{passed.label}, label %fault{number}{LIKELY}")
        self.block = passed

    def fail(self, cause: str) -> Unreachable:
        """Fault here. The caller raises what this returns."""
        try:
            self.check(0, cause)
        except Unreachable as end:
            return end
        raise AssertionError

    def compare(self, predicate: str, left: Ref, right: Ref) -> Ref:
        if isinstance(left, int) and isinstance(right, int):
            return int(_COMPARE[predicate](left, right))
        return self.emit(f"icmp {predicate} i64 {left}, {right}")

    def plain(self, opcode: str, left: Ref, right: Ref) -> Ref:
        """Arithmetic on lengths and offsets, which cannot overflow."""
        if isinstance(left, int) and isinstance(right, int):
            return int(_PLAIN[opcode](left, right))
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

    def select(self, flag: Ref, kind: str, yes: Ref, no: Ref) -> Ref:
        if isinstance(flag, int) or yes == no:
            return yes if flag else no
        return self.emit(f"select i1 {flag}, {kind} {yes}, {kind} {no}")

    def offset(self, pointer: Ref, count: Ref, unit: str = "i64") -> Ref:
        if count == 0:
            return pointer
        return self.emit(f"getelementptr {unit}, ptr {pointer}, i64 {count}")

    def call_external(self, result: str, name: str, *arguments: tuple[str, Ref]) -> str:
        """Call an intrinsic of LLVM, or a function of the C library exactly as Python would."""
        kinds = ", ".join(kind for kind, _ in arguments)
        traits = "" if name.startswith("llvm.") else " nobuiltin nounwind"
        self._declarations[f"declare {result} @{name}({kinds}){traits}"] = None
        listed = ", ".join(f"{kind} {ref}" for kind, ref in arguments)
        call = f"call {result} @{name}({listed}){traits}"
        if result == "void":
            self.do(call)
            return ""
        return self.emit(call)

    def constant_array(self, kind: str, items: list[Ref]) -> str:
        listed = ", ".join(f"{kind} {item}" for item in items)
        text = f"[{len(items)} x {kind}] [{listed}]"
        return self._globals.setdefault(text, f"@data{len(self._globals)}")

    def text(self) -> str:
        lines = [f"{name} = private constant {text}" for text, name in self._globals.items()]
        lines += self._declarations
        lines.append(
            "define i64 @run(ptr noalias %words, ptr noalias %scratch, ptr noalias %record)"
            " nounwind {"
        )
        lines += ["entry:", *self.entry, "br label %start"]
        for block in self.blocks:
            lines.append(f"{block.label}:")
            lines += block.lines
        # The empty assembly keeps LLVM from moving each fault's number up onto the common path.
        lines += [
            f'fault{number}:\ncall void asm sideeffect "", ""()\nret i64 {number}'
            for number in self.faults.values()
        ]
        lines += ["}", '!0 = !{!"branch_weights", i32 100000, i32 1}', "!1 = !{}", ""]
        return "\n".join(lines)
