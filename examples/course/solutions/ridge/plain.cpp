#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n;
    double alpha;
    cin >> m >> n >> alpha;
    // These are the normal equations, with a column of ones for the intercept.
    vector<vector<double>> system(n + 1, vector<double>(n + 2));
    while (m--) {
        vector<double> row(n + 2, 1);
        for (int j = 0; j < n; j++) cin >> row[j];
        cin >> row[n + 1];
        for (int i = 0; i <= n; i++)
            for (int j = 0; j <= n + 1; j++) system[i][j] += row[i] * row[j];
    }
    for (int j = 0; j < n; j++) system[j][j] += alpha;
    for (int j = 0; j <= n; j++) {
        auto is_less = [j](auto& a, auto& b) { return fabs(a[j]) < fabs(b[j]); };
        swap(system[j], *max_element(system.begin() + j, system.end(), is_less));
        for (int i = 0; i <= n; i++) {
            double factor = i == j ? 0 : system[i][j] / system[j][j];
            for (int place = j; place <= n + 1; place++) system[i][place] -= factor * system[j][place];
        }
    }
    for (int j = 0; j <= n; j++) printf("%.9f%c", system[j][n + 1] / system[j][j], j < n - 1 ? ' ' : '\n');
}
