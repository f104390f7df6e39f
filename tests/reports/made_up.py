"""Results made without running anything."""

from collections import Counter

from hardcase._contest.course_file import Course
from hardcase._judging.results import AppliedLimits, CaseResult, Result, Verdict
from hardcase._report.html.gradebook import gradebook_page
from hardcase._workflows.batch import rows as batch
from hardcase._workflows.batch.class_review import ClassReview, marks_of_rows
from hardcase._workflows.batch.similarity.pairs import Work, similar_pairs
from hardcase._workflows.check.results import CaseTime, CheckReport, ReferenceReport, Timing

MARKUP = '</script></title></pre><img src=x onerror="alert(1)"><b id="injected">&amp;\x1b[2J\u202e'
MARKUP_AS_SHOWN = MARKUP.replace("\x1b", "\\x1b").replace("\u202e", "\\u202e")
TESTS = ("sample", "small", "large")


def result(verdicts, *, message="it differs", evidence=None, **fields):
    cases = tuple(
        CaseResult(
            name=name,
            verdict=Verdict(verdict),
            cpu_s=0.25,
            wall_s=0.3,
            memory_kib=2048,
            message="" if verdict == "AC" else message,
            evidence=None if verdict == "AC" else evidence,
            public=name == "sample",
        )
        for name, verdict in zip(TESTS, verdicts.split(), strict=False)
    )
    usual = {
        "problem": "sum",
        "submission": "a.py",
        "verdict": next((c.verdict for c in cases if c.verdict != "AC"), Verdict.AC),
        "isolation": "namespaces",
        "language": "python",
        "limits": AppliedLimits(time_s=1.0, memory_mib=64, output_mib=8),
        "cases": cases,
        "total_cases": len(TESTS),
    }
    return Result(**(usual | fields))


def row(name, verdicts="AC AC AC", *, message="it differs", problem="sum", **submission):
    return batch.BatchRow(
        submission=batch.BatchSubmission(id=name, problem=problem, **submission),
        page="page.html",
        result=result(verdicts, message=message),
        max_score=1.0,
        total_cases=len(TESTS),
    )


def save_gradebook(path, rows, skipped=(), *, by_student=False):
    tests = tuple(batch.CaseInfo(name, name == "sample") for name in TESTS)
    problems = sorted({row.submission.problem for row in rows} - {""})
    summary = batch.BatchSummary(
        problems={
            name: batch.ProblemInfo(name=name, title=name, tests=tests, max_score=1.0)
            for name in problems
        },
        submissions=len(rows),
        graded=len(rows),
        reused=0,
        unreadable=0,
        verdicts={"sum": Counter(row.verdict for row in rows)},
        faults={},
        skipped=len(skipped),
    )
    first = rows[0].submission
    copies = [Work(first.id, who, "python", f"{first.id} = 1") for who in "ab"]
    review = ClassReview(
        marks=marks_of_rows(rows, (), summary, Course(), None, print),
        by_student=by_student,
        similar=similar_pairs(first.problem, copies, (), 1, 0),
    )
    page = gradebook_page(summary, rows, skipped, review, with_feedback=True)
    path.write_text("".join(page), "utf-8")
    return path


def check_report(name="accepted/fast.py", fault="too near the limit"):
    def reference(name, status, limit_s, times, **fields):
        cases = tuple(
            CaseTime(name=test, verdict=Verdict.AC, cpu_s=cpu_s, memory_kib=1024)
            for test, cpu_s in zip(TESTS, times, strict=True)
        )
        return ReferenceReport(
            name=name,
            status=status,
            verdict=Verdict.AC,
            time_limit_s=limit_s,
            slowest=Timing(case="large", cpu_s=times[-1], runs_s=(times[-1],) * 3),
            cases=cases,
            **fields,
        )

    return CheckReport(
        problem="sum",
        status="failed",
        isolation="namespaces",
        time_limit_s=1.0,
        memory_limit_mib=64,
        accepted_margin=2.0,
        too_slow_margin=1.5,
        total_cases=3,
        references=(
            reference(name, "ok", 5.0, (0.0, 0.05, 0.5)),
            reference("accepted/slow.c", "failed", 1.0, (0.01, 0.1, 1.0), faults=(fault,)),
            ReferenceReport(name="accepted/a.hs", status="skipped", notes=("no Haskell",)),
        ),
    )
