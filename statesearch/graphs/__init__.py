"""Searching graphs that exist already: networkx graphs and SciPy sparse matrices."""
