n = int(input())
ways = [
    (ones, threes, (n - ones - 3 * threes) // 4)
    for ones in range(3)
    for threes in range(4)
    if n >= ones + 3 * threes and (n - ones - 3 * threes) % 4 == 0
]
print(*min(ways, key=sum))
