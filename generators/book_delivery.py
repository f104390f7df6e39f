"""Inputs for book-delivery.

There are only 7 * 26 meetings, so uniform timetables join nearly everyone at once. Most shapes
here lay the meetings out in a line first, and let each reader attend a few that lie close together.
"""

import argparse
from argparse import Namespace
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple

from portable_random import Random
from tables import print_counted

DAYS = 7
MEETINGS = DAYS * len(ascii_uppercase)

Meeting = tuple[int, str]  # day and activity
Timetable = list[str]
Question = tuple[int, int]


class Town(NamedTuple):
    readers: list[Timetable]
    questions: list[Question]  # those that the shape is about; random ones fill up to Q


def attending(meetings: list[Meeting]) -> Timetable:
    week = ["-"] * DAYS
    for day, activity in meetings:
        week[day] = activity
    return week


def line_of_meetings(rng: Random, step: int, letters: str = ascii_uppercase) -> list[Meeting]:
    """Each meeting falls `step` days after the one before; with 0, on a random other day."""
    unused = [rng.shuffled(letters) for _ in range(DAYS)]
    line: list[Meeting] = []
    day = rng.below(DAYS)
    while unused[day]:
        line.append((day, unused[day].pop()))
        open_days = [other for other in range(DAYS) if other != day and unused[other]]
        if not open_days:
            break
        day = (day + step) % DAYS if step else rng.choice(open_days)
    return line


def relay(line: list[Meeting]) -> list[Timetable]:
    """A reader at each end of the line, and one between every two neighbouring meetings."""
    links = [attending(list(pair)) for pair in pairwise(line)]
    return [attending(line[:1]), *links, attending(line[-1:])]


