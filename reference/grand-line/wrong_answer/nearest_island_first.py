"""Wrong: always sails to the nearest island not yet visited."""

n = int(input())
sail = [list(map(int, input().split())) for _ in range(n)]
left = list(range(1, n - 1))
here = total = 0
while left:
    nearest = min(left, key=sail[here].__getitem__)
    left.remove(nearest)
    total += sail[here][nearest]
    here = nearest
print(total + sail[here][n - 1])
