{ OneRule boosting, with the error as the total of r^2 less what the groups explain. }
program OneRule;

const
  MostRows = 1750;
  MostFeatures = 60;
  MostValues = 49;

var
  m, n, k, ones, step, j, l, t, best: longint;
  x: array[0..MostFeatures - 1, 1..MostRows] of longint;
  y: array[1..MostRows] of longint;
  size: array[0..MostFeatures - 1, 0..MostValues - 1] of longint;
  used: array[0..MostFeatures - 1] of boolean;
  h, f, r: array[1..MostRows] of double;
  sum, weight: array[0..MostValues - 1] of double;
  squares, error, least: double;

procedure SumResiduals(feature: longint);
var
  row: longint;
begin
  fillchar(sum, sizeof(sum), 0);
  for row := 1 to m do
    sum[x[feature, row]] := sum[x[feature, row]] + r[row];
end;

begin
  read(m, n, k);
  for j := 1 to m do
  begin
    for l := 0 to n - 1 do
    begin
      read(x[l, j]);
      inc(size[l, x[l, j]]);
    end;
    read(y[j]);
    inc(ones, y[j]);
  end;

  for j := 1 to m do
    h[j] := ln(ones) - ln(m - ones);
  writeln(h[1]:0:6);

  for step := 1 to k do
  begin
    squares := 0;
    for j := 1 to m do
    begin
      f[j] := 1 / (1 + exp(-h[j]));
      r[j] := y[j] - f[j];
      squares := squares + sqr(r[j]);
    end;

    best := -1;
    for l := 0 to n - 1 do
      if not used[l] then
      begin
        SumResiduals(l);
        error := squares;
        for t := 0 to MostValues - 1 do
          if size[l, t] > 0 then
            error := error - sqr(sum[t]) / size[l, t];
        if (best < 0) or (error < least) then
        begin
          best := l;
          least := error;
        end;
      end;
    used[best] := true;

    SumResiduals(best);
    fillchar(weight, sizeof(weight), 0);
    for j := 1 to m do
      weight[x[best, j]] := weight[x[best, j]] + f[j] * (1 - f[j]);
    write(best);
    for t := 0 to MostValues - 1 do
      if size[best, t] > 0 then
        write(' ', sum[t] / weight[t]:0:6);
    writeln;
    for j := 1 to m do
      h[j] := h[j] + sum[x[best, j]] / weight[x[best, j]];
  end;
end.
