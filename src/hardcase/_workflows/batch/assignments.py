"""The problems of a batch, each with the keys that tell what a change to it touches."""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec.structs import replace

from hardcase._cache import content_key
from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats.benchmarks.benchmark import TaskIndex
from hardcase._formats.load import load_problem, problem_ids, problems_under
from hardcase._judging.grade import GradeOptions
from hardcase._judging.limits import applied_limits
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem, Source
from hardcase._problem.rules import RuleOverrides
from hardcase._programs.languages import language_of, languages
from hardcase._text import did_you_mean
from hardcase._version import __version__
from hardcase._workflows.batch.rows import BatchSubmission, CaseInfo, ProblemInfo, storable

# Raise this with any mend that can change a verdict or a score, so that no stored grade is reused.
_GRADING_REVISION = 4


class _Loaded:
    """The part of an assignment that is as large as its tests."""

    def __init__(self, problem: Problem, options: GradeOptions) -> None:
        self.problem = problem
        self.digester = Digester()
        # Without its name, so that a test which is only renumbered does not run again.
        self.case_keys = {
            case.name: self.digester.key(replace(case, name="")) for case in problem.judging.cases
        }
        self.suite_key = self.digester.key(
            (list(self.case_keys.items()), problem.judging.scoring, options.run_all)
        )


class Assignment:
    """A problem as this batch grades it. With `reload`, its tests are held only while in use."""

    def __init__(
        self,
        name: str,
        problem: Problem,
        options: GradeOptions,
        source_encoding: str | None = None,
        reload: Callable[[Assignment], Problem] | None = None,
    ) -> None:
        self._source_encoding = source_encoding
        self._reload = reload
        self.name = name
        self.options = options
        self._loaded: _Loaded | None = _Loaded(problem, options)
        self.suite_key = self._loaded.suite_key
        self.source_limit_kib = problem.judging.limits.source_kib
        self.info = _problem_info(name, problem)
        self._helper_languages = _helper_languages(problem)
        self._rules_keys: dict[str, str] = {}

    @property
    def problem(self) -> Problem:
        return self._load().problem

    @property
    def digester(self) -> Digester:
        return self._load().digester

    @property
    def case_keys(self) -> Mapping[str, str]:
        return self._load().case_keys

    def release(self) -> None:
        self._loaded = None

    def _load(self) -> _Loaded:
        if self._loaded is None:
            assert self._reload
            loaded = _Loaded(self._reload(self), self.options)
            if loaded.suite_key != self.suite_key:
                raise ProblemError(f"the tests of {self.name} have changed since the batch began")
            self._loaded = loaded
        return self._loaded

    def languages_needed(self, language: str) -> tuple[str, ...]:
        """Return every language whose toolchain has a say in a verdict."""
        return (language, *sorted(self._helper_languages - {language}))

    def source_of(self, submission: BatchSubmission) -> Source:
        # Copies share one grade, so no message may name the student whose copy was graded.
        name = submission.entry or next(iter(submission.files))
        files, language, entry = submission.files, submission.language, submission.entry
        whole = submission.whole_program
        return Source(name, files, language, entry, self._source_encoding, whole_program=whole)

    def program_key(self, source: Source) -> str:
        """Return the key of all that shapes a test's result, but for the test and the machine."""
        assert source.language is not None
        if source.language not in self._rules_keys:
            self._rules_keys[source.language] = self._rules_key(source.language)
        files = (part for item in sorted(source.files.items()) for part in item)
        rules = self._rules_keys[source.language] + " whole" * source.whole_program
        return content_key(rules, source.entry or "", source.encoding or "", *files)

    def _rules_key(self, language: str) -> str:
        problem, options = self.problem, self.options
        entry = languages()[language]
        limits = applied_limits(problem, entry, options.time_limit_s, options.memory_limit_mib)
        names = (entry.id, *entry.aliases, "*")
        rules = replace(
            problem.judging,
            cases=(),
            scoring=None,
            limits=replace(problem.judging.limits, time_s=None, memory_mib=0, allowances={}),
            includes={
                name: files for name, files in problem.judging.includes.items() if name in names
            },
        )
        return self.digester.key(
            (__version__, _GRADING_REVISION, self.name, language, limits, rules)
        )


def _problem_info(name: str, problem: Problem) -> ProblemInfo:
    scoring = problem.judging.scoring
    return ProblemInfo(
        name=name,
        title=problem.title or name,
        tests=tuple(_case_info(case.name, case.public) for case in problem.judging.cases),
        max_score=scoring.max_score if scoring and scoring.gives_points else 1.0,
    )


