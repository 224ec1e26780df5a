"""The two engines. They run the same algorithms, and break ties in the same way."""
