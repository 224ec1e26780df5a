// IDA* on 15-puzzles whose goal has the blank first: one board changed in place, the Manhattan
// distance updated from a table, and no move straight back.
#include "common.h"

int tiles[16], away[16][16], beside[16][5];
long long nodes;

bool descend(int blank, int previous, int distance, int moves_left) {
    if (distance == 0) return true;
    for (int* cell = beside[blank]; *cell >= 0; cell++) {
        if (*cell == previous) continue;
        nodes++;
        int tile = tiles[*cell], after = distance + away[tile][blank] - away[tile][*cell];
        if (after >= moves_left) continue;
        tiles[blank] = tile;
        if (descend(*cell, blank, after, moves_left - 1)) return true;
        tiles[*cell] = tile;
    }
    return false;
}

int main(int, char** argv) {
    for (int cell = 0; cell < 16; cell++) {
        for (int tile = 1; tile < 16; tile++)
            away[tile][cell] = abs(tile / 4 - cell / 4) + abs(tile % 4 - cell % 4);
        int* next = beside[cell];
        if (cell >= 4) *next++ = cell - 4;
        if (cell % 4 > 0) *next++ = cell - 1;
        if (cell % 4 < 3) *next++ = cell + 1;
        if (cell < 12) *next++ = cell + 4;
        *next = -1;
    }
    ifstream in(argv[1]);
    Stopwatch watch;
    for (int blank = 0, distance = 0, cell = 0; in >> tiles[cell];) {
        distance += away[tiles[cell]][cell];
        if (tiles[cell] == 0) blank = cell;
        if (++cell < 16) continue;
        int bound = distance;
        while (!descend(blank, -1, distance, bound)) bound += 2;
        printf("%d\n", bound);
        distance = cell = 0;
    }
    watch.report("nodes", nodes);
}
