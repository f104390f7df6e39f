format: 1
title: Fewest Coins
limits: {time: 1, memory: 256}

statement: |
  Pay exactly `n` ({n.min} ≤ `n` ≤ {n.max}) with coins worth 1, 3 and 4. Print how many of each you
  use. The fewest coins earn a test's full points, and one coin more earns half of them.

  ## Scoring

  | group | points | `n` at most | scored by |
  | --- | --- | --- | --- |
  | tiny | 20 | 5 | the worst test |
  | small | 30 | 1000 | the worst test |
  | large | 50 | {n.max} | each test, once every small one is accepted |

input: |
  n: int 1..10^18

checker: checker.py

samples:
  - input: |
      8
    output: |
      0 0 2

tests: tests

groups:
  - {name: tiny, points: 20, scoring: min}
  - {name: small, points: 30, scoring: min, tests: [tiny, small]}
  - {name: large, points: 50, scoring: sum, requires: small}
