format: 1
title: Two Factors
limits: {time: 1, memory: 256}

statement: |
  Write `n` as a product of two integers above 1. Any pair will do.

  ## Input

  One integer `n` ({n.min} ≤ `n` ≤ {n.max}).

  ## Output

  The two factors, or `prime` if there are none.

input: |
  n: int 2..10^12

checker: checker.py

samples:
  - input: |
      12
    output: |
      3 4
    note: Both `2 6` and `4 3` are right too.

tests: tests
