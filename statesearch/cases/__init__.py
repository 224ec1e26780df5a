"""From input files to cases, and from each case to its answer and its report."""
