"""An assignment's marks, by the same rules as `judge batch` gives them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from hardcase._contest.attempts import MarkedAttempt
from hardcase._contest.course_file import Course, CourseProblem, LatePenalty, Override
from hardcase._contest.marks import Marks, StudentMarks, class_marks
from hardcase._contest.roster_file import Roster, RosterEntry
from hardcase._contest.scoreboard import full_points
from hardcase._contest.students import StudentIndex, Submitter, roster_index
from hardcase._judging.results import Verdict
from hardcase._server.db.tables import SiteContest
from hardcase._server.db.teams import Lineup, Member
from hardcase._server.db.users import folded
from hardcase._server.service import Service
from hardcase._server.times import zone_named


class AssignmentMarks(Struct, frozen=True):
    marks: Marks
    course: Course

    def of_members(self) -> dict[int, StudentMarks]:
        """By user id, for those who have handed something in."""
        students = (each for each in self.marks.students if each.attempts)
        return {int(each.attempts[0].origin): each for each in students}


def assignment_marks(
    service: Service, contest: SiteContest, teams: Sequence[Lineup], roster: Roster | None = None
) -> AssignmentMarks:
    """Each member of a team gets the team's mark. One that rests on no verdict is left open."""
    rules, names = contest.rules, contest.problem_names
    served = [service.problem_set.get(name) for name in names]
    due = int(contest.ends or 0)
    deadline = datetime.fromtimestamp(due, zone_named(contest.zone)).replace(tzinfo=None)

    def local(moment: float) -> datetime:
        """By the time that has passed, which a change of the clocks does not alter."""
        return deadline + timedelta(seconds=int(moment) - due)

    only = [each.id for each in teams[0].members] if len(teams) == 1 else None
    scores = service.db.submissions.scores(contest.id, only)
    at_work = (team for team in teams if any(each.id in scores for each in team.members))
    submitters = _submitters([member for team in at_work for member in team.members], roster)
    attempts: list[MarkedAttempt] = []
    extensions = []
    for team in teams:
        clock = rules.clock(team.started, team.extra_minutes)
        own = [each for member in team.members for each in scores.get(member.id, ())]
        own = [each for each in own if each.problem in names and clock.counts(each.submitted)]
        for member in team.members if own else ():
            who = submitters[member.id]
            attempts += (
                MarkedAttempt(
                    submitter=who,
                    position=position,
                    id=f"{member.id}/{position}",
                    problem=each.problem,
                    origin=str(member.id),
                    score=None if each.verdict in (None, Verdict.JE) else each.points,
                    handed_in_at=local(each.submitted),
                )
                for position, each in enumerate(sorted(own, key=lambda each: each.submitted))
            )
            if clock.end and clock.end != contest.ends:
                reason = "extra time" if team.extra_minutes else "the end of their own clock"
                extensions.append(
                    Override(
                        place=who.name, student=who.key, reason=reason, deadline=local(clock.end)
                    )
                )
    course = Course(
        problems={each.problem: CourseProblem(weight=each.weight) for each in contest.problems},
        deadline=deadline if due else None,
        late_penalty=LatePenalty(
            percent=contest.late_percent,
            percent_per_day=contest.late_percent_per_day,
            at_most=contest.late_at_most,
        ),
        attempt=contest.attempt,
        overrides=tuple(extensions),
    )
    full = {each.id: full_points(each.problem) for each in served if each.problem}
    broken = {each.id: each.error for each in served if each.error}
    # Every attempt has its time, and the only warnings are of those that have none.
    marks = class_marks(attempts, (), full, broken, course, roster, lambda warning: None)
    return AssignmentMarks(marks, course)


def _submitters(members: Sequence[Member], roster: Roster | None) -> dict[int, Submitter]:
    """By user id. One who is not plainly a single row's, and its only claimant, matches none."""
    index = roster_index(roster)
    rows = {member.id: _row_of(member, index) for member in members}
    claims = Counter(row.line for row in rows.values() if row)
    return {
        member.id: Submitter(f"account {member.id}", row.name, row.number)
        if (row := rows[member.id]) and claims[row.line] == 1
        else Submitter(
            f"account {member.id}", f"{member.full_name} (account {member.name})".strip()
        )
        for member in members
    }


def _row_of(member: Member, index: StudentIndex) -> RosterEntry | None:
    """The username and the full name must not point to different people."""
    by_username, by_name = (
        [each.entry for each in index.find(text) if each.entry] if text else []
        for text in (member.name, member.full_name)
    )
    if by_username and by_name:
        found = [row for row in by_username if row in by_name]
    elif by_name or not member.full_name:
        found = by_name or by_username
    else:  # against another name, the first part of an address is too little
        found = [row for row in by_username if folded(member.name) in map(folded, row.other_names)]
    return found[0] if len(found) == 1 else None
