"""The problems of a batch, each with the keys that tell what a change to it touches."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from hardcase._cache import content_key
from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats.load import load_problem, problem_ids, problems_under
from hardcase._judging.grade import GradeOptions
from hardcase._judging.limits import applied_limits
from hardcase._problem.digest import Digester
from hardcase._problem.model import Comparison, Margins, Problem, Reference, Source
from hardcase._problem.rules import RuleOverrides
from hardcase._programs.languages import language_of, languages
from hardcase._programs.references import reference_source
from hardcase._text import did_you_mean
from hardcase._version import __version__
from hardcase._workflows.batch.rows import BatchSubmission, storable

# Raise this with any mend that can change a verdict or a score, so that no stored grade is reused.
_GRADING_REVISION = 2


class Assignment:
    """A problem as this batch grades it."""

    def __init__(
        self, name: str, problem: Problem, options: GradeOptions, source_encoding: str | None = None
    ) -> None:
        self._source_encoding = source_encoding
        self.name = name
        self.problem = problem
        self.options = options
        self.digester = Digester()
        # Without its name, so that a test which is only renumbered does not run again.
        self.case_keys = {
            case.name: self.digester.key(replace(case, name="")) for case in problem.cases
        }
        self.suite_key = self.digester.key(
            (list(self.case_keys.items()), problem.scoring, options.run_all)
        )
        self._helper_languages = _helper_languages(problem)
        self._rules_keys: dict[str, str] = {}

    def languages_needed(self, language: str) -> tuple[str, ...]:
        """Return every language whose toolchain has a say in a verdict."""
        return (language, *sorted(self._helper_languages - {language}))

    def source_of(self, submission: BatchSubmission) -> Source:
        # Copies share one grade, so no message may name the student whose copy was graded.
        name = submission.entry or next(iter(submission.files))
        files, language, entry = submission.files, submission.language, submission.entry
        return Source(name, files, language, entry, self._source_encoding)

    def program_key(self, source: Source) -> str:
        """Return the key of all that shapes a test's result, but for the test and the machine."""
        assert source.language is not None
        if source.language not in self._rules_keys:
            self._rules_keys[source.language] = self._rules_key(source.language)
        files = (part for item in sorted(source.files.items()) for part in item)
        return content_key(
            self._rules_keys[source.language], source.entry or "", source.encoding or "", *files
        )

    def _rules_key(self, language: str) -> str:
        problem, options = self.problem, self.options
        entry = languages()[language]
        limits = applied_limits(problem, entry, options.time_limit_s, options.memory_limit_mib)
        names = (entry.id, *entry.aliases, "*")
        rules = replace(
            judging_part(problem),
            id=self.name,
            cases=(),
            scoring=None,
            limits=replace(
                problem.limits, time_s=None, time_origin="", memory_mib=0, allowances={}
            ),
            includes={name: files for name, files in problem.includes.items() if name in names},
        )
        return self.digester.key((__version__, _GRADING_REVISION, language, limits, rules))


def judging_part(problem: Problem) -> Problem:
    """Strip what has no say in a verdict. A field that is added to the model later stays in."""
    return replace(
        problem,
        title="",
        statement="",
        image_folders=(),
        samples=(),
        margins=Margins(),
        comparison=Comparison(),
        validators=(),
        input_format=None,
        references=(),
        main_reference=_answering_reference(problem),
        plan=None,
        location=None,
        tests_folder=None,
        unanswered=(),
        secret_paths=(),
        warnings=(),
        validator_tests=(),
        remarks=(),
        lease=None,
        limits=replace(problem.limits, time_origin=""),
    )


def _answering_reference(problem: Problem) -> Reference | None:
    """The solution that is yet to answer the tests, as text: a worker has none of our files."""
    if not (problem.answers_pending and problem.main_reference):
        return None
    source = reference_source(problem.main_reference)
    return Reference(name="", path=Path(), claims=(), source=source)


def _helper_languages(problem: Problem) -> set[str]:
    groups = problem.scoring.groups() if problem.scoring else ()
    graders = [group.legacy.grader for group in groups if group.legacy]
    helpers = [*problem.checkers, problem.task.interactor, *graders]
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
        if same_id and same_id.problem.location == problem.location:
            return same_id
        if not problem.cases:
            raise ProblemError(f"{problem.id} has no tests")
        problem = self._overrides.applied_to(problem)
        if problem.limits.time_s is None and self._options.time_limit_s is None:
            problem = self._infer_time_limit(problem)
        for warning in problem.warnings:
            self._warn(warning)
        assignment = Assignment(
            spec if same_id else name, problem, self._options, self._source_encoding
        )
        self.by_name[assignment.name] = self._by_spec[spec] = assignment
        self._by_spec.setdefault(assignment.name, assignment)
        return assignment

    def find(self, spec: str) -> Assignment | HardcaseError:
        if spec not in self._by_spec:
            try:
                self._by_spec[spec] = self.add(spec)
            except HardcaseError as error:
                self._by_spec[spec] = error.with_traceback(None)
            except (OSError, ValueError) as error:  # a name that cannot be a path
                self._by_spec[spec] = UsageError(f"no problem {spec!r}: {error}")
        return self._by_spec[spec]
