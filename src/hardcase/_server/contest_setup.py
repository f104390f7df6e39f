"""Keeping contests in step with the problem set and with its contest.yaml.

What that file states, it decides, and the site shows those settings as read-only. When the file
comes to describe another contest, such as next week's, that is a new one: the former stays as it
was, and its settings pass to the site.
"""

from __future__ import annotations

import time
from collections.abc import Collection
from datetime import datetime

from hardcase._problem.contest import Contest
from hardcase._server.db import Database
from hardcase._server.db.contests import set_problems
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import SiteContest
from hardcase._server.problem_set import LiveProblemSet

_FIRST_TITLE = "Practice"
_INHERITED = ("zone", "for_everyone", "audience", "penalty_minutes", "freeze_minutes")


def follow_problem_set(db: Database, problem_set: LiveProblemSet, file: Contest) -> None:
    with db.transaction():
        _follow_file(db, file)
        for contest in (contests := db.contests.all()):
            names = _problems_now(contest, contests, list(problem_set.paths))
            kind = contest.kind
            if not contest.is_configured and not (contest.problems and _has_ended(contest)):
                problems = filter(None, (problem_set.get(name).problem for name in names))
                scorings = filter(None, (each.judging.scoring for each in problems))
                kind = "points" if any(each.gives_points for each in scorings) else "icpc"
            if (names, kind) != (contest.problem_names, contest.kind):
                with db.contests.editing(contest.id) as edited:
                    _list_problems(edited, names)
                    edited.kind = kind


def reserve_problems(db: Database, contest_id: int, names: Collection[str]) -> list[str]:
    """Take these from the contests for which nobody chose them, where they would open early.

    One that has been tried there stays, for its results. Returns the titles of those contests.
    """
    titles = []
    for other in db.contests.all():
        if other.takes_every_problem and other.id != contest_id and not _has_ended(other):
            given_up = set(names) - _tried(db, other)
            if not given_up.isdisjoint(other.problem_names):
                with db.contests.editing(other.id) as edited:
                    _list_problems(edited, [n for n in other.problem_names if n not in given_up])
                    edited.version += 1
                titles.append(other.title)
    return titles


def opened_early(
    contest: SiteContest, contests: list[SiteContest]
) -> list[tuple[SiteContest, str]]:
    """Each problem that another contest shows before this one starts, with that contest."""
    start = contest.rules.start
    return [
        (other, name)
        for other in contests
        if start > time.time() and other.rules.start < start
        for name in other.problem_names
        if name in contest.problem_names
    ]


def _problems_now(contest: SiteContest, contests: list[SiteContest], every: list[str]) -> list[str]:
    """A new problem may be meant for another contest, so only a lone one shows it at once."""
    names = contest.problem_names
    if not contest.takes_every_problem or (names and _has_ended(contest)):
        return names
    if len(contests) == 1:
        return every
    if contest.from_file is None or (
        contest.rules.start < time.time() and (names or not contest.starts)
    ):
        return names
    taken = {name for other in contests if other.id != contest.id for name in other.problem_names}
    return [name for name in every if name in names or name not in taken] or every


def _follow_file(db: Database, file: Contest) -> None:
    start = datetime.fromisoformat(file.start).timestamp() if file.start else None
    end = start + 60 * file.duration_minutes if start and file.duration_minutes else None
    problems = list(file.problems) if file.lists_problems else None
    stated = {"title": file.credits.source, "problems": problems, "starts": start, "ends": end}
    contests = db.contests.all()
    contest = next((each for each in contests if each.from_file is not None), None)
    if contest is None and contests and not any(stated.values()):
        return
    # Format 1 let saved times override the file's. They do so until the file gives new ones.
    overridden, times = contest.overridden_times if contest else None, f"{start} {end}"
    if overridden == times or (overridden == "" and not (start and start > time.time())):
        overridden, stated["starts"], stated["ends"], start = times, None, None, None
    else:
        overridden = None
    if contest is None or _is_another(db, contest, start, problems):
        contest = _successor(db, contest, file, start)
    else:
        contest = _former(db, contest, start, problems) or contest
    before = _settings(contest)
    with db.contests.editing(contest.id) as edited:
        dropped = (edited.from_file or "").split()
        for name in ("title", "starts", "ends"):
            if stated[name] or (name in dropped and name != "title"):
                setattr(edited, name, stated[name])
        if edited.ends and edited.starts and edited.ends <= edited.starts:
            edited.ends = None  # it was the end of the contest before it was put off
        edited.freeze_minutes *= edited.ends is not None
        if problems is not None:
            edited.takes_every_problem = False
            _list_problems(edited, problems)
        elif "problems" in dropped:
            edited.takes_every_problem = True
        edited.from_file = " ".join(name for name, value in stated.items() if value)
        edited.overridden_times = overridden
        edited.version += _settings(edited) != before


def _is_another(
    db: Database, contest: SiteContest, start: float | None, problems: list[str] | None
) -> bool:
    """Whether the file has moved on from a contest that has results.

    Replacing some of its problems is a correction, and so is putting off one that has not ended.
    """
    scores, rules = db.submissions.scores(contest.id), contest.rules
    counted = [
        each
        for team in db.teams.lineups(contest.id)
        for member in team.members
        for each in scores.get(member.id, ())
        if rules.clock(team.started, team.extra_minutes).counts(each.submitted)
    ]
    names = contest.problem_names or [each.problem for each in counted]
    if not counted or (problems is not None and set(problems).isdisjoint(names)):
        return bool(counted)
    is_under_way = contest.ends and not _has_ended(contest) and contest.overridden_times is None
    is_put_off = is_under_way and set(problems or names) == set(names)
    return not is_put_off and all(each.submitted < (start or 0) for each in counted)


def _successor(
    db: Database, former: SiteContest | None, file: Contest, start: float | None
) -> SiteContest:
    if former:
        with db.contests.editing(former.id) as edited:
            edited.from_file, edited.version = None, edited.version + 1
            _list_problems(edited, edited.problem_names or sorted(_tried(db, former)))
    number = db.contests.add(file.credits.source or (file.id if start else _FIRST_TITLE))
    reserve_problems(db, number, file.problems)
    with db.contests.editing(number) as contest:
        contest.starts, contest.takes_every_problem = start, True
        for name in _INHERITED if former else ():
            setattr(contest, name, getattr(former, name))
    return contest


def _former(
    db: Database, present: SiteContest, start: float | None, problems: list[str] | None
) -> SiteContest | None:
    """The contest that the file describes again, after a slip made it seem a new one."""
    if present.is_configured or db.submissions.count(Selection(contest_ids=[present.id])):
        return None
    for each in db.contests.all():
        is_same = start and each.starts == start and problems in (None, each.problem_names)
        if is_same and each.id < present.id and each.title == present.title:
            db.contests.remove(present.id)
            return each
    return None


def _list_problems(contest: SiteContest, names: Collection[str]) -> None:
    weights = {each.problem: each.weight for each in contest.problems}
    set_problems(contest, {name: weights.get(name) for name in names})


def _settings(contest: SiteContest) -> object:
    return contest.title, contest.starts, contest.ends, contest.problem_names, contest.from_file


def _tried(db: Database, contest: SiteContest) -> set[str]:
    return {each.problem for own in db.submissions.scores(contest.id).values() for each in own}


def _has_ended(contest: SiteContest) -> bool:
    return contest.rules.clock().phase(time.time()) == "over"
