// Boosted trees, with Welford's running mean and error from each end, and the last of equal splits.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"sort"
)

type row struct {
	x        []int
	residual float64
	fitted   float64
}

type moments struct{ count, mean, squares float64 }

func (s moments) with(value float64) moments {
	mean := s.mean + (value-s.mean)/(s.count+1)
	return moments{s.count + 1, mean, s.squares + (value-s.mean)*(value-mean)}
}

func sortBy(rows []*row, feature int) {
	sort.Slice(rows, func(a, b int) bool { return rows[a].x[feature] < rows[b].x[feature] })
}

// grow returns the squared error that the node's leaves leave.
func grow(rows []*row, depth int) float64 {
	var all moments
	for _, r := range rows {
		all = all.with(r.residual)
	}
	feature, cut, least := -1, 0, math.Inf(1)
	after := make([]moments, len(rows)+1)
	for j := 0; j < len(rows[0].x) && depth > 0 && all.squares > 0; j++ {
		sortBy(rows, j)
		for k := len(rows) - 1; k > 0; k-- {
			after[k] = after[k+1].with(rows[k].residual)
		}
		var before moments
		for k := 1; k < len(rows); k++ {
			before = before.with(rows[k-1].residual)
			if e := before.squares + after[k].squares; e <= least && rows[k-1].x[j] != rows[k].x[j] {
				feature, cut, least = j, k, e
			}
		}
	}
	if feature >= 0 {
		sortBy(rows, feature)
		return grow(rows[:cut], depth-1) + grow(rows[cut:], depth-1)
	}
	for _, r := range rows {
		r.residual -= all.mean
		r.fitted += all.mean
	}
	return all.squares
}

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var m, n, t, d int
	fmt.Fscan(in, &m, &n, &t, &d)
	table, rows := make([]row, m), make([]*row, m)
	for i := range table {
		rows[i] = &table[i]
		table[i].x = make([]int, n)
		for j := range table[i].x {
			fmt.Fscan(in, &table[i].x[j])
		}
		fmt.Fscan(in, &table[i].residual)
	}
	for ; t > 0; t-- {
		fmt.Fprintln(out, grow(rows, d))
	}
	for _, r := range table {
		fmt.Fprint(out, r.fitted, " ")
	}
}
