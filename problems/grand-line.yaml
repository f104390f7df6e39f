format: 1
title: Grand Line
limits: {time: 1, memory: 64}
compare: tokens

statement: |
  A crew must chart all `n` islands of the Grand Line. They set out from island 1, land on every
  island **exactly once**, and finish on island `n`. They can sail from any island to any other,
  but winds and currents make the time depend on the direction.

  Find the least total sailing time.

  ## Input

  - A line with `n` ({n.min} ≤ `n` ≤ {n.max}).
  - `n` lines of `n` integers. The `j`-th number on line `i` is the time from island `i` to island
    `j`. It is 0 when `i` = `j`, and otherwise from 1 to {sail.max}.

  ## Output

  One integer, the least total time.

input: |
  n: int 3..16
  sail: matrix n by n of int 1..9999 diagonal 0

samples:
  - input: |
      4
      0 10 20 999
      5 0 90 30
      99 50 0 10
      999 1 2 0
    output: |
      100
    note: The route 1, 3, 2, 4 takes 20 + 50 + 30. The only other one, 1, 2, 3, 4, takes 110.
  - input: |
      5
      0 18 13 98 8
      89 0 45 78 43
      22 38 0 96 12
      68 19 29 0 52
      95 83 21 24 0
    output: |
      137
    note: The route 1, 2, 4, 3, 5 takes 18 + 78 + 29 + 12.

solution: accepted/held_karp.cpp

tests:
  - {name: three-islands, input: "3\n0 9999 1\n1 0 9999\n1 1 0\n"}
  - {name: random-small, generator: "grand_line.py uniform --n 7 --seed {seed}", count: 2}
  - {name: random-max, generator: "grand_line.py uniform --seed {seed}"}
  - {name: all-max, generator: "grand_line.py uniform --low 9999"}
  - {name: clusters, generator: "grand_line.py clusters --seed {seed}"}
