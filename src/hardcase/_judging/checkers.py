"""Whether an output is right: by the built-in comparison, or by the problem's checkers."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._judging.compare import compare
from hardcase._judging.engine import Engine
from hardcase._judging.evaluation import ACCEPTED, Evaluation
from hardcase._judging.helpers import build_helper, helper_limits
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Helper
from hardcase._problem.testlib_outcome import Outcome, are_full_points, lesser
from hardcase._programs.program import Program


class OutputChecker:
    """Raises JudgeError when it is made, if a checker does not compile."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._limits = helper_limits(problem.judging.limits)
        self._checkers = [
            (helper, build_helper(engine, helper, problem.judging.limits, "checker"))
            for helper in problem.judging.checkers
        ]
        scoring = problem.judging.scoring
        self._scored = scoring is not None and scoring.gives_points
        self._grouped = {case.name for case in scoring.cases()} if scoring else set()
        self._partly_scored = scoring.partly_scored_cases() if scoring else set()

    def check(self, case: Case, output: Blob, feedback: Mapping[str, Blob] = {}) -> Evaluation:
        """Every checker must accept. The first that gives a score or a next pass is followed."""
        if not self._checkers:
            if difference := compare(case.answer, output, case.comparison):
                return Evaluation(Verdict.WA, difference.message, difference=difference)
            return ACCEPTED
        result = ACCEPTED
        for helper, program in self._checkers:
            latest = self._call(helper, program, case, output, feedback)
            if latest.verdict is Verdict.AC and self._only_passes_or_fails(case):
                latest = self._all_or_nothing(latest, helper, case, program)
            if latest.verdict is not Verdict.AC:
                return latest
            if (result.score, result.score_fraction, result.next_input) == (None, None, None):
                result = latest
        return result

    def check_interaction(self, case: Case, interactor: Helper, accepted: Evaluation) -> Evaluation:
        """Finish the evaluation of a conversation that the interactor has accepted."""
        if self._only_passes_or_fails(case):
            accepted = self._all_or_nothing(accepted, interactor, case)
        if accepted.verdict is not Verdict.AC or interactor.protocol != "testlib":
            return accepted
        checked = self.check(case, accepted.interactor_output) if self._checkers else accepted
        return _lesser_score(checked, accepted) if checked.verdict is Verdict.AC else checked

    def _only_passes_or_fails(self, case: Case) -> bool:
        if case.name in self._grouped:
            return case.name not in self._partly_scored
        return not self._scored  # a new input, which may come to be in any group

    def _call(
        self,
        helper: Helper,
        program: Program,
        case: Case,
        output: Blob,
        feedback: Mapping[str, Blob],
    ) -> Evaluation:
        from hardcase._judging.checker_call import CheckerCall

        call = CheckerCall(helper, "checker", self._limits, case, feedback, program.beside)
        stdin, files = call.given(output)
        run = self._engine.run(program, stdin, self._limits, call.args, files, call.collect)
        return call.evaluation(run)

    def _all_or_nothing(
        self, accepted: Evaluation, helper: Helper, case: Case, checker: Program | None = None
    ) -> Evaluation:
        """Where a test can only pass or fail, part of its points is a failure."""
        if helper.protocol == "icpc":  # that convention ignores a score in such a test
            return accepted
        if accepted.score_fraction is not None and accepted.score_fraction < 1:
            return _partly_right(accepted, f"{accepted.score_fraction:.0%} of the points")
        points = accepted.score
        if points is None:
            return accepted
        best = (
            self._call(helper, checker, case, case.answer, {}) if checker and points > 0 else None
        )
        if (full := are_full_points(points, _outcome(best) if best else None)) is None:
            return Evaluation(
                Verdict.JE,
                f"{helper.source.name} gave {points:g} points on a test that only passes or fails,"
                " and nothing says how many are full marks; give the test a group with points",
            )
        return accepted if full else _partly_right(accepted, f"{points:g} points")


def _partly_right(accepted: Evaluation, earned: str) -> Evaluation:
    message = f"only {earned}, where a test passes or fails\n{accepted.message}".strip()
    return Evaluation(Verdict.WA, message, accepted.feedback)


def _outcome(evaluation: Evaluation) -> Outcome:
    return Outcome(evaluation.verdict is Verdict.AC, evaluation.score, evaluation.score_fraction)


def _lesser_score(checked: Evaluation, conversed: Evaluation) -> Evaluation:
    _, points, fraction = lesser(_outcome(checked), _outcome(conversed))
    unscored = (checked.score, checked.score_fraction) == (None, None)
    message = conversed.message if unscored and (points, fraction) != (None, None) else None
    return replace(
        checked, score=points, score_fraction=fraction, message=message or checked.message
    )
