// Counts the positions of Hanoi with four pegs: BFS, two bits a disc, hashed, keeping parents.
#include "table.h"

int main(int, char** argv) {
    int discs = atoi(argv[1]);
    size_t positions = size_t(1) << 2 * discs;

    Stopwatch watch;
    Table seen(positions);
    vector<uint64_t> queue{0};
    vector<uint32_t> parents{0};
    queue.reserve(positions), parents.reserve(positions);
    seen.add(0);
    for (size_t head = 0; head < queue.size(); head++) {
        uint64_t pegs = queue[head];
        int tops[4] = {discs, discs, discs, discs};
        for (int disc = discs - 1; disc >= 0; disc--) tops[pegs >> 2 * disc & 3] = disc;
        for (int from = 0; from < 4; from++)
            for (int to = 0; to < 4; to++) {
                if (tops[from] >= tops[to]) continue;
                uint64_t moved = pegs ^ (uint64_t)(from ^ to) << 2 * tops[from];
                if (seen.add(moved)) queue.push_back(moved), parents.push_back(head);
            }
    }
    watch.report("expanded", queue.size());
    printf("%zu\n", queue.size());
}
