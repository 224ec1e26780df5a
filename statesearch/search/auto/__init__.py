"""Which engine runs a search, and the change from one to the other."""
