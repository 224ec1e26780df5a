// Counts the boards that a sliding puzzle can reach: BFS, four bits a tile, in a growing table
// with open addressing. Like the Python versions, it keeps the blank's cell in the low four bits.
#include "common.h"

struct Seen {
    int bits = 10;
    size_t count = 0;
    vector<uint64_t> slots = vector<uint64_t>(1 << 10);  // no board is 0

    bool add(uint64_t board) {
        size_t at = board * 0x9E3779B97F4A7C15ull >> (64 - bits);
        for (; slots[at]; at = (at + 1) & (slots.size() - 1))
            if (slots[at] == board) return false;
        slots[at] = board;
        if (++count * 2 > slots.size()) {
            vector<uint64_t> old(slots.size() * 2);
            old.swap(slots);
            bits++, count = 0;
            for (uint64_t kept : old)
                if (kept) add(kept);
        }
        return true;
    }
};

int main(int, char** argv) {
    int rows, cols;
    ifstream(argv[1]) >> rows >> cols;
    vector<vector<int>> beside(rows * cols);
    uint64_t start = 0;
    for (int cell = 0; cell < rows * cols; cell++) {
        start |= (uint64_t)cell << (4 + 4 * cell);
        for (int way = 0; way < 4; way++) {
            int row = cell / cols + DOWN[way], col = cell % cols + RIGHT[way];
            if (row >= 0 && row < rows && col >= 0 && col < cols)
                beside[cell].push_back(row * cols + col);
        }
    }

    Stopwatch watch;
    Seen seen;
    vector<uint64_t> queue{start};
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
