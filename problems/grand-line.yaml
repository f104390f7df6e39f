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
  # The smallest voyages: one possible route, then two.
  - {name: three-islands, input: "3\n0 9999 1\n1 0 9999\n1 1 0\n"}
  - {name: least-answer, draw: {all: min}}
  - {name: four-islands-last-is-near, input: "4\n0 5 7 1\n9 0 8 1\n2 9 0 6\n1 1 1 0\n"}
  - {name: random-6, draw: {n: 6}}
  - {name: random-7-ties, draw: {n: 7, sail: 1..3}}
  - {name: extremes-8, generator: "grand_line.py extremes --n 8 --seed {seed}"}
  - {name: random-9, draw: {n: 9}}
  - {name: plane-10, generator: "grand_line.py plane --n 10 --seed {seed}"}
  - {name: hub-11, generator: "grand_line.py hub --n 11 --seed {seed}"}

  # Against pruning, from the plainest bound to assignments and spanning trees.
  - {name: lagoon, generator: "grand_line.py lagoon --n {n.max} --seed {seed}"}
  - name: lagoon-backwards
    generator: "grand_line.py lagoon --n {n.max} --backwards --seed {seed}"
  - {name: lagoon-all-ties, generator: "grand_line.py lagoon --n {n.max} --noise 1 --seed {seed}"}
  - {name: two-clusters, generator: "grand_line.py clusters --n {n.max} --seed {seed}"}
  - {name: five-clusters, generator: "grand_line.py clusters --n {n.max} --groups 5 --seed {seed}"}
  - {name: hub, generator: "grand_line.py hub --n {n.max} --seed {seed}"}
  - {name: late-toll, generator: "grand_line.py late-toll --n {n.max} --seed {seed}"}
  - name: photo-finish
    generator: "grand_line.py photo-finish --n {n.max} --in-order --seed {seed}"

  # Against narrow integers, a small "infinity" and mishandled ties.
  - {name: all-max, draw: {all: max}}
  - {name: all-min, draw: {n: max, sail: min}}
  - {name: near-max, generator: "grand_line.py uniform --n {n.max} --low 9900 --seed {seed}"}
  - name: past-16-bits
    generator: "grand_line.py uniform --n {n.max} --low 4000 --high 7000 --seed {seed}"
  - name: past-15-bits
    generator: "grand_line.py uniform --n {n.max} --low 2000 --high 4000 --seed {seed}"
  - {name: extremes, generator: "grand_line.py extremes --n {n.max} --seed {seed}"}
  - {name: one-fast-route, generator: "grand_line.py one-route --n {n.max} --seed {seed}"}
  - name: one-route-by-a-hair
    generator: "grand_line.py one-route --n {n.max} --low {sail.max-1} --seed {seed}"
  - name: best-route-is-first
    generator: "grand_line.py one-route --n {n.max} --low 5000 --in-order"

  # Against greed, beam search and lists of near neighbours.
  - name: slowest-crossing-first
    generator: "grand_line.py slowest-crossing --n {n.max} --seed {seed}"
  - name: slowest-crossing-midway
    generator: "grand_line.py slowest-crossing --n {n.max} --leg 8 --seed {seed}"
  - name: slowest-crossing-last
    generator: "grand_line.py slowest-crossing --n {n.max} --leg {n.max-1} --seed {seed}"
  - name: costly-start
    generator: "grand_line.py one-route --n {n.max} --high 3 --tolls early --seed {seed}"
  - name: costly-finish
    generator: "grand_line.py one-route --n {n.max} --high 3 --tolls early --backwards --seed {seed}"
  - name: costly-first-departure
    generator: "grand_line.py one-route --n {n.max} --high 3 --tolls late --seed {seed}"
  - name: costly-last-arrival
    generator: "grand_line.py one-route --n {n.max} --high 3 --tolls late --backwards --seed {seed}"

  # Against annealing, local search and searches that stop when time is up.
  - {name: needle, generator: "grand_line.py needle --n {n.max} --seed {seed}"}
  - name: needle-one-way
    generator: "grand_line.py needle --n {n.max} --one-way --seed {seed}"
    count: 2
  - name: needle-costly-start
    generator: "grand_line.py needle --n {n.max} --one-way --high 6000 --tolls early --seed {seed}"
  - name: needle-costly-finish
    generator: "grand_line.py needle --n {n.max} --one-way --high 6000 --tolls early --backwards --seed {seed}"
  - name: needle-costly-ends
    generator: "grand_line.py needle --n {n.max} --high 3000 --tolls ends --seed {seed}"
  - name: needle-one-way-costly-ends
    generator: "grand_line.py needle --n {n.max} --one-way --high 6000 --tolls ends --seed {seed}"
    count: 2

  - {name: random-12, draw: {n: 12}}
  - {name: clusters-13, generator: "grand_line.py clusters --n 13 --groups 4 --seed {seed}"}
  - {name: random-14-slow, draw: {n: 14, sail: 5000..9999}}
  - {name: needle-15, generator: "grand_line.py needle --n {n.max-1} --one-way --seed {seed}"}
  - {name: plane, generator: "grand_line.py plane --n {n.max} --seed {seed}"}
  - {name: random-max, draw: {n: max}}
