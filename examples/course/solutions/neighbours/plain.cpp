#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n, c, k, q;
    cin >> m >> n >> c >> k;
    vector<vector<long long>> rows(m, vector<long long>(n + 1));
    for (auto& row : rows)
        for (auto& value : row) cin >> value;
    for (cin >> q; q > 0; q--) {
        vector<pair<long long, int>> order;
        for (int i = 0; i < m; i++) order.push_back({0, i});
        for (int j = 0; j < n; j++) {
            long long value;
            cin >> value;
            for (int i = 0; i < m; i++) order[i].first += (rows[i][j] - value) * (rows[i][j] - value);
        }
        sort(order.begin(), order.end());
        vector<int> votes(c);
        for (int i = 0; i < k; i++) votes[rows[order[i].second][n]]++;
        auto best = max_element(votes.begin(), votes.end());
        printf("%d %d\n", int(best - votes.begin()), *best);
    }
}
