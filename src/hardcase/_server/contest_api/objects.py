"""A contest's objects as one caller may see them."""

from __future__ import annotations

import time
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

from hardcase._contest.contest_rules import TeamClock
from hardcase._contest.scoreboard import NO_PENALTY, full_points
from hardcase._judging.results import Verdict
from hardcase._problem.contest import problem_letter
from hardcase._programs.languages import languages
from hardcase._report.html.pages import VERDICT_WORDS
from hardcase._server.clarifications import visible_to
from hardcase._server.contest_api.callers import ApiCaller
from hardcase._server.contest_api.spelling import (
    absolute_time,
    identifier,
    language_id,
    relative_time,
)
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import Judgement, SiteSubmission
from hardcase._server.db.teams import Lineup
from hardcase._server.sources import installed_languages

ApiObject = dict[str, Any]

_ENDLESS_S = 100 * 365 * 86400  # the API has no contest without a duration


class ContestView:
    """Made anew for each answer, as what a caller may see changes with the time."""

    def __init__(self, caller: ApiCaller, slug: str) -> None:
        self.caller, self.service, self.db = caller, caller.service, caller.service.db
        self.access = caller.enter(slug)
        self.contest, self.rules = self.access.contest, self.access.rules

    @cached_property
    def lineups(self) -> list[Lineup]:
        """Those on the scoreboard, if the caller may see that, and the caller's own."""
        access = self.access
        return [
            team
            for team in self.service.scoreboards.teams(self.contest)
            if team.id == access.team_id or (access.sees_scoreboard and not team.is_hidden)
        ]

    @cached_property
    def team_of(self) -> dict[int | None, Lineup]:
        return {member.id: team for team in self.lineups for member in team.members}

    def contest_object(self) -> ApiObject:
        contest, rules = self.contest, self.rules
        return {
            "id": contest.slug,
            "name": contest.title,
            "formal_name": contest.title,
            "start_time": absolute_time(rules.start),
            "duration": relative_time(max(rules.end - rules.start, 0) if rules.end else _ENDLESS_S),
            "scoreboard_freeze_duration": relative_time(60 * rules.freeze_minutes)
            if rules.freeze_minutes
            else None,
            "scoreboard_thaw_time": absolute_time(contest.thawed),
            "scoreboard_type": "score" if rules.by_points else "pass-fail",
            **(
                {}
                if rules.by_points
                else {"penalty_time": relative_time(60 * rules.penalty_minutes)}
            ),
            **({} if self.caller.is_strict else {"shortname": contest.slug}),
        }

    def state(self) -> ApiObject:
        contest, now, freeze = self.contest, time.time(), self.rules.clock().freeze
        is_settled = contest.finalized and (contest.thawed or not freeze)
        moments = {
            "started": self.rules.start,
            "frozen": freeze and max(freeze, self.rules.start),
            "ended": self.service.last_end(contest),
            "thawed": contest.thawed,
            "finalized": contest.finalized,
            "end_of_updates": max(contest.finalized or 0, contest.thawed or 0) + 0.001
            if is_settled
            else None,
        }
        return {
            name: absolute_time(at) if at and at <= now else None for name, at in moments.items()
        }

    def judgement_types(self) -> list[ApiObject]:
        return [
            {
                "id": verdict.value,
                "name": VERDICT_WORDS[verdict],
                "penalty": verdict not in (Verdict.AC, *NO_PENALTY),
                "solved": verdict is Verdict.AC,
            }
            for verdict in Verdict
        ]

    def languages(self) -> list[ApiObject]:
        """Clients take the first that has a file's ending, so the usual ones come first."""
        used = self.db.submissions.languages(self.contest.id)
        known = {each.id for each in installed_languages()} | used
        return [
            {
                "id": language_id(each.id),
                "name": each.name,
                "entry_point_required": False,
                "extensions": [ending.lstrip(".") for ending in each.extensions],
            }
            for each in sorted(languages().values(), key=lambda each: each.secondary)
            if each.id in known
        ]

    def problems(self) -> list[ApiObject]:
        found = []
        for ordinal, name in enumerate(self.access.problem_names):
            served = self.service.problem_set.get(name)
            problem = self.service.with_time_limit(served) or served.problem
            about: ApiObject = {"id": identifier(name), "label": problem_letter(ordinal)}
            about |= {"name": served.title, "ordinal": ordinal, "test_data_count": 0}
            if problem:
                limits = problem.judging.limits
                about |= {
                    "test_data_count": len(problem.judging.cases),
                    "time_limit": limits.time_s and round(limits.time_s, 3),
                    "memory_limit": limits.memory_mib,
                    "output_limit": limits.output_mib,
                    "code_limit": limits.source_kib,
                    "max_score": full_points(problem) if self.rules.by_points else None,
                }
            found.append({key: value for key, value in about.items() if value is not None})
        return found

    def teams(self) -> list[ApiObject]:
        return [{"id": str(t.id), "name": t.name, "label": str(t.id)} for t in self.lineups]

    def accounts(self) -> list[ApiObject]:
        """Only the caller's own."""
        user, team_id = self.caller.user, self.access.team_id
        if self.caller.has_token:
            return [{"id": "token", "username": "token", "name": "The token", "type": "admin"}]
        if user is None:
            return []
        kind = "admin" if user.organiser else "team" if team_id else None
        about = {"id": str(user.id), "username": user.name, "name": user.shown_name, "type": kind}
        return [about | ({"team_id": str(team_id)} if team_id else {})]

    def awards(self) -> list[ApiObject]:
        if not (self.access.sees_scoreboard and self.access.sees_problems):
            return []
        board = self.service.scoreboards.of(self.contest, frozen=self.access.is_frozen)
        leaders = [t for rank, t, row in board.rows if rank == 1 and (row.solved or row.points)]
        found = [("winner", "Winner", leaders)]
        for ordinal, name in enumerate(self.access.problem_names):
            first_s = board.first_solves.get(name, -1)
            solvers = [
                t for _, t, r in board.rows if name in r.cells and r.cells[name].solved_s == first_s
            ]
            citation = f"First to solve problem {problem_letter(ordinal)}"
            found.append((identifier(f"first-to-solve-{identifier(name)}"), citation, solvers))
        return [
            {"id": key, "citation": citation, "team_ids": [str(team.id) for team in teams]}
            for key, citation, teams in found
        ]

    def stored_submissions(self, ids: Collection[int] | None = None) -> Sequence[SiteSubmission]:
        """Those that count. A team has those of its practice too."""
        names = set(self.access.problem_names)
        which = Selection(contest_ids=[self.contest.id], ids=ids, without_ignored=True)
        return [
            each
            for each in reversed(self.db.submissions.latest(which))
            if each.problem in names and each.user_id in self.team_of
            if self._is_own(each) or self._clock(each).counts(each.submitted)
        ]

    def may_read(self, submission: SiteSubmission) -> bool:
        return self.access.is_organiser or self._is_own(submission)

    def submissions(self, ids: Collection[int] | None = None) -> list[ApiObject]:
        return list(map(self.submission, self.stored_submissions(ids)))

    def submission(self, stored: SiteSubmission) -> ApiObject:
        href = f"contests/{self.contest.slug}/submissions/{stored.id}/files"
        archive = {"href": href, "filename": "files.zip", "mime": "application/zip"}
        has_entry = self.may_read(stored) and stored.language not in ("c", "cpp")
        return {
            "id": str(stored.id),
            "language_id": language_id(stored.language),
            "problem_id": identifier(stored.problem),
            "team_id": str(self.team_of[stored.user_id].id),
            **self._times(stored, stored.submitted),
            "entry_point": stored.entry if has_entry else None,
            "files": [archive] if self.may_read(stored) else [],
        }

    def judgements(self, ids: Collection[int] | None = None) -> list[ApiObject]:
        """Only organisers get the time that a run took, as a program can make it tell a secret."""
        return [
            {
                "id": str(each.id),
                "submission_id": str(stored.id),
                # To a resolver, AC is solved, so what is accepted for part of the points is not.
                "judgement_type_id": "WA"
                if each.verdict == "AC" and not (each.solved or self.rules.by_points)
                else each.verdict,
                **({"score": max(each.points, 0)} if self.rules.by_points else {}),
                "current": each.is_current,
                **self._times(stored, each.started, "start_"),
                **self._times(stored, each.ended, "end_"),
                "max_run_time": round(each.most_cpu_s or 0, 3)
                if self.access.is_organiser
                else None,
            }
            for stored, each in self._judged(ids)
        ]

    def runs(self, judgement_ids: Collection[int] | None = None) -> list[ApiObject]:
        judged = self._judged(judgement_ids) if self.access.is_organiser else ()
        return [
            {
                "id": f"{each.id}-{ordinal}",
                "judgement_id": str(each.id),
                "ordinal": ordinal,
                "judgement_type_id": case.verdict.value,
                **self._times(stored, each.ended),
                "run_time": round(case.cpu_s, 3),
            }
            for stored, each in judged
            if (result := self.db.submissions.result(each.id))
            for ordinal, case in enumerate(result.cases, 1)
        ]

    def run_ids(self, judgement_id: int) -> list[str]:
        """Of a judgement that the caller no longer sees."""
        result = self.db.submissions.result(judgement_id) if self.access.is_organiser else None
        return [f"{judgement_id}-{n + 1}" for n in range(len(result.cases) if result else 0)]

    def clarifications(self, ids: Collection[int] | None = None) -> list[ApiObject]:
        known = {
            each.id: each
            for each in visible_to(self.db, self.access)
            if each.user_id is None or each.user_id in self.team_of
        }
        found = []
        for each in (each for each in known.values() if ids is None or each.id in ids):
            team = str(self.team_of[each.user_id].id) if each.user_id else None
            to_team = None if each.is_question else team
            is_listed = each.problem and each.problem in self.access.problem_names
            found.append(
                {
                    "id": str(each.id),
                    "from_team_id": team if each.is_question else None,
                    # The release's schema has the first, and its text the second.
                    "to_team_id": to_team,
                    **({} if self.caller.is_strict else {"to_team_ids": to_team and [to_team]}),
                    "reply_to_id": str(each.reply_to_id) if each.reply_to_id in known else None,
                    "problem_id": identifier(each.problem or "") if is_listed else None,
                    "text": each.text,
                    "time": absolute_time(each.sent),
                    "contest_time": relative_time(each.sent - self.rules.start),
                }
            )
        return found

    def _judged(self, ids: Collection[int] | None) -> list[tuple[SiteSubmission, Judgement]]:
        judgements = self.db.submissions.judgements_in(self.contest.id, ids)
        wanted = None if ids is None else {each.submission_id for each in judgements}
        shown = {
            each.id: each
            for each in self.stored_submissions(wanted)
            if self._is_own(each)
            or not (self.access.is_frozen and self._clock(each).is_frozen_at(each.submitted))
        }
        return [(shown[j.submission_id], j) for j in judgements if j.submission_id in shown]

    def _is_own(self, submission: SiteSubmission) -> bool:
        return self.team_of[submission.user_id].id == self.access.team_id

    def _clock(self, submission: SiteSubmission) -> TeamClock:
        team = self.team_of[submission.user_id]
        return self.rules.clock(team.started, team.extra_minutes)

    def _times(
        self, submission: SiteSubmission, moment: float | None, prefix: str = ""
    ) -> ApiObject:
        """The contest's time is that on the team's own clock."""
        moment, start = moment or submission.submitted, self._clock(submission).start
        return {
            f"{prefix}time": absolute_time(moment),
            f"{prefix}contest_time": relative_time(moment - (start or self.rules.start)),
        }
