// What the C++ peers share: the standard headers, and the report that the harness reads.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <queue>
#include <sstream>
#include <string>
#include <vector>
using namespace std;

struct Stopwatch {
    chrono::steady_clock::time_point began = chrono::steady_clock::now();

    void report(const char* counter, long long count) const {
        chrono::duration<double> taken = chrono::steady_clock::now() - began;
        fprintf(stderr, "{\"seconds\": %.6f, \"%s\": %lld}\n", taken.count(), counter, count);
    }
};

template <class T>
using MinHeap = priority_queue<T, vector<T>, greater<T>>;

const int DOWN[4] = {-1, 1, 0, 0}, RIGHT[4] = {0, 0, -1, 1};
