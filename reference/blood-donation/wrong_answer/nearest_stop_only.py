"""Wrong: tries only the city nearest to u as the stop-over."""

n = int(input())
chart = [list(map(int, input().split())) for _ in range(n)]
nearest = [
    min((k for k in range(n) if k != u), key=chart[u].__getitem__, default=u) for u in range(n)
]
for _ in range(int(input())):
    u, v = map(int, input().split())
    stop = nearest[u]
    print(min(chart[u][v], chart[u][stop] + chart[stop][v]))
