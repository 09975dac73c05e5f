// OneRule boosting over lists of rows, with the sigmoid as e^h / (1 + e^h) and four decimals.
const [m, n, k, ...cells] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const cell = (row, column) => cells[row * (n + 1) + column];
const sum = (items, term) => items.reduce((total, item) => total + term(item), 0);

const rows = [...Array(m).keys()];
const unused = new Map();
for (let feature = 0; feature < n; feature++) {
  const groups = [];
  for (const j of rows) {
    const value = cell(j, feature);
    if (!groups[value]) groups[value] = [];
    groups[value].push(j);
  }
  unused.set(feature, groups);
}

const share = sum(rows, (j) => cell(j, n)) / m;
const scores = rows.map(() => Math.log(share / (1 - share)));
const lines = [scores[0].toFixed(4)];

for (let round = 0; round < k; round++) {
  const f = scores.map((h) => Math.exp(h) / (1 + Math.exp(h)));
  const r = rows.map((j) => cell(j, n) - f[j]);
  const spread = (group) => {
    const mean = sum(group, (j) => r[j]) / group.length;
    return sum(group, (j) => (r[j] - mean) ** 2);
  };

  const errors = [...unused].map(([feature, groups]) => ({ feature, groups, error: sum(groups, spread) }));
  const best = errors.reduce((a, b) => (b.error < a.error ? b : a));
  unused.delete(best.feature);

  const leaves = best.groups.map((group) => sum(group, (j) => r[j]) / sum(group, (j) => f[j] * (1 - f[j])));
  for (const j of rows) scores[j] += leaves[cell(j, best.feature)];
  lines.push([best.feature, ...leaves.map((leaf) => leaf.toFixed(4))].join(" "));
}
console.log(lines.join("\n"));
