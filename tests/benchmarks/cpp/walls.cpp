// BFS that keeps the most breaks left for each cell. The header is `N M`, or `N M K`.
#include "common.h"

struct State {
    short row, col, left;
};

int main(int, char** argv) {
    ifstream in(argv[1]);
    string header;
    getline(in, header);
    int rows, cols, breaks = 1;
    sscanf(header.c_str(), "%d %d %d", &rows, &cols, &breaks);
    string grid, line;
    while (in >> line) grid += line;

    Stopwatch watch;
    vector<short> best(rows * cols, -1);
    vector<State> level{{0, 0, (short)breaks}}, next;
    best[0] = breaks;
    long long expanded = 0;
    int answer = -1;
    for (int cells = 1; !level.empty() && answer < 0; cells++) {
        for (State state : level) {
            if (state.row == rows - 1 && state.col == cols - 1) {
                answer = cells;
                break;
            }
            expanded++;
            for (int way = 0; way < 4; way++) {
                int row = state.row + DOWN[way], col = state.col + RIGHT[way];
                if (row < 0 || row >= rows || col < 0 || col >= cols) continue;
                int cell = row * cols + col, left = state.left - (grid[cell] - '0');
                if (left <= best[cell]) continue;
                best[cell] = left;
                next.push_back({(short)row, (short)col, (short)left});
            }
        }
        level.swap(next);
        next.clear();
    }
    watch.report("expanded", expanded);
    printf("%d\n", answer);
}
