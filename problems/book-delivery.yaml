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
  timetable: matrix P by 7 of char [A-Z-]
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
  - {name: band-small, generator: "book_delivery.py band --p 20 --meetings 14 --seed {seed}", count: 2}
  - {name: band, generator: "book_delivery.py band --seed {seed}"}
  - {name: longest-chain, generator: "book_delivery.py chain --step 6 --seed {seed}"}
