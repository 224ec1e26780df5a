"""Python's built-in functions and methods, written in the subset and translated like a user's code.

A `raise` here is a fault, whose message is the cause. What cannot be written in Python is declared
in `primitives`, and has its instructions in `jit.builtins`.
"""
