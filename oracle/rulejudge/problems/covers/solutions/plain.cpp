// Irreducible covers, by adding columns in ascending order, which also gives the order of the output.
#include <bitset>
#include <iostream>
#include <vector>
using namespace std;

using Rows = bitset<128>;

int m, n;
vector<Rows> columns;
vector<int> chosen;
vector<vector<int>> covers;

// `once` and `twice` are the rows that at least one, and at least two, of the chosen columns cover.
void extend(int from, Rows once, Rows twice) {
    for (int j : chosen)
        if ((columns[j] & ~twice).none()) return;
    if ((int)once.count() == m) {
        covers.push_back(chosen);
        return;
    }
    for (int j = from; j < n; j++) {
        chosen.push_back(j);
        extend(j + 1, once | columns[j], twice | (once & columns[j]));
        chosen.pop_back();
    }
}

int main() {
    ios::sync_with_stdio(false);
    cin >> m >> n;
    columns.resize(n);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            int cell;
            cin >> cell;
            columns[j][i] = cell;
        }

    extend(0, Rows(), Rows());
    cout << covers.size() << "\n";
    for (auto& cover : covers) {
        cout << cover.size();
        for (int j : cover) cout << " " << j;
        cout << "\n";
    }
}
