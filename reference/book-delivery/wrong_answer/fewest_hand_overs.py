"""Wrong: breadth-first search finds the route with the fewest hand-overs, not the fewest days."""

from collections import defaultdict, deque

weeks = [input().split() for _ in range(int(input()))]
readers = [[meeting for meeting in enumerate(week) if meeting[1] != "-"] for week in weeks]
links = defaultdict(dict)
for meetings in readers:
    for meeting in meetings:
        links[meeting].update(dict.fromkeys(meetings))

for _ in range(int(input())):
    sender, receiver = map(int, input().split())
    arrival = dict.fromkeys(readers[sender], 0)
    queue = deque(arrival)
    while queue:
        here = queue.popleft()
        for there in links[here]:
            if there not in arrival:
                arrival[there] = arrival[here] + (there[0] - here[0]) % 7
                queue.append(there)
    print(min((arrival[m] for m in readers[receiver] if m in arrival), default="impossible"))
