# OneRule boosting, with plogis for the sigmoid and rowsum for the groups.
numbers <- scan(file("stdin"), quiet = TRUE)
m <- numbers[1]
n <- numbers[2]
x <- matrix(numbers[-(1:3)], nrow = m, byrow = TRUE)
y <- x[, n + 1]

scores <- rep(qlogis(mean(y)), m)
cat(sprintf("%.9f\n", scores[1]))
unused <- seq_len(n)

for (round in seq_len(numbers[3])) {
  f <- plogis(scores)
  r <- y - f
  gains <- sapply(unused, function(i) sum(rowsum(r, x[, i])^2 / tabulate(x[, i] + 1)))
  best <- unused[which.max(gains)]
  unused <- setdiff(unused, best)
  leaves <- rowsum(r, x[, best]) / rowsum(f * (1 - f), x[, best])
  scores <- scores + leaves[x[, best] + 1]
  cat(best - 1, sprintf("%.9f", leaves), "\n")
}
