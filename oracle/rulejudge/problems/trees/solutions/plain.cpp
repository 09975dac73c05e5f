// Boosted trees: each node sorts its rows by each feature, and sweeps with sums and sums of squares.
#include <algorithm>
#include <iomanip>
#include <iostream>
#include <limits>
#include <vector>
using namespace std;

int m, n, t, d;
vector<vector<int>> x;
vector<double> y, f, r;

void grow(vector<int> rows, int depth) {
    int size = rows.size();
    double sum = 0, squares = 0;
    bool varied = false;
    for (int i : rows) {
        sum += r[i];
        squares += r[i] * r[i];
        varied |= r[i] != r[rows[0]];
    }

    int feature = -1, threshold = 0;
    double least = numeric_limits<double>::infinity();
    for (int j = 0; j < n && varied && depth < d; j++) {
        sort(rows.begin(), rows.end(), [&](int a, int b) { return x[j][a] < x[j][b]; });
        double left = 0, leftSquares = 0;
        for (int k = 1; k < size; k++) {
            int i = rows[k - 1];
            left += r[i];
            leftSquares += r[i] * r[i];
            if (x[j][i] == x[j][rows[k]]) continue;
            double right = sum - left, rightSquares = squares - leftSquares;
            double error = (leftSquares - left * left / k) + (rightSquares - right * right / (size - k));
            if (error < least) least = error, feature = j, threshold = x[j][i];
        }
    }

    if (feature < 0) {
        for (int i : rows) f[i] += sum / size;
        return;
    }
    vector<int> sides[2];
    for (int i : rows) sides[x[feature][i] > threshold].push_back(i);
    for (auto& side : sides) grow(side, depth + 1);
}

int main() {
    ios::sync_with_stdio(false);
    cin >> m >> n >> t >> d;
    x.assign(n, vector<int>(m));
    y.resize(m);
    f.assign(m, 0);
    vector<int> rows(m);
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) cin >> x[j][i];
        cin >> y[i];
        rows[i] = i;
    }

    cout << fixed << setprecision(10);
    r = y;
    while (t--) {
        grow(rows, 0);
        double squares = 0;
        for (int i = 0; i < m; i++) {
            r[i] = y[i] - f[i];
            squares += r[i] * r[i];
        }
        cout << squares << "\n";
    }
    for (int i = 0; i < m; i++) cout << f[i] << (i + 1 < m ? " " : "\n");
}
