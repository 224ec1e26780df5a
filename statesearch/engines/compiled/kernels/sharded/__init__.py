"""Kernels that can share a search among cores. Until told to, each runs as its base class does.

So one compilation serves a search that begins on one core and turns out to deserve more.
"""
