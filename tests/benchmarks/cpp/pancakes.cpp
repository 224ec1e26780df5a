// Counts the stacks of up to 15 pancakes: BFS, four bits a pancake, keeping parents.
// All the flips of a stack are shifts of its one reversal.
#include "table.h"

int main(int, char** argv) {
    int count = atoi(argv[1]);
    size_t stacks = 1;
    uint64_t start = 0;
    for (int size = 0; size < count; size++) stacks *= size + 1, start |= (uint64_t)size << 4 * size;

    Stopwatch watch;
    Table seen(stacks);
    vector<uint64_t> queue{start};
    vector<uint32_t> parents{0};
    queue.reserve(stacks), parents.reserve(stacks);
    seen.add(start);
    for (size_t head = 0; head < queue.size(); head++) {
        const uint64_t LOW = 0x0F0F0F0F0F0F0F0Full;
        uint64_t stack = queue[head], reversed = __builtin_bswap64(stack);
        reversed = (reversed & LOW) << 4 | (reversed >> 4 & LOW);
        for (int bits = 8; bits <= 4 * count; bits += 4) {
            uint64_t flipped = stack >> bits << bits | reversed >> (64 - bits);
            if (seen.add(flipped)) queue.push_back(flipped), parents.push_back(head);
        }
    }
    watch.report("expanded", queue.size());
    printf("%zu\n", queue.size());
}
