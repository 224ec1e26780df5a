"""The parts of the `sliding-puzzle` plugin: its input forms and its pattern databases."""
