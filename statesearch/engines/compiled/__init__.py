"""The engine that runs machine code: search loops and their tables, written in the subset."""
