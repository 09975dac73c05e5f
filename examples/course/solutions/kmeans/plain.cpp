#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n, k, t;
    cin >> m >> n >> k >> t;
    vector<vector<double>> points(m, vector<double>(n));
    for (auto& point : points)
        for (auto& value : point) cin >> value;
    vector<vector<double>> centres(points.begin(), points.begin() + k);
    vector<int> nearest(m);
    while (t--) {
        vector<vector<double>> means(k, vector<double>(n));
        vector<int> sizes(k);
        for (int i = 0; i < m; i++) {
            double least = INFINITY;
            for (int c = 0; c < k; c++) {
                double distance = 0;
                for (int j = 0; j < n; j++) distance = hypot(distance, points[i][j] - centres[c][j]);
                if (distance < least) least = distance, nearest[i] = c;
            }
            int c = nearest[i];
            sizes[c]++;
            for (int j = 0; j < n; j++) means[c][j] += (points[i][j] - means[c][j]) / sizes[c];
        }
        centres = means;
    }
    for (auto& centre : centres) {
        for (double value : centre) printf("%.9f ", value);
        puts("");
    }
    for (int c : nearest) printf("%d ", c);
    puts("");
}
