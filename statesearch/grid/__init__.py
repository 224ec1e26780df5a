"""`Grid`, and reading one as people write it."""