@functools.lru_cache(maxsize=4096)  # thousands of tasks name their tests alike
def _case_info(name: str, public: bool) -> CaseInfo:
    return CaseInfo(storable(name), public)


def _helper_languages(problem: Problem) -> set[str]:
    groups = problem.judging.scoring.groups() if problem.judging.scoring else ()
    graders = [group.legacy.grader for group in groups if group.legacy]
    helpers = [*problem.judging.checkers, problem.judging.task.interactor, *graders]
    found = set()
    for helper in filter(None, helpers):
        with contextlib.suppress(UsageError):  # it has its own build script, or grading will say
            found.add(language_of(helper.source).id)
    return found


class Assignments:
    """Loads each problem when a submission first names it."""

    def __init__(
        self,
        root: Path | None,
        options: GradeOptions,
        infer_time_limit: Callable[[Problem], Problem],
        warn: Callable[[str], None],
        overrides: RuleOverrides,
        source_encoding: str | None,
    ) -> None:
        self._overrides = overrides
        self._source_encoding = source_encoding
        self._root = root
        found = problems_under(root) if root else {}
        self._paths = {storable(name): path for name, path in found.items()}
        self._options = options
        self._infer_time_limit = infer_time_limit
        self._warn = warn
        self._by_spec: dict[str, Assignment | HardcaseError] = {}
        self.by_name: dict[str, Assignment] = {}
        self._task_in_memory: Assignment | None = None

    def names(self) -> list[str]:
        return list(self._paths) or problem_ids(self._root)

    def add(self, spec: str) -> Assignment:
        """Load a problem, or raise the reason why it cannot be graded against."""
        if spec in self._paths:
            problem = load_problem(self._paths[spec])
        elif not self._paths:
            problem = load_problem(spec, root=self._root)
        elif os.path.exists(spec.partition("#")[0]):
            problem = load_problem(Path(spec))
        else:
            hint = did_you_mean(spec, list(self._paths))
            raise UsageError(f"no problem {spec!r} in {self._root}, and no such path{hint}")
        name = storable(problem.id)
        same_id = self.by_name.get(name)
        if same_id and same_id.problem.storage.location == problem.storage.location:
            return same_id
        if not problem.judging.cases:
            raise ProblemError(f"{problem.id} has no tests")
        problem = self._overrides.applied_to(problem)
        if problem.judging.limits.time_s is None and self._options.time_limit_s is None:
            problem = self._infer_time_limit(problem)
        for warning in problem.warnings:
            self._warn(warning)
        assignment = Assignment(
            spec if same_id else name, problem, self._options, self._source_encoding
        )
        self.by_name[assignment.name] = self._by_spec[spec] = assignment
        self._by_spec.setdefault(assignment.name, assignment)
        return assignment

    def find_task(self, tasks: TaskIndex, spelling: str) -> Assignment | HardcaseError:
        """A benchmark may be larger than memory, so the tests of only one task are held."""
        name = tasks.task_id(spelling)
        if name is None:
            return tasks.unknown(spelling)

        def reload(assignment: Assignment) -> Problem:
            self._hold(assignment)
            return self._overrides.applied_to(tasks[name])

        if name not in self._by_spec:
            self._hold(None)
            try:
                problem = self._overrides.applied_to(tasks[name])
                if not problem.judging.cases:
                    raise ProblemError(f"task {name} has no tests")
            except ProblemError as error:
                self._by_spec[name] = ProblemError(str(error))  # its cause holds the whole record
            else:
                found = Assignment(name, problem, self._options, self._source_encoding, reload)
                self.by_name[name] = self._by_spec[name] = found
                self._hold(found)
        return self._by_spec[name]

    def _hold(self, task: Assignment | None) -> None:
        if self._task_in_memory:
            self._task_in_memory.release()
        self._task_in_memory = task

    def find(self, spec: str) -> Assignment | HardcaseError:
        if spec not in self._by_spec:
            try:
                self._by_spec[spec] = self.add(spec)
            except HardcaseError as error:
                self._by_spec[spec] = error.with_traceback(None)
            except (OSError, ValueError) as error:  # a name that cannot be a path
                self._by_spec[spec] = UsageError(f"no problem {spec!r}: {error}")
        return self._by_spec[spec]
