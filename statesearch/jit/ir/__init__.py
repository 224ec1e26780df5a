"""The base of the translator: instructions, control flow, and `Value`."""
