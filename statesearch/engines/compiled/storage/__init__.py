"""The parts that kernels are built from, written in the subset: nodes, an index and a queue."""
