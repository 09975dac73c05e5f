// Boosted trees grown a level at a time: one sweep of each feature serves all the nodes of a level.
// It never tests residuals for equality, since splitting equal ones changes nothing.
const [m, n, t, d, ...cells] = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const rows = [...Array(m).keys()];
const column = (j) => rows.map((i) => cells[i * (n + 1) + j]);
const x = [...Array(n).keys()].map(column);
const y = column(n);
const orders = x.map((values) => [...rows].sort((a, b) => values[b] - values[a]));
const r = [...y];

function tally(node, count) {
  const nodes = Array.from({ length: count }, () => ({ size: 0, sum: 0, gain: -1, values: null, bar: 0 }));
  for (const i of rows) {
    nodes[node[i]].size++;
    nodes[node[i]].sum += r[i];
  }
  return nodes;
}

let squares = y.reduce((total, value) => total + value * value, 0);
for (let tree = 0; tree < t; tree++) {
  const node = new Int32Array(m);
  for (let level = 0; level < d; level++) {
    const nodes = tally(node, 1 << level);
    x.forEach((values, j) => {
      const seen = nodes.map(() => ({ size: 0, sum: 0, last: 0 }));
      for (const i of orders[j]) {
        const all = nodes[node[i]];
        const above = seen[node[i]];
        if (above.size > 0 && values[i] !== above.last) {
          const below = all.size - above.size;
          const difference = above.sum / above.size - (all.sum - above.sum) / below;
          const gain = (above.size * below * difference * difference) / all.size;
          if (gain > all.gain) Object.assign(all, { gain, values, bar: values[i] });
        }
        above.size++;
        above.sum += r[i];
        above.last = values[i];
      }
    });
    for (const i of rows) {
      const { values, bar } = nodes[node[i]];
      node[i] = 2 * node[i] + (values !== null && values[i] > bar ? 1 : 0);
    }
  }
  const leaves = tally(node, 1 << d);
  for (const i of rows) r[i] -= leaves[node[i]].sum / leaves[node[i]].size;
  for (const { size, sum } of leaves) if (size > 0) squares -= (sum * sum) / size;
  console.log(squares);
}
console.log(rows.map((i) => y[i] - r[i]).join(" "));
