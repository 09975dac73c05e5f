#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m, n, q, classes = 0;
    cin >> m >> n >> q;
    double sizes[5] = {}, sums[5][8] = {}, squares[5][8] = {}, row[8];
    for (int i = 0, c; i < m; i++) {
        for (int j = 0; j < n; j++) cin >> row[j];
        cin >> c;
        classes = max(classes, c + 1);
        sizes[c]++;
        for (int j = 0; j < n; j++) sums[c][j] += row[j], squares[c][j] += row[j] * row[j];
    }
    while (q--) {
        for (int j = 0; j < n; j++) cin >> row[j];
        vector<double> scores;
        for (int c = 0; c < classes; c++) {
            double score = log(sizes[c] / m);
            for (int j = 0; j < n; j++) {
                double mean = sums[c][j] / sizes[c], variance = squares[c][j] / sizes[c] - mean * mean;
                score -= log(sqrt(2 * acos(-1.0) * variance)) + pow(row[j] - mean, 2) / (2 * variance);
            }
            scores.push_back(score);
        }
        printf("%d", int(max_element(scores.begin(), scores.end()) - scores.begin()));
        for (double score : scores) printf(" %.9f", score);
        puts("");
    }
}
