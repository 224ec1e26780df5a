"""Reads an input: its bytes as text, then as tokens, numbers or grids."""
