format: 1
title: Pair
limits: {time: 2, memory: 256}
statement: Print the sum of $a$ and $b$.
input: |
  a: int -10^6..10^6, b: int -10^6..10^6
samples:
  - {input: "1 2\n", output: "3\n"}
groups:
  - {name: negative, points: 30}
  - {name: large, points: 70}
tests:
  - {name: negative-1, input: "-70707 -11111\n", output: "-81818\n"}
  - {name: large-1, input: "909090 1\n", output: "909091\n"}
