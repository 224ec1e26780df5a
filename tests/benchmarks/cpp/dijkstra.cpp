// Dijkstra with a binary heap, from corner to corner of a grid. Entering a cell costs its number.
#include <limits>

#include "common.h"

template <class Cost>
void search(istream& in, int rows, int cols) {
    vector<Cost> grid(rows * cols);
    for (Cost& cost : grid) in >> cost;

    Stopwatch watch;
    vector<Cost> best(rows * cols, numeric_limits<Cost>::max());
    MinHeap<pair<Cost, int>> heap;
    heap.push({best[0] = 0, 0});
    long long expanded = 0;
    while (!heap.empty()) {
        auto [cost, cell] = heap.top();
        heap.pop();
        if (cost > best[cell]) continue;
        if (cell == rows * cols - 1) break;
        expanded++;
        for (int way = 0; way < 4; way++) {
            int row = cell / cols + DOWN[way], col = cell % cols + RIGHT[way];
            if (row < 0 || row >= rows || col < 0 || col >= cols) continue;
            int next = row * cols + col;
            if (cost + grid[next] < best[next]) heap.push({best[next] = cost + grid[next], next});
        }
    }
    watch.report("expanded", expanded);
    printf("%.6f\n", (double)best.back());
}

int main(int, char** argv) {
    ifstream in(argv[1]);
    int rows, cols;
    string kind;
    in >> rows >> cols >> kind;
    kind == "int" ? search<int>(in, rows, cols) : search<double>(in, rows, cols);
}
