format: 1
title: Week 3
problems:
  sum: {weight: 3, aliases: [q1], starter_code: starter.py}
  double: {weight: 1}
deadline: 2026-03-01 23:59
late_penalty: {percent: 5, percent_per_day: 10, at_most: 50}
attempt: last
nothing_handed_in: zero
students: {Bo Ek: bo@example.org}
overrides:
  - {student: cy@example.org, problem: sum, points: 1.5, reason: Only the sign is wrong}
  - {student: Ada Lind, deadline: 2026-03-04, reason: Extension}
