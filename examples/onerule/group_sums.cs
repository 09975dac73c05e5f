// OneRule boosting, with the gain of each feature taken from its groups' sums.
using System;
using System.Linq;

class Boosting
{
    static void Main()
    {
        var words = Console.In.ReadToEnd().Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
        int[] numbers = words.Select(int.Parse).ToArray();
        int m = numbers[0], n = numbers[1], k = numbers[2];
        int[][] columns = Enumerable.Range(0, n + 1)
            .Select(i => Enumerable.Range(0, m).Select(j => numbers[3 + j * (n + 1) + i]).ToArray())
            .ToArray();
        int[] y = columns[n];

        double start = Math.Log((double)y.Sum() / (m - y.Sum()));
        Console.WriteLine(start.ToString("F9"));
        double[] scores = Enumerable.Repeat(start, m).ToArray();
        double[] ones = Enumerable.Repeat(1.0, m).ToArray();
        var unused = Enumerable.Range(0, n).ToList();

        for (int round = 0; round < k; round++)
        {
            double[] f = scores.Select(h => 1 / (1 + Math.Exp(-h))).ToArray();
            double[] r = f.Select((p, j) => y[j] - p).ToArray();
            int best = unused
                .OrderByDescending(i => Sums(columns[i], r).Zip(Sums(columns[i], ones), (s, c) => s * s / c).Sum())
                .First();
            unused.Remove(best);

            double[] weights = Sums(columns[best], f.Select(p => p * (1 - p)).ToArray());
            double[] leaves = Sums(columns[best], r).Zip(weights, (s, w) => s / w).ToArray();
            for (int j = 0; j < m; j++) scores[j] += leaves[columns[best][j]];
            Console.WriteLine(best + " " + string.Join(" ", leaves.Select(leaf => leaf.ToString("F9"))));
        }
    }

    static double[] Sums(int[] column, double[] terms)
    {
        var sums = new double[column.Max() + 1];
        for (int j = 0; j < column.Length; j++) sums[column[j]] += terms[j];
        return sums;
    }
}
