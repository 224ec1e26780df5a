// Counts the boards that a sliding puzzle can reach: BFS, four bits a tile.
// Like the Python versions, it keeps the blank's cell in the low four bits.
#include "table.h"

int main(int, char** argv) {
    int rows, cols;
    ifstream(argv[1]) >> rows >> cols;
    vector<vector<int>> beside(rows * cols);
    uint64_t start = 0;
    size_t orders = 1;  // half of them can be reached
    for (int cell = 0; cell < rows * cols; cell++) {
        orders *= cell + 1;
        start |= (uint64_t)cell << (4 + 4 * cell);
        for (int way = 0; way < 4; way++) {
            int row = cell / cols + DOWN[way], col = cell % cols + RIGHT[way];
            if (row >= 0 && row < rows && col >= 0 && col < cols)
                beside[cell].push_back(row * cols + col);
        }
    }

    Stopwatch watch;
    Table seen(orders / 2);
    vector<uint64_t> queue{start};
    queue.reserve(orders / 2);
    seen.add(start);
    for (size_t head = 0; head < queue.size(); head++) {
        int blank = queue[head] & 15;
        uint64_t tiles = queue[head] >> 4;
        for (int cell : beside[blank]) {
            uint64_t tile = tiles >> 4 * cell & 15;
            uint64_t moved = (tiles ^ tile << 4 * cell ^ tile << 4 * blank) << 4 | cell;
            if (seen.add(moved)) queue.push_back(moved);
        }
    }
    watch.report("expanded", queue.size());
    printf("%zu\n", queue.size());
}
