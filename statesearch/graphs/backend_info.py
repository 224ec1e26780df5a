"""What networkx learns of the backend while it is being imported, so this imports nothing."""

FUNCTIONS = (
    *("shortest_path", "shortest_path_length", "has_path"),
    *("dijkstra_path", "dijkstra_path_length", "bidirectional_dijkstra"),
    *(
        f"{sources}_dijkstra{answer}"
        for sources in ("single_source", "multi_source", "all_pairs")
        for answer in ("", "_path", "_path_length")
    ),
    "bidirectional_shortest_path",
    *(
        f"{ends}_shortest_path{answer}"
        for ends in ("single_source", "single_target", "all_pairs")
        for answer in ("", "_length")
    ),
    *("astar_path", "astar_path_length"),
)


def get_info() -> dict[str, object]:
    return {
        "backend_name": "statesearch",
        "project": "statesearch",
        "package": "statesearch",
        "short_summary": "Compiled Dijkstra, BFS and A* on a cached copy of the graph.",
        "functions": {name: {} for name in FUNCTIONS},
    }
