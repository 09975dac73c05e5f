#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    int m;
    double threshold, beta;
    cin >> m >> threshold >> beta;
    vector<pair<double, int>> rows(m);
    double ones = 0, hits = 0, answered = 0;
    for (auto& [score, y] : rows) {
        cin >> score >> y;
        ones += y, answered += score >= threshold, hits += y && score >= threshold;
    }
    // Equal scores make one sloping piece of the curve, so the area is a sum of trapezia.
    sort(rows.rbegin(), rows.rend());
    double area = 0, height = 0;
    for (int i = 0, j = 0; i < m; i = j) {
        double rise = 0, run = 0;
        for (; j < m && rows[j].first == rows[i].first; j++) (rows[j].second ? rise : run)++;
        area += run / (m - ones) * (height + rise / ones / 2);
        height += rise / ones;
    }
    printf("%.9f\n%.9f\n", area, (1 + beta * beta) * hits / (beta * beta * ones + answered));
}
