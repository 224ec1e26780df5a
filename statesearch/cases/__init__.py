"""The work behind `statesearch run`: from inputs to cases, and from each case to a report."""
