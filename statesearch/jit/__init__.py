"""Turns a subset of Python into machine code. It knows nothing of search.

Compiled code gives the value that Python would, or a fault; never another value. Each folder
imports only those below it:

    frontend   walks syntax trees; `frontend.program.compile_call` is the way in
    builtins   what each built-in function means
    binding    brings in Python's objects, and writes values as rows of words
    kinds      a class for each kind of value
    ir         LLVM's instructions, control flow, and what all values have in common
    library    built-in functions and methods, themselves written in the subset
    backend    from LLVM IR to machine code, and the cache
"""
