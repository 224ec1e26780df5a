"""Every feature, through each interface, beside what a user would do instead.

A feature is a function of a map's side that gives two functions: statesearch's way and the other.
Each is timed in a process of its own, as the least processor time of repeated calls after a first
one, so start-up and compiling are left out. The large map has ten times the cells of the middle
one. A function that returns an answer must agree with its rival.
"""
