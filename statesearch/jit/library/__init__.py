"""Python's built-in functions and methods, written in the subset and translated like a user's code.

A `raise` here is a fault, whose message is the cause. What cannot be written in Python is declared
in `primitives`, and has its instructions in `jit.builtins`.
"""

from statesearch.jit.lazy import lazy_modules

__getattr__ = lazy_modules(
    __name__, "complexes dicts lists numeric octets packing sequences sets tables text"
)
