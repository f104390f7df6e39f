"""The problems of a batch, each with the keys that tell what a change to it touches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from hardcase._cache import content_key
from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats.sources import ProblemSource
from hardcase._jobs.job import helper_languages, languages_needed
from hardcase._judging.grade import GradeOptions
from hardcase._judging.limits import applied_limits
from hardcase._problem.digest import Digester
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._programs.languages import languages
from hardcase._text import storable
from hardcase._version import __version__
from hardcase._workflows.batch.rows import BatchSubmission, CaseInfo, ProblemInfo

# Raise this with any mend that can change a verdict or a score, so that no stored grade is reused.
_GRADING_REVISION = 8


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
        public = [case for case in problem.judging.cases if case.public]
        self.samples = tuple(case.name for case in public)
        self._sample_inputs = [case.input for case in public]
        self.samples_key = content_key(*(self._loaded.case_keys[name] for name in self.samples))
        self.gives_points = bool(problem.judging.scoring and problem.judging.scoring.gives_points)
        self._source_limit_kib = problem.judging.limits.source_kib
        self.info = _problem_info(name, problem)
        self._helper_languages = helper_languages(problem)
        self.location = problem.storage.location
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
        return languages_needed(language, self._helper_languages)

    @cached_property
    def sample_values(self) -> int:
        """How many values the longest sample's input has, counted up to a few hundred."""
        return max((len(each.read(1000).split()) for each in self._sample_inputs), default=0)

    def refusal_of(self, files: Mapping[str, bytes]) -> str:
        if sum(map(len, files.values())) > (limit_kib := self._source_limit_kib) << 10:
            return f"the source is larger than the {limit_kib:,} KiB that the problem allows"
        return ""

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


class Assignments:
    """Loads each problem when a submission first names it."""

    def __init__(
        self,
        source: ProblemSource,
        options: GradeOptions,
        prepare: Callable[[Problem], Problem],
        source_encoding: str | None = None,
    ) -> None:
        """`prepare` gives a problem the rules and the time limit that it is graded with."""
        self._source, self._options, self._prepare = source, options, prepare
        self._source_encoding = source_encoding
        self._by_key: dict[str, Assignment | HardcaseError] = {}
        self.by_name: dict[str, Assignment] = {}
        self._functions: dict[str, str] = {}
        self._in_memory: Assignment | None = None  # of a source that is larger than memory

    def find(self, spec: str, source: ProblemSource | None = None) -> Assignment | HardcaseError:
        """Return a problem, or the reason why it cannot be graded against."""
        source, key = source or self._source, spec
        try:
            if (key := source.key_of(spec)) not in self._by_key:
                self._by_key[key] = self._load(source, key)
        except HardcaseError as error:
            self._by_key.setdefault(key, type(error)(str(error)))  # its cause may hold many tests
        except (OSError, ValueError) as error:  # a name that cannot be a path
            self._by_key[key] = UsageError(f"no problem {spec!r}: {error}")
        return self._by_key[key]

    def function_asked_by(self, name: str) -> str:
        """The name of the function that a problem asks for, if any. No time limit is inferred."""
        if name not in self._functions:
            self._functions[name] = ""
            with suppress(HardcaseError):  # `find` says why
                self._functions[name] = self._source.load(name).judging.task.function_name
        return self._functions[name]

    def errors_among(self, names: Iterable[str]) -> dict[str, str]:
        """Why each of these problems did not load, of those that were asked for."""
        found = ((name, self._by_key.get(name)) for name in names)
        return {name: str(error) for name, error in found if isinstance(error, HardcaseError)}

    def require(self, spec: str) -> Assignment:
        if isinstance(found := self.find(spec), HardcaseError):
            raise found
        return found

    def _load(self, source: ProblemSource, key: str) -> Assignment:
        def reload(assignment: Assignment) -> Problem:
            self._hold(assignment)
            return self._prepare(source.load(key))

        self._hold(None)
        problem = source.load(key)
        same_id = self.by_name.get(storable(problem.id))
        if same_id and same_id.location == problem.storage.location:
            return same_id
        if not problem.judging.cases:
            raise ProblemError(f"{problem.id} has no tests")
        name = key if same_id else storable(problem.id)
        found = self.by_name[name] = Assignment(
            name, self._prepare(problem), self._options, self._source_encoding, reload
        )
        self._by_key.setdefault(name, found)
        self._hold(None if source.fits_in_memory else found)
        return found

    def _hold(self, assignment: Assignment | None) -> None:
        if self._in_memory:
            self._in_memory.release()
        self._in_memory = assignment
