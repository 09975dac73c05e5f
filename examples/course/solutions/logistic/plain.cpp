#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n, t;
    double rate;
    cin >> m >> n >> t >> rate;
    vector<vector<double>> rows(m, vector<double>(n + 1));
    for (auto& row : rows)
        for (auto& value : row) cin >> value;
    vector<double> weights(n + 1);
    auto probability = [&](const vector<double>& row) {
        double z = weights[n];
        for (int j = 0; j < n; j++) z += weights[j] * row[j];
        return exp(z) / (1 + exp(z));
    };
    while (t--) {
        vector<double> next = weights;
        for (auto& row : rows) {
            double step = rate * (probability(row) - row[n]) / m;
            for (int j = 0; j <= n; j++) next[j] -= step * (j < n ? row[j] : 1);
        }
        weights = next;
    }
    for (int j = 0; j <= n; j++) printf("%.9f%c", weights[j], j < n - 1 ? ' ' : '\n');
    for (auto& row : rows) printf("%.9f ", probability(row));
    puts("");
}
