// OneRule boosting, with the plain sigmoid and the error summed row by row.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int m, n, k;
    cin >> m >> n >> k;
    vector<vector<int>> x(m, vector<int>(n));
    vector<int> y(m), s(n, 0);
    int ones = 0;
    for (int j = 0; j < m; j++) {
        for (int l = 0; l < n; l++) {
            cin >> x[j][l];
            s[l] = max(s[l], x[j][l] + 1);
        }
        cin >> y[j];
        ones += y[j];
    }

    double h0 = log((double)ones / (m - ones));
    cout << fixed << setprecision(6) << h0 << "\n";
    vector<double> h(m, h0), f(m), r(m);
    vector<bool> used(n, false);

    for (int round = 0; round < k; round++) {
        for (int j = 0; j < m; j++) {
            f[j] = 1 / (1 + exp(-h[j]));
            r[j] = y[j] - f[j];
        }

        int best = -1;
        double bestError = 0;
        for (int l = 0; l < n; l++) {
            if (used[l]) continue;
            vector<double> sum(s[l], 0);
            vector<int> count(s[l], 0);
            for (int j = 0; j < m; j++) {
                sum[x[j][l]] += r[j];
                count[x[j][l]]++;
            }
            double error = 0;
            for (int j = 0; j < m; j++) {
                double miss = r[j] - sum[x[j][l]] / count[x[j][l]];
                error += miss * miss;
            }
            error /= m;
            if (best < 0 || error < bestError) {
                best = l;
                bestError = error;
            }
        }
        used[best] = true;

        vector<double> top(s[best], 0), bottom(s[best], 0);
        for (int j = 0; j < m; j++) {
            top[x[j][best]] += r[j];
            bottom[x[j][best]] += f[j] * (1 - f[j]);
        }
        cout << best;
        for (int t = 0; t < s[best]; t++) cout << " " << top[t] / bottom[t];
        cout << "\n";
        for (int j = 0; j < m; j++) h[j] += top[x[j][best]] / bottom[x[j][best]];
    }
}
