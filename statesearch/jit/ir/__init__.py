"""The ground that translation stands on: instructions, control flow, and `Value`."""
