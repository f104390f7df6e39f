"""The course file and the roster, and what a rerun remembers so that no mark falls by oversight."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from hardcase._contest.course_file import Course, CourseRules, read_course
from hardcase._contest.roster_file import Roster, read_roster
from hardcase._errors import UsageError
from hardcase._files.atomic import write_atomically
from hardcase._problem.model import Problem
from hardcase._problem.tasks import NamedFiles
from hardcase._workflows.batch.request import AUTO, Request
from hardcase._workflows.batch.results_folder import UPLOAD_FOLDER

_LAST_COURSE = ".course"  # holds the path of the last run's course file, from the results folder
_LAST_OPTIONS = ".course-options.json"
_PLAIN_OPTIONS = ("time_limit", "memory_limit", "language", "source_encoding")


class _Options(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The options that shape a course's grades, as its runs have given them."""

    rules: CourseRules = CourseRules()
    files: NamedFiles | None = None
    checker: bool = False
    time_limit: float | None = None
    memory_limit: int | None = None
    language: str | None = None
    source_encoding: str | None = None


class ClassInputs:
    """Reads both files before anything is graded. `request` has the remembered options too."""

    def __init__(self, request: Request, warn: Callable[[str], None]) -> None:
        self._out, roster_file = request.out, request.roster_file
        if request.course_file and request.no_course:
            raise UsageError("give --course or --no-course, not both")
        if request.column and not roster_file:
            raise UsageError("--column names a column of the --roster; give both")
        if roster_file and roster_file.resolve().parent == (self._out / UPLOAD_FOLDER).resolve():
            raise UsageError(
                f"each run writes {roster_file} anew; give the file that you downloaded"
            )
        self._file = request.course_file or (None if request.no_course else self._last_file(warn))
        self.course: Course | None = read_course(self._file) if self._file else None
        self.roster: Roster | None = None
        if roster_file:
            needs_times = bool(self.course and self.course.deadline)
            self.roster = read_roster(roster_file, request.column, needs_times=needs_times)
        for read in (self.course, self.roster):
            for warning in read.warnings if read else ():
                warn(warning)
        rules = request.rules
        self._given = CourseRules(
            allow_prompts=rules.allow_prompts or None,
            allow_sentences=rules.allow_sentences or None,
            tolerance=rules.tolerance,
            ignore_case=rules.ignore_case or None,
        )
        plain = {name: getattr(request, name) for name in _PLAIN_OPTIONS}
        self._options = _Options(
            rules=self._given, files=rules.files, checker=bool(rules.checker), **plain
        )
        if self._file:
            self._options = self._with_last_options(self._options, warn)
        plain = {name: getattr(self._options, name) for name in _PLAIN_OPTIONS}
        self.request = replace(request, rules=replace(rules, files=self._options.files), **plain)

    def with_rules(self, problem: Problem) -> Problem:
        """This run's options come first, then the problem's rules, the course's, the last run's.

        A rule for many problems is left out where it cannot apply, as to an interactive problem.
        """
        course = self.course or Course()
        own = course.problems[problem.id].rules if problem.id in course.problems else CourseRules()
        general, given = course.rules.over(self._options.rules), self._given
        if problem.judging.checkers or self.request.rules.checker:
            general = replace(general, tolerance=None, ignore_case=None)
        if (task := problem.judging.task).has_own_rule or not task.has_one_output:
            is_called = bool(task.function_name)
            general = CourseRules(allow_prompts=general.allow_prompts and is_called)
            if self.request.problem == AUTO:
                given = CourseRules(allow_prompts=given.allow_prompts and is_called)
        stated = given.over(own.over(general))
        return replace(
            self.request.rules,
            allow_prompts=bool(stated.allow_prompts),
            allow_sentences=bool(stated.allow_sentences),
            tolerance=stated.tolerance,
            ignore_case=bool(stated.ignore_case),
        ).applied_to(problem)

    def remember(self) -> None:
        if self._file:
            path = os.path.relpath(self._file.resolve(), self._out.resolve())
            write_atomically(self._out / _LAST_COURSE, [os.fsencode(path)])
            write_atomically(self._out / _LAST_OPTIONS, [msgspec.json.encode(self._options)])
        else:
            (self._out / _LAST_COURSE).unlink(missing_ok=True)
            (self._out / _LAST_OPTIONS).unlink(missing_ok=True)

    def _last_file(self, warn: Callable[[str], None]) -> Path | None:
        if not os.path.isfile(self._out / _LAST_COURSE):
            return None
        file = (self._out / os.fsdecode((self._out / _LAST_COURSE).read_bytes())).resolve()
        if not file.is_file():
            raise UsageError(
                f"the last run's course file, {file}, is gone; give --course or --no-course"
            )
        warn(f"using {file}, as the last run did (--no-course does without it)")
        return file

    def _with_last_options(self, now: _Options, warn: Callable[[str], None]) -> _Options:
        path = self._out / _LAST_OPTIONS
        try:
            last = msgspec.json.decode(path.read_bytes(), type=_Options)
        except (FileNotFoundError, NotADirectoryError):
            return now
        except msgspec.DecodeError as error:
            raise UsageError(f"{path} is damaged ({error}); delete it") from error
        if last.checker and not now.checker:
            raise UsageError(f"the last run had a --checker; give it again, or delete {path}")
        assert self.course
        # What the course file now states is its to say, and is forgotten here.
        stated = msgspec.to_builtins(self.course.rules)
        last = replace(last, rules=replace(last.rules, **dict.fromkeys(stated)))
        given = {key: value for key, value in asdict(now).items() if value and key != "rules"}
        both = replace(last, rules=now.rules.over(last.rules), **given)
        before, after = (asdict(each) | asdict(each.rules) for each in (now, both))
        if kept := [key for key in after if after[key] != before[key] and key != "rules"]:
            names = ", ".join(f"--{key.replace('_', '-')}" for key in kept)
            warn(f"keeping {names} from the last run (deleting {path} forgets that)")
        return both
