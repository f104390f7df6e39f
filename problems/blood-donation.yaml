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
  # Small charts. Unless --q says otherwise, the generator asks about every pair of cities.
  - {name: one-city, draw: {all: min}}
  - {name: two-cities-free-road, input: "2\n0 0\n1000 0\n4\n1 0\n0 1\n1 1\n0 0\n"}
  - name: three-cities-one-request
    input: "3\n0 1000 499\n1000 0 1000\n1000 500 0\n1\n0 1\n"
  - {name: three-cities, generator: "blood_donation.py uniform --n 3 --seed {seed}"}
  - {name: ring-4, generator: "blood_donation.py ring --n 4 --low 1 --seed {seed}"}
  - {name: ring-5-free, generator: "blood_donation.py ring --n 5 --seed {seed}"}
  - {name: random-7, generator: "blood_donation.py uniform --n 7 --q 200 --seed {seed}"}
  - {name: ties-10, generator: "blood_donation.py uniform --n 10 --high 9 --seed {seed}"}
  - {name: extremes-16, generator: "blood_donation.py extremes --n 16 --fast 12 --seed {seed}"}
  - {name: near-tie-17, generator: "blood_donation.py near-tie --n 17 --seed {seed}"}
  - {name: last-city-hub-33, generator: "blood_donation.py hub --n 33 --hub 32 --seed {seed}"}
  - {name: random-50, generator: "blood_donation.py uniform --n 50 --q 600 --seed {seed}"}
  - name: last-city-hub-65
    generator: "blood_donation.py hub --n 65 --hub 64 --q 300 --seed {seed}"
  - {name: ends-are-free-roads, generator: "blood_donation.py free-legs --n 40 --seed {seed}"}

  # One size at its bound while the other is small.
  - {name: one-city-many-requests, draw: {N: min, Q: max}}
  - name: few-cities-many-requests
    generator: "blood_donation.py uniform --n 9 --q {Q.max} --seed {seed}"
  - name: many-cities-one-request
    generator: "blood_donation.py hub --n {N.max} --hub {N.max-1} --q 1 --seed {seed}"
  - {name: few-requests, generator: "blood_donation.py seesaw --n {N.max} --q 40 --seed {seed}"}
  - name: last-city-hub-99
    generator: "blood_donation.py hub --n {N.max-1} --hub {N.max-2} --q {Q.max-1} --seed {seed}"

  # The full size.
  - {name: random-max, generator: "blood_donation.py uniform --n {N.max} --seed {seed}", count: 2}
  - name: random-in-order
    generator: "blood_donation.py uniform --n {N.max} --low 1 --in-order --seed {seed}"
  - {name: random-repeats, draw: {sizes: max}}
  - {name: all-max, draw: {all: max}}
  - name: all-slowest
    generator: "blood_donation.py uniform --n {N.max} --low {chart.max} --seed {seed}"
  - name: longest-output
    generator: "blood_donation.py uniform --n {N.max} --low {chart.max} --apart --q {Q.max} --seed {seed}"
  - {name: all-free, generator: "blood_donation.py uniform --n {N.max} --high 0 --seed {seed}"}
  - {name: slow-roads, generator: "blood_donation.py uniform --n {N.max} --low 480 --seed {seed}"}
  - {name: quick-roads, generator: "blood_donation.py uniform --n {N.max} --high 20 --seed {seed}"}
  - {name: extremes, generator: "blood_donation.py extremes --n {N.max} --seed {seed}"}
  - {name: nearly-symmetric, generator: "blood_donation.py symmetric --n {N.max} --seed {seed}"}
  - {name: first-city-hub, generator: "blood_donation.py hub --n {N.max} --hub 0 --seed {seed}"}
  - name: last-city-hub
    generator: "blood_donation.py hub --n {N.max} --hub {N.max-1} --seed {seed}"
  - {name: ring, generator: "blood_donation.py ring --n {N.max} --low 1 --seed {seed}"}
  - {name: ring-free, generator: "blood_donation.py ring --n {N.max} --seed {seed}"}
  - {name: convex, generator: "blood_donation.py convex --n {N.max} --seed {seed}"}
  - {name: seesaw, generator: "blood_donation.py seesaw --n {N.max} --seed {seed}"}
  - {name: near-tie, generator: "blood_donation.py near-tie --n {N.max} --seed {seed}"}
  - {name: worst-first-leg, generator: "blood_donation.py long-leg --n {N.max} --seed {seed}"}
  - name: worst-second-leg
    generator: "blood_donation.py long-leg --n {N.max} --backwards --seed {seed}"
  - name: one-far-goal
    generator: "blood_donation.py far-goal --n {N.max} --goal {N.max-1} --q {Q.max} --seed {seed}"
  - {name: one-short-cut, generator: "blood_donation.py short-cut --n {N.max} --seed {seed}"}
