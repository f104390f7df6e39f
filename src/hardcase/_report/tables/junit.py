"""Results as JUnit XML, which CI systems show test by test."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from hardcase._judging.results import CaseResult, Result, Verdict
from hardcase._text import counted, visible

if TYPE_CHECKING:
    from hardcase._workflows.check.results import CheckReport, ReferenceReport

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_OUTCOMES = {"failed": "failure", "error": "error", "skipped": "skipped"}


def grade_junit(result: Result) -> str:
    suite = _suite(result.problem, submission=result.submission, language=result.language)
    _properties(suite, verdict=result.verdict, isolation=result.isolation)
    if result.score is not None:
        _properties(suite, score=f"{result.score:.10g}")
    # A legacy package can accept a submission that fails tests; CI must agree with the verdict.
    is_accepted = result.verdict is Verdict.AC
    for case in result.cases:
        test = _test(suite, case.name, case.cpu_s)
        if case.verdict is not Verdict.AC and is_accepted:
            SubElement(test, "system-out").text = visible(f"{case.verdict}: {case.message}")
        elif case.verdict is not Verdict.AC:
            _outcome(test, _tag(case.verdict), case.verdict, case.message, _details(case))
    if not is_accepted and all(case.verdict is not result.verdict for case in result.cases):
        test = _test(suite, "build" if result.verdict is Verdict.CE else "judge", 0.0)
        _outcome(test, _tag(result.verdict), result.verdict, result.message, result.compiler_output)
    if (unrun := result.total_cases - len(result.cases)) > 0:
        test = _test(suite, "remaining tests", 0.0)
        _outcome(test, "skipped", None, f"{counted(unrun, 'test')} did not run")
    return _document([suite])


def check_junit(reports: Sequence[CheckReport]) -> str:
    suites = []
    for report in reports:
        suite = _suite(report.problem, isolation=report.isolation)
        _properties(suite, time_limit_s=f"{report.time_limit_s:g}")
        data = _test(suite, "test data", 0.0)
        if report.faults:
            tag = "error" if report.status == "error" else "failure"
            _outcome(data, tag, None, report.faults[0], "\n".join(report.faults))
        for reference in report.references:
            _add_reference(suite, reference)
        if report.warnings:
            SubElement(suite, "system-err").text = visible("\n".join(report.warnings))
        suites.append(suite)
    return _document(suites)


def _add_reference(suite: Element, reference: ReferenceReport) -> None:
    test = _test(suite, reference.name, sum(case.cpu_s for case in reference.cases))
    if reference.status != "ok":
        reasons = (*reference.faults, *reference.notes)
        tag = _OUTCOMES[reference.status]
        _outcome(test, tag, reference.verdict, "".join(reasons[:1]), "\n".join(reasons))


def _details(case: CaseResult) -> str:
    sections = {"": case.message, "feedback:\n": case.feedback}
    if evidence := case.evidence:
        difference = evidence.difference
        sections["input:\n"] = evidence.input
        if difference:
            expected_from, got_from = difference.expected_from, difference.got_from
            sections[f"expected, from line {expected_from}:\n"] = "\n".join(difference.expected)
            sections[f"output, from line {got_from}:\n"] = "\n".join(difference.got)
        else:
            sections["output:\n"] = evidence.output
        sections["stderr:\n"] = evidence.stderr
        sections["transcript:\n"] = evidence.transcript
    return "\n\n".join(title + text.rstrip("\n") for title, text in sections.items() if text)


def _tag(verdict: Verdict) -> str:
    return "error" if verdict is Verdict.JE else "failure"


def _suite(name: str, **properties: str) -> Element:
    suite = Element("testsuite", name=visible(name, keep=""))
    SubElement(suite, "properties")
    _properties(suite, **properties)
    return suite


def _properties(suite: Element, **properties: str) -> None:
    for name, value in properties.items():
        SubElement(suite[0], "property", name=name, value=visible(str(value), keep=""))


def _test(suite: Element, name: str, cpu_s: float) -> Element:
    name = visible(name, keep="")
    return SubElement(
        suite, "testcase", classname=suite.attrib["name"], name=name, time=f"{cpu_s:.3f}"
    )


def _outcome(
    test: Element, tag: str, verdict: Verdict | None, message: str, details: str = ""
) -> None:
    """XML cannot hold control characters at all, so `visible` also keeps the file well-formed."""
    outcome = SubElement(test, tag, message=visible(message or str(verdict or tag), keep=""))
    if tag != "skipped":
        outcome.text = visible(details)
        outcome.set("type", str(verdict or tag))


def _document(suites: list[Element]) -> str:
    root = Element("testsuites", name="hardcase")
    root.extend(suites)
    for element in (root, *suites):
        tests = list(element.iter("testcase"))
        element.set("tests", str(len(tests)))
        for attribute, tag in _COUNTS.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
        element.set("time", f"{sum(float(test.attrib['time']) for test in tests):.3f}")
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
