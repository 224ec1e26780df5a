// A set of packed states with open addressing, in one flat array that is sized beforehand.
#include "common.h"

struct Table {
    int bits = 1;
    vector<uint64_t> slots;  // a state plus 1, so that 0 is an empty slot

    explicit Table(size_t states) {
        while ((size_t(1) << bits) < 2 * states) bits++;
        slots.resize(size_t(1) << bits);
    }

    bool add(uint64_t state) {
        size_t at = state * 0x9E3779B97F4A7C15ull >> (64 - bits), mask = slots.size() - 1;
        for (; slots[at]; at = (at + 1) & mask)
            if (slots[at] == state + 1) return false;
        slots[at] = state + 1;
        return true;
    }
};
