"""Shows a result: in the terminal, as SVG or PNG, as a replay page, and in a notebook."""
