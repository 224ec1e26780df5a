// A* with a binary heap on a MovingAI map without water, for each line of a scenario.
// The map has a border, ties go to the deeper cell, and no table is cleared between searches.
#include "common.h"

// Rounded as the plugin rounds it, so that sums are exact and both expand about the same cells.
const double DIAGONAL = round(ldexp(sqrt(2.0), 38)) / ldexp(1.0, 38);

struct Entry {
    double key;
    float estimate;
    int cell;
    bool operator>(const Entry& other) const {
        return key > other.key || (key == other.key && estimate > other.estimate);
    }
};

struct Visit {
    double cost;
    int search = -1;
    bool closed;
};

int main(int, char** argv) {
    ifstream map(argv[1]), scenario(argv[2]);
    string word;
    int height, width;
    map >> word >> word >> word >> height >> word >> width >> word;
    int stride = width + 2;
    vector<char> open(stride * (height + 2));
    for (int y = 1; map >> word; y++)
        for (int x = 0; x < width; x++)
            open[y * stride + x + 1] = word[x] == '.' || word[x] == 'G' || word[x] == 'S';

    Stopwatch watch;
    vector<Visit> visits(open.size());
    long long expanded = 0;
    int x0, y0, x1, y1;
    scenario >> word >> word;
    for (int search = 0; scenario >> word >> word >> word >> word >> x0 >> y0 >> x1 >> y1 >> word;
         search++) {
        int goal = (y1 + 1) * stride + x1 + 1;
        MinHeap<Entry> heap;
        auto reach = [&](int x, int y, double cost) {
            int cell = (y + 1) * stride + x + 1, across = abs(x - x1), down = abs(y - y1);
            if (visits[cell].search == search && visits[cell].cost <= cost) return;
            visits[cell] = {cost, search, false};
            double estimate = abs(across - down) + min(across, down) * DIAGONAL;
            heap.push({cost + estimate, (float)estimate, cell});
        };
        reach(x0, y0, 0);
        while (!heap.empty() && heap.top().cell != goal) {
            int cell = heap.top().cell, x = cell % stride - 1, y = cell / stride - 1;
            heap.pop();
            if (visits[cell].closed) continue;
            visits[cell].closed = true;
            expanded++;
            double cost = visits[cell].cost;
            for (int way = 0; way < 4; way++)
                if (open[cell + DOWN[way] * stride + RIGHT[way]])
                    reach(x + RIGHT[way], y + DOWN[way], cost + 1);
            for (int dy : {-1, 1})
                for (int dx : {-1, 1})
                    if (open[cell + dx] && open[cell + dy * stride] && open[cell + dy * stride + dx])
                        reach(x + dx, y + dy, cost + DIAGONAL);
        }
        heap.empty() ? puts("-1") : printf("%.8f\n", visits[goal].cost);
    }
    watch.report("expanded", expanded);
}
