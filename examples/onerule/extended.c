/* OneRule boosting in long double, with arrays as large as the limits and three decimals. */
#include <math.h>
#include <stdio.h>

enum { ROWS = 1750, FEATURES = 60, VALUES = 49 };

static int x[FEATURES][ROWS], y[ROWS], size[FEATURES][VALUES], used[FEATURES];
static long double h[ROWS], f[ROWS];

int main(void) {
    int m, n, k, ones = 0;
    if (scanf("%d %d %d", &m, &n, &k) != 3) return 1;
    for (int j = 0; j < m; j++) {
        for (int l = 0; l < n; l++) {
            if (scanf("%d", &x[l][j]) != 1) return 1;
            size[l][x[l][j]]++;
        }
        if (scanf("%d", &y[j]) != 1) return 1;
        ones += y[j];
    }

    for (int j = 0; j < m; j++) h[j] = logl(ones) - logl(m - ones);
    printf("%.3f\n", (double)h[0]);

    while (k--) {
        for (int j = 0; j < m; j++) f[j] = 1 / (1 + expl(-h[j]));

        int best = -1;
        long double most = -1;
        for (int l = 0; l < n; l++) {
            if (used[l]) continue;
            long double sum[VALUES] = {0}, explained = 0;
            for (int j = 0; j < m; j++) sum[x[l][j]] += y[j] - f[j];
            for (int t = 0; t < VALUES && size[l][t]; t++) explained += sum[t] * sum[t] / size[l][t];
            if (explained > most) {
                best = l;
                most = explained;
            }
        }
        used[best] = 1;

        long double leaf[VALUES] = {0}, weight[VALUES] = {0};
        for (int j = 0; j < m; j++) {
            leaf[x[best][j]] += y[j] - f[j];
            weight[x[best][j]] += f[j] * (1 - f[j]);
        }
        printf("%d", best);
        for (int t = 0; t < VALUES && size[best][t]; t++) {
            leaf[t] /= weight[t];
            printf(" %.3f", (double)leaf[t]);
        }
        printf("\n");
        for (int j = 0; j < m; j++) h[j] += leaf[x[best][j]];
    }
    return 0;
}
