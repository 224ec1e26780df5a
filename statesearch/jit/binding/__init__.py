"""Brings Python's objects into compiled code, and writes values as rows of words."""
