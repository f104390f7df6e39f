format: 1
title: Sum
limits: {time: 2, memory: 256}
samples:
  - {input: "1 2\n", output: "3\n"}
tests:
  - {name: negative, input: "-70707 -11111\n", output: "-81818\n"}
  - {name: large, input: "90909000 1\n", output: "90909001\n"}
