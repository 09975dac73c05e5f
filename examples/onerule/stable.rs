// OneRule boosting that never subtracts from one: 1 - F(h) is F(-h).
use std::io::Read;

fn sigmoid(h: f64) -> f64 {
    1.0 / (1.0 + (-h).exp())
}

fn group_sums(column: &[usize], terms: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; column.iter().max().unwrap() + 1];
    for (&value, term) in column.iter().zip(terms) {
        sums[value] += term;
    }
    sums
}

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (m, n, k) = (numbers[0], numbers[1], numbers[2]);
    let columns: Vec<Vec<usize>> =
        (0..=n).map(|l| numbers[3 + l..].iter().step_by(n + 1).copied().collect()).collect();
    let y = &columns[n];
    let sizes: Vec<Vec<f64>> = columns.iter().map(|column| group_sums(column, &vec![1.0; m])).collect();

    let mut scores = vec![(sizes[n][1] / sizes[n][0]).ln(); m];
    println!("{:.8}", scores[0]);
    let mut unused: Vec<usize> = (0..n).collect();

    for _ in 0..k {
        let r: Vec<f64> =
            (0..m).map(|j| if y[j] == 1 { sigmoid(-scores[j]) } else { -sigmoid(scores[j]) }).collect();
        let weights: Vec<f64> = scores.iter().map(|&h| sigmoid(h) * sigmoid(-h)).collect();

        let explained = |l: usize| -> f64 {
            group_sums(&columns[l], &r).iter().zip(&sizes[l]).map(|(sum, size)| sum * sum / size).sum()
        };
        let ranked = unused.iter().map(|&l| (explained(l), l));
        let best = ranked.max_by(|a, b| a.partial_cmp(b).unwrap()).unwrap().1;
        unused.retain(|&l| l != best);

        let column = &columns[best];
        let leaves: Vec<f64> =
            group_sums(column, &r).iter().zip(group_sums(column, &weights)).map(|(a, b)| a / b).collect();
        for j in 0..m {
            scores[j] += leaves[column[j]];
        }
        let printed: Vec<String> = leaves.iter().map(|leaf| format!("{:.8}", leaf)).collect();
        println!("{} {}", best, printed.join(" "));
    }
}
