format: 1
title: Double
samples:
  - {input: "21\n", output: "42\n"}
tests:
  - {name: zero, input: "0\n", output: "0\n"}
