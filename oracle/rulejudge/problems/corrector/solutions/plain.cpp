// MKOR, by a table of all the sets of terms, with scores compared in integers.
#include <algorithm>
#include <bitset>
#include <iostream>
#include <map>
#include <vector>
using namespace std;

int sizeOf(int terms) { return bitset<32>(terms).count(); }

vector<int> minimumCovers(const vector<int>& own, const vector<int>& others, int p) {
    // A set is no cover if it lies outside some pair's row, and then none of its subsets is one.
    int all = (1 << p) - 1;
    vector<char> fails(all + 1);
    for (int a : own)
        for (int b : others) fails[all ^ (a & ~b)] = true;
    for (int bit = 1; bit <= all; bit *= 2)
        for (int set = 0; set <= all; set++)
            if (fails[set | bit]) fails[set] = true;

    vector<int> covers;
    for (int set = 0; set <= all; set++) {
        if (fails[set]) continue;
        if (!covers.empty() && sizeOf(set) < sizeOf(covers[0])) covers.clear();
        if (covers.empty() || sizeOf(set) == sizeOf(covers[0])) covers.push_back(set);
    }
    return covers;
}

int main() {
    int m, n, t;
    cin >> m >> n >> t;
    map<pair<int, int>, int> numbers;
    vector<int> terms(m + t), classes(m);  // The objects, then the queries.
    for (int i = 0; i < m + t; i++) {
        for (int j = 0; j < n; j++) {
            int value;
            cin >> value;
            if (i < m) numbers.insert({{j, value}, (int)numbers.size()});
            if (numbers.count({j, value})) terms[i] |= 1 << numbers[{j, value}];
        }
        if (i < m) cin >> classes[i];
    }

    vector<int> decisions(t);
    vector<long long> bestVotes(t, -1), bestPairs(t, 1);
    for (int k = 0; k <= *max_element(classes.begin(), classes.end()); k++) {
        vector<int> own, others;
        for (int i = 0; i < m; i++) (classes[i] == k ? own : others).push_back(terms[i]);
        vector<int> covers = minimumCovers(own, others, numbers.size());
        cout << sizeOf(covers[0]) << " " << covers.size() << "\n";

        long long pairs = covers.size() * own.size();
        for (int i = 0; i < t; i++) {
            long long votes = 0;
            for (int cover : covers)
                for (int a : own) votes += (cover & a & ~terms[m + i]) == 0;
            long long lead = votes * bestPairs[i] - bestVotes[i] * pairs;
            if (lead == 0) decisions[i] = -1;
            if (lead > 0) {
                decisions[i] = k;
                bestVotes[i] = votes;
                bestPairs[i] = pairs;
            }
        }
    }
    for (int i = 0; i < t; i++) cout << decisions[i] << (i + 1 < t ? " " : "\n");
}
