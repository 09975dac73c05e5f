// OneRule boosting, with each group's error kept by Welford's running update.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strconv"
)

const mostValues = 49

func squaredError(column []int, r []float64) float64 {
	var size, mean [mostValues]float64
	total := 0.0
	for j, value := range column {
		size[value]++
		miss := r[j] - mean[value]
		mean[value] += miss / size[value]
		total += miss * (r[j] - mean[value])
	}
	return total
}

func main() {
	in := bufio.NewScanner(os.Stdin)
	in.Split(bufio.ScanWords)
	next := func() int {
		in.Scan()
		number, _ := strconv.Atoi(in.Text())
		return number
	}
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()

	m, n, k := next(), next(), next()
	columns := make([][]int, n+1)
	ones := 0
	for j := 0; j < m; j++ {
		for l := range columns {
			columns[l] = append(columns[l], next())
		}
		ones += columns[n][j]
	}

	h0 := math.Log(float64(ones) / float64(m-ones))
	fmt.Fprintf(out, "%.7f\n", h0)
	added, f, r := make([]float64, m), make([]float64, m), make([]float64, m)
	used := make([]bool, n)

	for round := 0; round < k; round++ {
		for j, y := range columns[n] {
			f[j] = 1 / (1 + math.Exp(-(h0 + added[j])))
			r[j] = float64(y) - f[j]
		}
		best, least := -1, math.Inf(1)
		for l := 0; l < n; l++ {
			if used[l] {
				continue
			}
			if e := squaredError(columns[l], r); e < least {
				best, least = l, e
			}
		}
		used[best] = true

		var leaf, weight [mostValues]float64
		values := 0
		for j, value := range columns[best] {
			leaf[value] += r[j]
			weight[value] += f[j] - f[j]*f[j]
			if value >= values {
				values = value + 1
			}
		}
		fmt.Fprint(out, best)
		for t := 0; t < values; t++ {
			leaf[t] /= weight[t]
			fmt.Fprintf(out, " %.7f", leaf[t])
		}
		fmt.Fprintln(out)
		for j, value := range columns[best] {
			added[j] += leaf[value]
		}
	}
}
