"""Add row u to column v and take the least sum. A stop at u itself is the direct road."""

import sys
from operator import add


def main():
    numbers = map(int, sys.stdin.buffer.read().split())
    n = next(numbers)
    rows = [[next(numbers) for _ in range(n)] for _ in range(n)]
    columns = [[row[v] for row in rows] for v in range(n)]
    answers = []
    for _ in range(next(numbers)):
        u, v = next(numbers), next(numbers)
        answers.append(min(map(add, rows[u], columns[v])))
    print("\n".join(map(str, answers)))


main()
