"""What networkx learns of the backend while it is being imported, so this imports nothing."""

# The functions of networkx whose own search can move to a copy of the graph.
SEARCHES = frozenset(
    {
        *("dijkstra_path_length", "multi_source_dijkstra", "multi_source_dijkstra_path_length"),
        *("bidirectional_dijkstra", "bidirectional_shortest_path"),
        *("astar_path", "astar_path_length"),
    }
)
# The others call those, or are a BFS to every node, where building the answer is most of the work.
FUNCTIONS = SEARCHES | {
    *("shortest_path", "shortest_path_length", "has_path"),
    *("dijkstra_path", "multi_source_dijkstra_path"),
    *("single_source_dijkstra", "single_source_dijkstra_path"),
    "single_source_dijkstra_path_length",
    *("all_pairs_dijkstra", "all_pairs_dijkstra_path", "all_pairs_dijkstra_path_length"),
    *("single_source_shortest_path", "single_source_shortest_path_length"),
    *("single_target_shortest_path", "single_target_shortest_path_length"),
    *("all_pairs_shortest_path", "all_pairs_shortest_path_length"),
}


def get_info() -> dict[str, object]:
    return {
        "backend_name": "statesearch",
        "project": "statesearch",
        "package": "statesearch",
        "short_summary": "Compiled Dijkstra and BFS for the searches that prove large.",
        "functions": {name: {} for name in FUNCTIONS},
    }
