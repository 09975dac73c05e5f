// OneRule boosting, with a sigmoid that cannot overflow and each group's error as sum(r^2) - sum(r)^2 / size.
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Locale;

public class Main {
    static final StreamTokenizer in = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));

    static int nextInt() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    static double sigmoid(double h) {
        return h >= 0 ? 1 / (1 + Math.exp(-h)) : Math.exp(h) / (1 + Math.exp(h));
    }

    static double error(int[] column, int values, double[] r) {
        double[] sum = new double[values], squares = new double[values];
        int[] size = new int[values];
        for (int j = 0; j < r.length; j++) {
            sum[column[j]] += r[j];
            squares[column[j]] += r[j] * r[j];
            size[column[j]]++;
        }
        double total = 0;
        for (int t = 0; t < values; t++) total += squares[t] - sum[t] * sum[t] / size[t];
        return total / r.length;
    }

    public static void main(String[] args) throws IOException {
        int m = nextInt(), n = nextInt(), k = nextInt();
        int[][] columns = new int[n][m];
        int[] y = new int[m], values = new int[n];
        for (int j = 0; j < m; j++) {
            for (int l = 0; l < n; l++) {
                columns[l][j] = nextInt();
                values[l] = Math.max(values[l], columns[l][j] + 1);
            }
            y[j] = nextInt();
        }

        double ones = Arrays.stream(y).sum();
        double[] h = new double[m], f = new double[m], r = new double[m];
        Arrays.fill(h, Math.log(ones / (m - ones)));
        StringBuilder out = new StringBuilder(String.format(Locale.ROOT, "%.5f%n", h[0]));
        boolean[] used = new boolean[n];

        for (int round = 0; round < k; round++) {
            for (int j = 0; j < m; j++) {
                f[j] = sigmoid(h[j]);
                r[j] = y[j] - f[j];
            }
            int best = -1;
            double least = Double.POSITIVE_INFINITY;
            for (int l = 0; l < n; l++) {
                if (used[l]) continue;
                double error = error(columns[l], values[l], r);
                if (error < least) {
                    best = l;
                    least = error;
                }
            }
            used[best] = true;

            double[] leaves = new double[values[best]], weights = new double[values[best]];
            for (int j = 0; j < m; j++) {
                leaves[columns[best][j]] += r[j];
                weights[columns[best][j]] += f[j] * (1 - f[j]);
            }
            out.append(best);
            for (int t = 0; t < leaves.length; t++) {
                leaves[t] /= weights[t];
                out.append(String.format(Locale.ROOT, " %.5f", leaves[t]));
            }
            out.append('\n');
            for (int j = 0; j < m; j++) h[j] += leaves[columns[best][j]];
        }
        System.out.print(out);
    }
}
