"""Turns a subset of Python into machine code. It knows nothing of search.

Every call is inlined, and tuples and objects exist only while translating. Compiled code gives
the value that Python would, or a fault; never another value.
"""
