"""A reader for each format. `detection` picks one, and each returns `Arcs`."""
