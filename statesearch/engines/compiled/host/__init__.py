"""The Python around the machine code: it owns the memory, and reads out the results."""
