format: 1
title: The Broken Floor
limits: {time: 1, memory: 256}

statement: |
  An egg breaks when it is dropped from floor `f` or higher ({f.min} ≤ `f` ≤ {f.max}). Find `f` with
  at most 10 drops.

  ## Interaction

  Print `drop x` and flush; the judge replies `breaks` or `holds`. End with `floor f`.

# The interactor reads this; the solution never sees it.
input: |
  f: int 1..1000

interactor: interactor.py

tests: tests
