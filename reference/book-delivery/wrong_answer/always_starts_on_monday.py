"""Wrong: starts at the sender's first meeting of the week, though a later one may be better."""

weeks = [input().split() for _ in range(int(input()))]
# Sets of readers are bit masks. meetings[day]: who attends each activity.
meetings = [{} for _ in range(7)]
for reader, week in enumerate(weeks):
    for day, activity in enumerate(week):
        if activity != "-":
            meetings[day][activity] = meetings[day].get(activity, 0) | 1 << reader


def least_days(sender, receiver):
    holders = 1 << sender
    first = None
    today = last_hand_over = 0
    while today - last_hand_over <= 7:
        for members in meetings[today % 7].values():
            if members & holders and members & ~holders:
                holders |= members
                last_hand_over = today
                first = today if first is None else first
        if holders >> receiver & 1:
            return today - first
        today += 1
    return "impossible"


for _ in range(int(input())):
    print(least_days(*map(int, input().split())))
