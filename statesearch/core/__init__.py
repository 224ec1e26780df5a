"""A space as the engines see it: its methods, edges, costs and dominance; the running search."""
