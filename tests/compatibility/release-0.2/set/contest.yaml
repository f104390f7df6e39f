format: 1
title: Spring Cup
problems: [sum, pair, double]
authors: [The problem committee]
license: cc by-sa
start: 2026-03-06 10:00+01:00
duration: 5:00
