format: 1
title: Book Hand Delivery
limits: {time: 1, memory: 256}
compare: tokens

statement: |
  The `P` members of a reading club, numbered from 0, never post a book: they pass it from hand to
  hand. Each reader keeps the same timetable every week, with at most one activity on each of its
  seven days. Two readers meet when they have the same activity on the same day, and one can then
  hand the book to the other. Readers who are both free on a day do not meet. Whoever has the book
  may keep it for as many days as they like, into later weeks too.

  Reader `S` has a book for reader `D`, and may part with it on whichever day is best. Find the
  least number of days from the **first hand-over** until the book reaches `D`.

  ## Input

  - A line with `P` ({P.min} ≤ `P` ≤ {P.max}).
  - `P` lines, one for each reader, of seven symbols with single spaces between them: the reader's
    activities from Monday to Sunday. An activity is a letter from `A` to `Z`; `-` is a free day.
  - A line with the number of questions, `Q` ({Q.min} ≤ `Q` ≤ {Q.max}).
  - `Q` lines with two different readers, `S` and `D` (0 ≤ `S`, `D` < `P`).

  ## Output

  For each question, a line with the least number of days, which is 0 if `S` and `D` meet, or with
  `impossible` if the book can never reach `D`.

input: |
  P: int 2..1000
  timetable: matrix P by 7 of char [-A-Z]
  Q: int 1..20
  repeat Q:
    S: int 0..P-1, D: int 0..P-1
    where S != D

samples:
  - input: |
      10
      S - - - - - -
      S S - - - - -
      - S - S - - -
      B - S S - - -
      B - - - S - -
      B - - B S - -
      - B - B - - -
      - B - - B - -
      - - - - B S -
      - - - - - S -
      2
      0 9
      2 8
    output: |
      19
      15
    note: |
      Reader 0 hands the first book to reader 1 on a Monday, day 0. It goes on to reader 2 on day 1,
      to 3 on day 3, to 5 on day 7, to 6 on day 10, to 7 on day 15, to 8 on day 18 and to 9 on day
      19. The second book takes the same route from reader 2 on day 3 to reader 8 on day 18.
  - input: |
      4
      X - X R - A -
      X K - R - Z -
      X K - - - Z -
      - - Y X - - -
      2
      0 2
      1 3
    output: |
      0
      impossible
    note: |
      Readers 0 and 2 meet on Mondays. Reader 3 also does `X`, but on a day when nobody else does,
      and so meets no one.

solution: accepted/meeting_graph.cpp

