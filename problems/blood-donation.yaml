format: 1
title: Blood Donation
limits: {time: 1, memory: 256}
compare: tokens

statement: |
  A blood bank serves `N` cities, numbered from 0. Its chart gives the minutes that a courier needs
  from every city to every other. The way back may take longer or shorter than the way there, and a
  time of 0 is a real road that takes no time.

  A parcel can travel directly, or change couriers in one other city. It would spoil if it were
  unpacked a second time, so **at most one** stop-over is allowed. For each request, find the least
  time in which blood can get from city `u` to city `v`.

  ## Input

  - A line with `N` ({N.min} ≤ `N` ≤ {N.max}).
  - `N` lines of `N` integers from {chart.min} to {chart.max}. Counting from 0, line `i` holds the
    times from city `i` to each city in turn. The time from a city to itself is 0.
  - A line with the number of requests, `Q` ({Q.min} ≤ `Q` ≤ {Q.max}).
  - `Q` lines with two cities, `u` and `v` (0 ≤ `u`, `v` < `N`). They may be the same city.

  ## Output

  For each request, a line with the least time from `u` to `v`.

input: |
  N: int 1..100
  chart: matrix N by N of int 0..1000 diagonal 0
  Q: int 1..10000
  repeat Q:
    u: int 0..N-1, v: int 0..N-1

samples:
  - input: |
      2
      0 500
      500 0
      2
      0 1
      1 0
    output: |
      500
      500
    note: There is no third city to stop in, so both parcels travel directly.
  - input: |
      4
      0 10 50 90
      70 0 10 60
      0 80 0 10
      30 95 40 0
      4
      0 3
      3 0
      1 0
      2 2
    output: |
      60
      30
      10
      0
    note: |
      From 0 to 3, a stop in city 2 takes 50 + 10 minutes. Going through both 1 and 2 would take
      only 30, but that is two stop-overs. From 3 to 0 the direct road is best. From 1 to 0, a stop
      in city 2 takes 10 + 0 minutes. The last parcel is already where it is needed.

solution: accepted/try_each_stop.cpp

tests:
  - {name: one-city, input: "1\n0\n1\n0 0\n"}
  - {name: random-small, generator: "blood_donation.py uniform --n 6 --seed {seed}", count: 2}
  - {name: random-max, generator: "blood_donation.py uniform --seed {seed}"}
