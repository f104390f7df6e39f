format: 1
title: Double
statement: Print twice `n`, which is at most {n.max}.
limits: {time: 2, memory: 128}
languages: {python: {time_factor: 2}}
input: |
  n: int 1..1000
compare: {rule: lines}
samples:
  - {input: 2, output: 4, note: Two and two.}
tests:
  - {name: small, input: 7, public: true, hint: Try an odd number.}
  - {name: large-max, draw: {all: max}}
  - {name: large-drawn, draw: random}
  - {name: large-made, generator: "number.py {seed}"}
groups:
  - {name: small, points: 40}
  - {name: large, points: 60, scoring: sum, requires: small}
