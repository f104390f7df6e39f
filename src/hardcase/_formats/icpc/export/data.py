"""A problem's tests and groups, as the folders of a package."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._formats.icpc.export.package_files import PackageFiles, allowed_name, plain_number
from hardcase._formats.icpc.export.validators import can_name_groups, gives_scores
from hardcase._formats.interface import GradeReference
from hardcase._problem.model import Case, Group, Problem

_Settings = dict[str, object]


class DataWriter:
    """Adds data/ to a package."""

    def __init__(
        self,
        package: PackageFiles,
        problem: Problem,
        checker_args: tuple[str, ...],
        grade: GradeReference,
    ) -> None:
        self._grade = grade
        self._package = package
        self._problem = problem
        # The legacy form has these in problem.yaml.
        self._checker_args = () if package.legacy else checker_args
        self._checker_scores = gives_scores(problem)
        self._samples = [case for case in problem.judging.cases if _is_sample(case)]

    def write(self) -> None:
        problem = self._problem
        secret = [case for case in problem.judging.cases if not _is_sample(case)]
        if not secret:
            self._package.warnings.append(
                "there are only samples, so they are the secret tests too"
            )
        scored = problem.judging.scoring is not None and self._package.legacy
        sample_rules = self._legacy_rules(0, "min", partial=False) if scored else {}
        self._add_folder("sample", self._samples, sample_rules)
        if problem.judging.scoring is None:
            self._add_folder("secret", secret or self._samples, {})
            return
        groups = {
            each.name: each for each in problem.judging.scoring.members if isinstance(each, Group)
        }
        if self._package.legacy:
            self._add_legacy_groups(groups, problem.judging.scoring.max_score or 0.0)
        else:
            self._add_modern_groups(groups, problem.judging.scoring.max_score or 0.0)

    def _secret_groups(self, groups: Mapping[str, Group]) -> dict[str, Group]:
        """Return the groups under secret/, by the names of their folders."""
        chosen = [group for group in groups.values() if not self._is_samples(group)]
        return dict(
            zip(_with_order_prefixes([group.name for group in chosen]), chosen, strict=True)
        )

    def _is_samples(self, group: Group) -> bool:
        return not group.max_score and list(group.cases()) == self._samples

    def _add_modern_groups(self, groups: Mapping[str, Group], total: float) -> None:
        self._add_folder(
            "secret", (), {"max_score": plain_number(total), "score_aggregation": "sum"}
        )
        folder_to_pass = {
            group.name: "sample" for group in groups.values() if self._is_samples(group)
        }
        needed = {name for group in groups.values() for name in group.requires}
        for folder, group in self._secret_groups(groups).items():
            if not float(group.max_score or 0).is_integer():
                raise ProblemError(
                    f"{self._problem.id}: group {group.name} has {group.max_score:g} points, but"
                    " 2025-09 allows only whole ones; scale the points, or export as legacy"
                )
            requires = [folder_to_pass[name] for name in group.requires]
            folder_to_pass[group.name] = f"secret/{folder}"
            self._add_modern_group(folder_to_pass[group.name], group, requires)
            if group.name in needed and group.aggregation != "pass-fail":
                # Only a pass-fail group can be required, so such a copy, worth nothing, is added.
                folder_to_pass[group.name] += "-passed"
                pass_fail_copy = replace(group, max_score=0.0, aggregation="pass-fail")
                self._add_modern_group(folder_to_pass[group.name], pass_fail_copy, requires)

    def _add_modern_group(self, folder: str, group: Group, requires: list[str]) -> None:
        settings: _Settings = {
            "max_score": int(group.max_score or 0),
            "score_aggregation": group.aggregation,
        }
        if requires:
            settings["require_pass"] = requires
        if self._checker_scores and group.aggregation != "pass-fail":
            settings["output_validator_args"] = ["partial"]
        self._add_folder(folder, list(group.cases()), settings)

    def _add_legacy_groups(self, groups: Mapping[str, Group], total: float) -> None:
        top_rules: _Settings = {"on_reject": "continue", "range": f"0 {plain_number(total)}"}
        self._add_folder("", (), top_rules | {"grader_flags": "ignore_sample"})
        self._add_folder(
            "secret", (), top_rules | {"grader_flags": "first_error accept_if_any_accepted"}
        )
        for name, group in self._secret_groups(groups).items():
            folder, points = f"secret/{name}", group.max_score or 0.0
            if required := _required_cases(group, groups):
                # This form has no dependencies: the tests that are required come first instead.
                all_must_pass = self._legacy_rules(points, "min", partial=False)
                self._add_folder(folder, (), all_must_pass)
                self._add_folder(f"{folder}/1-required", required, all_must_pass)
                folder += "/2-own"
            cases = list(group.cases())
            if group.aggregation == "sum":
                rules = self._legacy_rules(points / len(cases), "sum", partial=True)
                # A little room, as other tools add up the rounded shares.
                rules["range"] = f"0 {points + 1e-4!r}"
            else:
                rules = self._legacy_rules(points, "min", partial=group.aggregation == "min")
            is_partial = self._checker_scores and group.aggregation == "min"
            if self._package.for_domjudge and (group.aggregation == "sum" or is_partial):
                # DOMjudge gives accept_score once for a folder, and leaves a test that has no score
                # out of a minimum. So each test gets a folder.
                share = points / len(cases) if group.aggregation == "sum" else points
                self._add_folder(folder, (), rules)
                for stem, case in zip(
                    _with_order_prefixes([c.name for c in cases]), cases, strict=True
                ):
                    own_rules = self._legacy_rules(share, "min", partial=True)
                    self._add_folder(f"{folder}/{stem}", [case], own_rules)
            else:
                self._add_folder(folder, cases, rules)

    def _legacy_rules(self, points: float, mode: str, *, partial: bool) -> _Settings:
        rules: _Settings = {
            "on_reject": "continue" if mode == "sum" else "break",
            "accept_score": plain_number(points),
            "range": f"0 {plain_number(points)}",
            "grader_flags": "first_error accept_if_any_accepted sum" if mode == "sum" else "min",
        }
        if self._checker_scores and (partial or not self._package.for_domjudge):
            rule = "up_to" if partial else "always"
            rules["output_validator_flags"] = f"{rule}={plain_number(points)}"
        return rules

    def _add_folder(self, name: str, cases: Sequence[Case], settings: _Settings) -> None:
        package, folder = self._package, f"data/{name}".rstrip("/")
        settings = dict(settings)
        if cases and self._checker_args:
            settings["output_validator_args"] = list(self._checker_args)
        # A test shared with an easier group has that group's arguments; the last has this one's.
        if arguments := self._validator_args(cases):
            if package.legacy:
                settings["input_validator_flags"] = " ".join(arguments)
            else:
                settings["input_validator_args"] = list(arguments)
        if settings and (cases or name != "sample"):
            file = "testdata.yaml" if package.legacy else "test_group.yaml"
            package.add_yaml(f"{folder}/{file}", settings)
        for stem, case in zip(
            _with_order_prefixes([case.name for case in cases]), cases, strict=True
        ):
            package.add(f"{folder}/{stem}.in", case.input)
            package.add(f"{folder}/{stem}.ans", case.answer)
            if name == "sample" and self._problem.judging.task.interactor:
                self._add_interaction(f"{folder}/{stem}", case)
            own: _Settings = {"hint": case.hint} if case.hint else {}
            if case.public and name != "sample":
                own["full_feedback"] = True
            if package.legacy and case.hint:
                package.add(f"{folder}/{stem}.hint", case.hint.rstrip() + "\n")
            elif own and not package.legacy:
                package.add_yaml(f"{folder}/{stem}.yaml", own)

    def _add_interaction(self, stem: str, case: Case) -> None:
        """Other tools show this file in place of the input, which is the interactor's secret."""
        problem = self._problem
        shown = {
            f"sample-{n}": each.output for n, each in enumerate(problem.presentation.samples, 1)
        }
        lines = shown.get(case.name, "").splitlines()
        if not lines or not all(line.startswith(("<", ">", "---")) for line in lines):
            main = problem.authoring.main_reference
            result = self._grade(main, transcribe=case.name) if main else None
            if result and result.verdict == "AC" and "\n…" not in result.transcript:
                lines = result.transcript.splitlines()
            else:
                lines = [f">{line}" for line in lines]
                self._package.warnings.append(
                    f"{stem}.interaction lacks the judge's lines, as no accepted reference gave a"
                    " short conversation; in the sample's `output`, start the judge's lines with <"
                    " and the solution's with >"
                )
        self._package.add(f"{stem}.interaction", "".join(f"{line}\n" for line in lines))
        for mark, ending in () if self._package.legacy else (("<", "in"), (">", "ans")):
            side = "".join(f"{line[1:]}\n" for line in lines if line.startswith(mark))
            self._package.add(f"{stem}.{ending}.download", side)

    def _validator_args(self, cases: Sequence[Case]) -> tuple[str, ...]:
        """Return the arguments that hold for a folder: those of its test in the latest group."""
        scoring = self._problem.judging.scoring
        if not cases or scoring is None:
            return ()
        order = {name: place for place, name in enumerate(dict.fromkeys(_names(scoring)))}
        own = max(cases, key=lambda case: order[case.name]).validator_args.get("*", ())
        if not can_name_groups(self._problem):
            return own
        shared = set.intersection(*({each.group for each in case.conditions} for case in cases))
        return (*(word for name in sorted(shared) for word in ("--group", name)), *own)


def _names(group: Group) -> list[str]:
    return [case.name for case in group.cases()]


def _is_sample(case: Case) -> bool:
    return case.public and case.name.startswith("sample")


def _with_order_prefixes(names: Sequence[str]) -> list[str]:
    """The format judges in the order of names, so a number keeps ours."""
    width = len(str(len(names)))
    return [f"{place:0{width}}-{allowed_name(name)}" for place, name in enumerate(names, 1)]


def _required_cases(group: Group, groups: Mapping[str, Group]) -> list[Case]:
    cases: dict[str, Case] = {}
    for name in group.requires:
        for case in (*_required_cases(groups[name], groups), *groups[name].cases()):
            cases[case.name] = case
    return list(cases.values())
