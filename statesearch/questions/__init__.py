"""What can be asked of a space beyond one cheapest path. Each is built on the driver."""

from statesearch.questions.optimal import optimal_dag
from statesearch.questions.pareto import tradeoffs
from statesearch.questions.ranking import shortest_paths
from statesearch.questions.reach import distances

__all__ = ["distances", "optimal_dag", "shortest_paths", "tradeoffs"]
