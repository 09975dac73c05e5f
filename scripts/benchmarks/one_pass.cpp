// OneRule as a contestant would write it: static arrays, scanf, and one pass of group sums for each feature.
#include <cmath>
#include <cstdio>

const int MAX_ROWS = 1750, MAX_FEATURES = 60, MAX_VALUES = 49;
static int x[MAX_FEATURES][MAX_ROWS], y[MAX_ROWS], values[MAX_FEATURES], count[MAX_FEATURES][MAX_VALUES];
static double h[MAX_ROWS], f[MAX_ROWS], r[MAX_ROWS];
static bool used[MAX_FEATURES];

int main() {
    int m, n, k, ones = 0;
    if (scanf("%d %d %d", &m, &n, &k) != 3) return 1;
    for (int j = 0; j < m; j++) {
        for (int l = 0; l < n; l++) {
            if (scanf("%d", &x[l][j]) != 1) return 1;
            count[l][x[l][j]]++;
            if (x[l][j] >= values[l]) values[l] = x[l][j] + 1;
        }
        if (scanf("%d", &y[j]) != 1) return 1;
        ones += y[j];
    }
    double start = log((double)ones / (m - ones));
    printf("%.6f\n", start);
    for (int j = 0; j < m; j++) h[j] = start;

    while (k--) {
        for (int j = 0; j < m; j++) {
            f[j] = 1 / (1 + exp(-h[j]));
            r[j] = y[j] - f[j];
        }
        int best = -1;
        double bestGain = -1;
        for (int l = 0; l < n; l++) {
            if (used[l]) continue;
            double sum[MAX_VALUES] = {}, gain = 0;
            for (int j = 0; j < m; j++) sum[x[l][j]] += r[j];
            for (int t = 0; t < values[l]; t++) gain += sum[t] * sum[t] / count[l][t];
            if (gain > bestGain) best = l, bestGain = gain;
        }
        used[best] = true;
        double top[MAX_VALUES] = {}, bottom[MAX_VALUES] = {};
        for (int j = 0; j < m; j++) {
            top[x[best][j]] += r[j];
            bottom[x[best][j]] += f[j] * (1 - f[j]);
        }
        printf("%d", best);
        for (int t = 0; t < values[best]; t++) printf(" %.6f", top[t] /= bottom[t]);
        printf("\n");
        for (int j = 0; j < m; j++) h[j] += top[x[best][j]];
    }
}
