format: 1
title: A Pair with This Sum
limits: {time: 1, memory: 256}

statement: |
  Find two different positions whose numbers add up to `s`. There always are two.

  ## Input

  A line with `n` (2 ≤ `n` ≤ 1000) and `s`, then a line with `n` integers from 1 to 1000.

  ## Output

  The two positions, counted from 1.

# A program that includes testlib.h needs no `protocol`. These two follow its convention without it.
checker: {source: checker.cpp, protocol: testlib}
validators: {source: validator.py, protocol: testlib}

samples:
  - input: |
      4 7
      1 3 4 6
    output: |
      1 4

tests: tests
