"""didppy: a dynamic program in its modelling language, solved by its A* (CAASDy) in Rust."""

import didppy as dp
from common import Stopwatch, main, read_costs, read_walls


def grid_model(rows, cols, float_cost=False):
    """A model of one position, and for each move the cell it leads to and when it is allowed."""
    model = dp.Model(float_cost=float_cost)
    cell = model.add_element_var(model.add_object_type(number=rows * cols), target=0)
    model.add_base_case([cell == rows * cols - 1])
    model.add_dual_bound(0)
    moves = [
        (cell - cols, cell >= cols),
        (cell + cols, cell < (rows - 1) * cols),
        (cell - 1, cell % cols > 0),
        (cell + 1, cell % cols < cols - 1),
    ]
    return model, cell, moves


def cheapest(model):
    solution = dp.CAASDy(model, quiet=True).search()
    return solution.cost, solution.expanded


def walls(path):
    rows, breaks = read_walls(path)
    watch = Stopwatch()
    model, cell, moves = grid_model(len(rows), len(rows[0]))
    wall = model.add_int_table(list(b"".join(rows)))
    left = model.add_int_resource_var(target=breaks, less_is_better=False)
    for way, (near, inside) in enumerate(moves):
        effects = [(cell, near), (left, left - wall[near])]
        allowed = [inside & (left >= wall[near])]
        model.add_transition(dp.Transition(str(way), 1 + dp.IntExpr.state_cost(), allowed, effects))
    cost, expanded = cheapest(model)
    return watch.stop(-1 if cost is None else cost + 1, expanded=expanded)


def dijkstra(path):
    rows = read_costs(path)
    floats = isinstance(rows[0][0], float)
    watch = Stopwatch()
    model, cell, moves = grid_model(len(rows), len(rows[0]), floats)
    costs = (model.add_float_table if floats else model.add_int_table)(
        [cost for row in rows for cost in row]
    )
    rest = (dp.FloatExpr if floats else dp.IntExpr).state_cost()
    for way, (near, inside) in enumerate(moves):
        model.add_transition(dp.Transition(str(way), costs[near] + rest, [inside], [(cell, near)]))
    cost, expanded = cheapest(model)
    return watch.stop(cost, expanded=expanded)


main(walls, dijkstra)
