format: 1
title: Shuffled Cards
limits: {time: 1, memory: 256}

statement: |
  Your program runs twice, and remembers nothing in between.

  - Given `send n` ({n.min} ≤ `n` ≤ {n.max}), print a line of at most 10 cards, each from 0 to 9.
  - Given `receive` and those cards **in another order**, print `n`.

input: |
  "send", n: int 1..1023

checker: checker.py
passes: 2

tests: tests