tests:
  # Small clubs, with one rule at stake in each.
  - {name: two-readers-always-free, draw: {all: min}}
  - name: two-readers-meet-on-sunday
    input: |
      2
      - - - - - - Z
      A B C D E F Z
      1
      1 0
  - name: same-activity-other-day
    input: |
      2
      A B A B A B A
      B A B A B A B
      2
      0 1
      1 0
  - name: over-the-weekend
    input: |
      3
      - - - - - - A
      A - - - - - A
      A - - - - - -
      2
      0 2
      2 0
  - name: later-start-is-better
    input: |
      4
      A - - - - B -
      A - - - - - C
      - - - - - B C
      - - - - - - C
      3
      0 3
      3 0
      1 2
  - name: short-slow-chain
    generator: "book_delivery.py chain --q {Q.max} --p 5 --step 6 --seed {seed}"
  - name: band-12
    generator: "book_delivery.py band --q {Q.max} --p 12 --meetings 8 --width 3 --seed {seed}"
  - name: band-30
    generator: "book_delivery.py band --q {Q.max} --p 30 --meetings 18 --seed {seed}"
  - {name: partners-8, generator: "book_delivery.py partners --q {Q.max} --p 8 --seed {seed}"}
  - name: random-25
    generator: "book_delivery.py uniform --q {Q.max} --p 25 --letters ABYZ --busy 22 --seed {seed}"
  - name: random-60
    generator: "book_delivery.py uniform --q {Q.max} --p 60 --busy 35 --seed {seed}"
    count: 2
  - name: partners
    generator: "book_delivery.py partners --q {Q.max} --p 60 --seed {seed}"
    count: 2

  # One route, as long as it gets: against a small "infinity" and giving up too soon.
  - name: largest-answer
    generator: "book_delivery.py chain --p {P.max} --q {Q.max} --step 6 --seed {seed}"
  - name: largest-answer-fewest-readers
    generator: "book_delivery.py chain --q {Q.max} --p 183 --step 6 --seed {seed}"
  - name: largest-answer-in-order
    generator: "book_delivery.py chain --p {P.max} --q {Q.max} --step 6 --in-order --seed {seed}"
  - name: chain-day-by-day
    generator: "book_delivery.py chain --p {P.max} --q {Q.max} --step 1 --seed {seed}"
  - name: chain-any-days
    generator: "book_delivery.py chain --q {Q.max} --p {P.max-1} --seed {seed}"
  - name: chain-one-question
    generator: "book_delivery.py chain --p 257 --step 5 --q 1 --seed {seed}"

  # Rival routes: against greed, wrong visiting orders and search without memory.
  - name: band-narrow
    generator: "book_delivery.py band --q {Q.max} --p 300 --width 4 --seed {seed}"
  - name: band
    generator: "book_delivery.py band --p {P.max} --q {Q.max} --width 5 --seed {seed}"
    count: 2
  - name: band-wide
    generator: "book_delivery.py band --p {P.max} --q {Q.max} --width 12 --attends 3 --seed {seed}"
  - name: band-slow
    generator: "book_delivery.py band --p {P.max} --q {Q.max} --step 6 --width 4 --in-order --seed {seed}"
  - name: band-busy
    generator: "book_delivery.py band --p {P.max} --q {Q.max} --width 9 --attends 7 --seed {seed}"
  - name: tree
    generator: "book_delivery.py sparse --p {P.max} --q {Q.max} --width 6 --seed {seed}"
  - name: sparse
    generator: "book_delivery.py sparse --p {P.max} --q {Q.max} --width 182 --extra 40 --seed {seed}"
  - name: sparse-long
    generator: "book_delivery.py sparse --p {P.max} --q {Q.max} --width 3 --extra 8 --seed {seed}"
  - name: late-arrival-wins
    generator: "book_delivery.py forks --p {P.max} --q {Q.max} --seed {seed}"
  - {name: detours-40, generator: "book_delivery.py detours --q {Q.max} --p 40 --seed {seed}"}
  - {name: detours, generator: "book_delivery.py detours --q {Q.max} --p 210 --seed {seed}"}

  # Readers out of reach, and readers on whom everything depends.
  - {name: two-islands, generator: "book_delivery.py islands --p {P.max} --q {Q.max} --seed {seed}"}
  - name: many-islands
    generator: "book_delivery.py islands --p {P.max} --q {Q.max} --groups 15 --seed {seed}"
  - name: gatekeepers
    generator: "book_delivery.py gatekeepers --p {P.max} --q {Q.max} --in-order --seed {seed}"
  - {name: go-between-15, generator: "book_delivery.py go-between --q {Q.max} --p 15 --seed {seed}"}
  - name: nobody-busy
    generator: "book_delivery.py uniform --p {P.max} --q {Q.max} --busy 0 --seed {seed}"

  # Huge meetings: against searches over pairs of readers, and lists too short for them.
  - name: one-meeting-for-all
    generator: "book_delivery.py chain --p {P.max} --q {Q.max} --meetings 1 --in-order --seed {seed}"
  - name: go-between
    generator: "book_delivery.py go-between --p {P.max} --q {Q.max} --in-order --seed {seed}"
  - name: crowd-then-chain
    generator: "book_delivery.py crowd --p {P.max} --q {Q.max} --letters A --seed {seed}"
  - name: crowd-then-short-chain
    generator: "book_delivery.py crowd --p {P.max} --q {Q.max} --letters Z --meetings 3 --in-order --seed {seed}"
  - name: crowd-cut-off
    generator: "book_delivery.py crowd --p {P.max} --q {Q.max} --letters A --meetings 2 --cut --seed {seed}"
  - name: mixed-crowd-then-chain
    generator: "book_delivery.py crowd --p {P.max} --q {Q.max} --letters AB --busy 80 --seed {seed}"
  - name: mixed-crowd-cut-off
    generator: "book_delivery.py crowd --p {P.max} --q {Q.max} --letters AB --meetings 2 --cut --seed {seed}"
  - {name: all-max, draw: {all: max}}

  - {name: random-max, draw: {sizes: max}}
  - name: random-max-idle
    generator: "book_delivery.py uniform --p {P.max} --q {Q.max} --busy 13 --seed {seed}"
  - name: random-max-half-idle
    generator: "book_delivery.py uniform --p {P.max} --q {Q.max} --busy 25 --seed {seed}"
