"""Dijkstra's algorithm over meetings (a day and an activity), linked by readers who attend both."""

from collections import defaultdict
from heapq import heappop, heappush


def least_days(links, starts, goals):
    queue = [(0, meeting) for meeting in sorted(starts)]
    arrival = dict.fromkeys(starts, 0)
    while queue:
        days, meeting = heappop(queue)
        if meeting in goals:
            return days
        for following in links[meeting]:
            later = days + (following[0] - meeting[0]) % 7
            if following not in arrival or later < arrival[following]:
                arrival[following] = later
                heappush(queue, (later, following))
    return "impossible"


def main():
    readers = [
        {(day, activity) for day, activity in enumerate(input().split()) if activity != "-"}
        for _ in range(int(input()))
    ]
    links = defaultdict(set)
    for meetings in readers:
        for meeting in meetings:
            links[meeting] |= meetings
    for _ in range(int(input())):
        sender, receiver = map(int, input().split())
        print(least_days(links, readers[sender], readers[receiver]))


main()
