"""What the readers of the `graph` plugin share: arcs, costs, names, and the parts of a table."""
