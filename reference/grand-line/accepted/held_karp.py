"""Dynamic programming over subsets of the islands between the first and the last."""

from operator import add

UNREACHED = 10**9


def main():
    n = int(input())
    sail = [list(map(int, input().split())) for _ in range(n)]
    middle = range(1, n - 1)
    # into[j]: the times to island j from each island in the middle.
    into = [[sail[i][j] for i in middle] for j in range(n)]
    bits = [(island, 1 << (island - 1)) for island in middle]
    # best[seen]: for each island in the middle, the least time to visit `seen` and end there.
    best = [[]]
    for seen in range(1, 1 << (n - 2)):
        row = []
        for last, bit in bits:
            if not seen & bit:
                row.append(UNREACHED)
            elif seen == bit:
                row.append(sail[0][last])
            else:
                row.append(min(map(add, best[seen ^ bit], into[last])))
        best.append(row)
    print(min(map(add, best[-1], into[-1])))


main()
