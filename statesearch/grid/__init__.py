"""`Grid`. Pickles name the module `grid.grid`, so it stays there."""
