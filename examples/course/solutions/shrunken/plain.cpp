#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n, k;
    cin >> m >> n >> k;
    vector<vector<int>> rows(m, vector<int>(n + 1));
    double ones = 0;
    for (auto& row : rows) {
        for (auto& value : row) cin >> value;
        ones += row[n];
    }
    vector<double> scores(m, log(ones) - log(m - ones)), f(m);
    printf("%.9f\n", scores[0]);
    vector<bool> used(n);
    while (k--) {
        for (int i = 0; i < m; i++) f[i] = 1 / (1 + exp(-scores[i]));
        int best = -1;
        double least = INFINITY;
        vector<double> leaves;
        for (int j = 0; j < n; j++) {
            double sums[49] = {}, sizes[49] = {}, weights[49] = {}, error = 0;
            for (int i = 0; i < m; i++) {
                int value = rows[i][j];
                sums[value] += rows[i][n] - f[i], sizes[value]++, weights[value] += f[i] * (1 - f[i]);
            }
            for (int i = 0; i < m; i++) error += pow(rows[i][n] - f[i] - sums[rows[i][j]] / sizes[rows[i][j]], 2);
            if (used[j] || error >= least) continue;
            best = j, least = error;
            leaves.clear();
            for (int value = 0; value < 49 && sizes[value]; value++) leaves.push_back(sums[value] / weights[value]);
        }
        used[best] = true;
        for (int i = 0; i < m; i++) scores[i] += leaves[rows[i][best]] / 2;
        printf("%d", best);
        for (double leaf : leaves) printf(" %.9f", leaf);
        puts("");
    }
}