def end_to_end(count: int, readers: int) -> list[Question]:
    """Between the two ends of the list of readers, both ways, working inwards."""
    pairs = [(i, readers - 1 - i) for i in range(readers // 2)]
    return [question for s, d in pairs for question in ((s, d), (d, s))][:count]


def uniform(rng: Random, args: Namespace) -> Town:
    """Each day is busy with chance --busy, with one of --letters."""
    readers = [
        [rng.choice(args.letters) if rng.percent(args.busy) else "-" for _ in range(DAYS)]
        for _ in range(args.p)
    ]
    return Town(readers, [])


def chain(rng: Random, args: Namespace) -> Town:
    """One route only. With --step 6 and every meeting it takes 181 * 6 days, the most possible."""
    links = relay(line_of_meetings(rng, args.step)[: min(args.meetings, args.p - 1)])
    # Copies of a link add readers but no short cut.
    copies = [rng.below(len(links)) for _ in range(args.p - len(links))]
    places = sorted([*range(len(links)), *copies])
    return Town([links[place] for place in places], end_to_end(args.q * 2 // 3 + 1, args.p))


def band(rng: Random, args: Namespace) -> Town:
    """Long journeys with many rival routes: a reader's meetings lie within --width."""
    line = line_of_meetings(rng, args.step)[: min(args.meetings, args.p - 1)]
    # The relay makes sure that there is a route at all.
    placed = list(enumerate(relay(line)))
    while len(placed) < args.p:
        first = rng.below(len(line) - args.width + 1)
        meetings = rng.sample(line[first : first + args.width], rng.between(2, args.attends))
        placed.append((first + 1, attending(meetings)))
    return Town([week for _, week in sorted(placed)], end_to_end(args.q // 3, args.p))


def sparse(rng: Random, args: Namespace) -> Town:
    """A random tree of meetings and --extra short cuts; everyone else attends one meeting."""
    line = line_of_meetings(rng, 0)[: args.meetings]
    readers = []
    for i, meeting in enumerate(line[1:], 1):
        parents = [other for other in line[max(0, i - args.width) : i] if other[0] != meeting[0]]
        readers.append(attending([rng.choice(parents), meeting]))
    readers += [attending(rng.sample(line, 2)) for _ in range(args.extra)]
    readers += [attending([rng.choice(line)]) for _ in range(args.p - len(readers))]
    return Town(readers[: args.p], [])


def islands(rng: Random, args: Namespace) -> Town:
    """Groups that share letters and days but never a meeting, and readers who stay at home."""
    meetings = rng.shuffled((day, letter) for day in range(DAYS) for letter in ascii_uppercase)
    groups = [meetings[first :: args.groups] for first in range(args.groups)]
    readers = [attending([]), attending([])]
    readers += [attending(rng.sample(groups[i % args.groups], 2)) for i in range(args.p - 2)]
    within_a_group = [(i, i + args.groups) for i in range(2, 2 + args.q // 2)]
    return Town(readers, [(0, 1), (0, 2), (2, 0), *within_a_group])


def crowd(rng: Random, args: Namespace) -> Town:
    """A crowd, busy with --letters, and from it a slow chain through up to --meetings others.

    Every question starts from another member of the crowd and ends at the far end of the chain,
    so that neither stopping early nor remembering answers spares a search over pairs of readers.
    With --cut the chain is out of reach.
    """
    spare = "".join(letter for letter in ascii_uppercase if letter not in args.letters)
    line = line_of_meetings(rng, DAYS - 1, spare)[: args.meetings]
    gate = ((line[0][0] + 1) % DAYS, args.letters[0])
    tail = relay(line) if args.cut else relay([gate, *line])[1:]
    tail += [tail[-1]] * (args.q - 1)
    size = args.p - len(tail)
    readers = uniform(rng, Namespace(p=size, letters=args.letters, busy=args.busy)).readers
    # The busiest readers have the most days to start on.
    readers.sort(key=lambda week: week.count("-"))
    return Town(readers + tail, [(i, args.p - 1 - i) for i in range(args.q)])


def gatekeepers(rng: Random, args: Namespace) -> Town:
    """One huge meeting, whose first and last members alone lead anywhere else."""
    line = line_of_meetings(rng, 0)
    hall = line[0]
    left, right = rng.sample([meeting for meeting in line if meeting[0] != hall[0]], 2)
    weeks = [[hall, left], [left], *[[hall]] * (args.p - 4), [right], [hall, right]]
    left_out, right_out = 1, args.p - 2
    questions = [(left_out, right_out), (right_out, left_out), (0, args.p - 1)]
    questions += [(2, left_out), (2, right_out), (args.p - 1, left_out), (right_out, 0)]
    return Town([attending(week) for week in weeks], questions)


def go_between(rng: Random, args: Namespace) -> Town:
    """A reader who is busy all week, and for each day two friends who come on that day alone.

    Each of the seven days is the only one to start on, and the only one to wait six days for.
    Everyone else joins the go-between from Monday to Saturday, so that a list of who meets whom
    and when has thousands of entries for one reader before it comes to Sunday's friends.
    """
    week = [(day, rng.choice(args.letters)) for day in range(DAYS)]
    crowd_size = args.p - 1 - 2 * DAYS
    readers = [attending(week), *[attending(week[:-1])] * crowd_size]
    friends = range(len(readers), args.p, 2)
    readers += [attending([meeting]) for meeting in week for _ in range(2)]
    questions = [(friends[day], friends[day - 1] + 1) for day in range(DAYS)]
    questions += [(0, friend) for friend in friends]
    questions += [(friend, friend + 1) for friend in reversed(friends)]
    return Town(readers, questions)


def partners(rng: Random, args: Namespace) -> Town:
    """A chain of readers in which neighbours meet on two or three days, and any may be the best."""
    unused = [rng.shuffled(ascii_uppercase) for _ in range(DAYS)]
    readers = [attending([])]
    while len(readers) < args.p:
        free = [day for day in range(DAYS) if readers[-1][day] == "-" and unused[day]]
        meetings = [(day, unused[day].pop()) for day in rng.sample(free, rng.between(2, 3))]
        for day, activity in meetings:
            readers[-1][day] = activity
        readers.append(attending(meetings))
    return Town(readers, end_to_end(args.q // 3, args.p))


def forks(rng: Random, args: Namespace) -> Town:
    """Separate small clubs with two ways to a go-between, of which the slower connects better.

    The sender meets the go-between directly, but six days before the receiver does. Starting on
    another day, a helper reaches the go-between later, yet just in time.
    """
    unused = [rng.shuffled(ascii_uppercase) for _ in range(DAYS)]
    readers: list[Timetable] = []
    questions = []
    for club in range(min(args.q, args.p // 4)):
        days = [club + 1, club - rng.between(2, 4), club - 1, club]
        direct, start, helped, last = ((day % DAYS, unused[day % DAYS].pop()) for day in days)
        questions.append((len(readers), len(readers) + 3))
        weeks = [[direct, start], [start, helped], [direct, helped, last], [last]]
        readers += map(attending, weeks)
    return Town(readers + [attending([])] * (args.p - len(readers)), questions)


def detours(rng: Random, args: Namespace) -> Town:
    """Stage after stage, two ways on: a few long waits, or more hand-overs in fewer days.

    A search that is done with a reader once it has seen them takes the slow way.
    """
    unused = [rng.shuffled(ascii_uppercase) for _ in range(DAYS)]

    def after(meeting: Meeting, days: int) -> Meeting:
        day = (meeting[0] + days) % DAYS
        return day, unused[day].pop()

    here = after((rng.below(DAYS), ""), 0)
    readers = [attending([here])]
    while all(len(letters) >= 4 for letters in unused) and len(readers) + 15 <= args.p:
        # Both ways end on the same weekday, a week apart.
        long_waits, short_waits = rng.choice([(2, 5), (2, 5), (3, 11)])
        slow, quick = [here], [here]
        for _ in range(long_waits - 1):
            slow.append(after(slow[-1], DAYS - 1))
        for _ in range(short_waits):
            quick.append(after(quick[-1], 1))
        here = quick[-1]
        for way in rng.shuffled([[*slow, here], quick]):
            readers += relay(way)[1:-1]
    readers += [attending([here])] * (args.p - len(readers))
    return Town(readers, end_to_end(args.q // 3, args.p))


SHAPES = {
    shape.__name__.replace("_", "-"): shape
    for shape in (
        uniform,
        chain,
        band,
        sparse,
        islands,
        crowd,
        gatekeepers,
        go_between,
        partners,
        forks,
        detours,
    )
}


def renumbered(rng: Random, town: Town) -> Town:
    order = rng.shuffled(range(len(town.readers)))
    number = {old: new for new, old in enumerate(order)}
    return Town(
        [town.readers[old] for old in order], [(number[s], number[d]) for s, d in town.questions]
    )


def filled_up(rng: Random, town: Town, count: int) -> list[Question]:
    """Some questions share an end with the one before, or reverse it, to catch careless caches."""
    questions = town.questions[:count]
    size = len(town.readers)
    while len(questions) < count:
        s, d = rng.below(size), rng.below(size)
        if questions and rng.percent(25):
            last_s, last_d = questions[-1]
            s, d = rng.choice([(last_s, d), (s, last_d), (last_d, last_s)])
        if s != d:
            questions.append((s, d))
    return questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--p", type=int, default=1000, help="readers")
    parser.add_argument("--q", type=int, default=20, help="questions")
    parser.add_argument("--letters", default=ascii_uppercase, help="activities to draw from")
    parser.add_argument("--busy", type=int, default=100, help="percent of days with an activity")
    parser.add_argument("--meetings", type=int, default=MEETINGS, help="most meetings in the line")
    parser.add_argument("--step", type=int, default=0, help="days between meetings (0: random)")
    parser.add_argument("--width", type=int, default=4, help="how far along the line a link goes")
    parser.add_argument("--attends", type=int, default=2, help="band: most meetings of a reader")
    parser.add_argument("--extra", type=int, default=0, help="sparse: short cuts")
    parser.add_argument("--groups", type=int, default=2, help="islands: how many")
    parser.add_argument("--cut", action="store_true", help="crowd: nobody leads to the chain")
    parser.add_argument("--in-order", action="store_true", help="do not renumber the readers")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = Random(args.seed)
    town = SHAPES[args.shape](rng, args)
    if not args.in_order:
        town = renumbered(rng, town)
    print_counted(town.readers)
    print_counted(filled_up(rng, town, args.q))


if __name__ == "__main__":
    main()
