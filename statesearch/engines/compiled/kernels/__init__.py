"""The search loops that become machine code: one shared loop, and a kernel for each algorithm."""
