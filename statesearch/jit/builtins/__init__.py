"""What each built-in function means. `registry` is the table of them all."""
