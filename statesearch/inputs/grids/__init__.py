"""Reads a grid, and the numbers around it, as people paste them."""
