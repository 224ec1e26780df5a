"""The engine that runs any space: one file for each algorithm or question."""
