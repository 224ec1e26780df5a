"""Checks of a space or a plugin: the networkx oracle, `check` and `stress`."""
