"""What can be asked of a space beyond one cheapest path. Each is built on the driver."""

from statesearch.questions.counting import count_paths
from statesearch.questions.dag import OptimalDag, optimal_dag
from statesearch.questions.pareto import Tradeoffs, tradeoffs
from statesearch.questions.ranking import shortest_paths
from statesearch.questions.reach import Distances, distances

__all__ = [
    "Distances",
    "OptimalDag",
    "Tradeoffs",
    "count_paths",
    "distances",
    "optimal_dag",
    "shortest_paths",
    "tradeoffs",
]
