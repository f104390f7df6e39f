"""`judge audit BENCHMARK --fix --out`: a few more tests for each task, in its own layout."""

import json

import pytest
from batch.loopback_cluster import Cluster
from benchmarks.records import write_lines

import hardcase
from hardcase import Submission
from hardcase._formats.sources import many_problems_at
from hardcase._jobs.local import LocalExecutor
from hardcase._workflows.audit.benchmark.run import BenchmarkAuditOptions, audit_benchmark

RIGHT = ["return max(xs)", "return sorted(xs)[-1]", "return -min(-x for x in xs)"]
WRONG = "return max(xs[1:] or xs)"
EXAMPLES = [([1, 5, 3], 5), ([2, 2, 7, 4], 7), ([3], 3)]
ASSERTIONS = [f"assert top({given}) == {answer}" for given, answer in EXAMPLES]
CALLS = {"inputs": [[x] for x, _ in EXAMPLES], "outputs": [[y] for _, y in EXAMPLES]}
LINES = [{"input": json.dumps(x), "output": str(y)} for x, y in EXAMPLES]
TEXTS = [{"input": f"{len(x)}\n{' '.join(map(str, x))}\n", "output": f"{y}\n"} for x, y in EXAMPLES]
MAIN = "if __name__ == '__main__':\n    input()\n    print(top([*map(int, input().split())]))\n"


def program(body):
    return f"def top(xs):\n    {body}\n{MAIN}"


COMPLETED = {
    "entry_point": "top",
    "prompt": "def top(xs):\n",
    "canonical_solution": f"    {RIGHT[0]}\n",
}
LAYOUTS = {
    "HumanEval": COMPLETED | {"test": "def check(top):\n    " + "\n    ".join(ASSERTIONS)},
    "MBPP": {"test_list": ASSERTIONS, "code": program(RIGHT[0])},
    "EvalPlus": COMPLETED | {"base_input": CALLS["inputs"], "plus_input": []},
    "APPS": {"input_output": json.dumps(CALLS | {"fn_name": "top"})},
    "LiveCodeBench": {
        "public_test_cases": json.dumps(LINES),
        "private_test_cases": "",
        "metadata": '{"func_name": "top"}',
    },
    "CodeContests": {"public_tests": TEXTS},
    "pairs": {"tests": TEXTS},
    "pytest": {"test": "def test_top():\n    " + "\n    ".join(ASSERTIONS)},
}


def audited(tmp_path, engine, record, bodies):
    benchmark = write_lines(tmp_path / "b.jsonl", {"task_id": 1} | record)
    samples = ({"task_id": 1, "id": each, "solution": program(each)} for each in bodies)
    options = BenchmarkAuditOptions(
        solutions=(write_lines(tmp_path / "s.jsonl", *samples),), out=tmp_path / "out.jsonl"
    )
    tasks = many_problems_at(str(benchmark)).tasks
    (report,) = audit_benchmark(LocalExecutor(engine), tasks, options, lambda: None, pytest.fail)
    return report


@pytest.mark.parametrize(
    "layout", [pytest.param(x, marks=[pytest.mark.slow] * (x != "HumanEval")) for x in LAYOUTS]
)
def test_the_stronger_benchmark_rejects_what_only_looked_right(tmp_path, engine, layout):
    report = audited(tmp_path, engine, LAYOUTS[layout], [*RIGHT, WRONG, "return 0"])
    assert (report.status, report.exposed) == ("stronger", [WRONG]), report
    before, after = (hardcase.load_problem(tmp_path / x) for x in ("b.jsonl", "out.jsonl"))
    unseen = "return __import__('heapq').nlargest(1, xs)[0]"
    pairs = [(before, WRONG), (after, WRONG), (after, unseen)]
    graded = ((task, Submission(program(x), "python", whole_program=True)) for task, x in pairs)
    verdicts = [each.verdict for each in hardcase.grade_pairs(graded, sandbox="auto")]
    assert verdicts == ["AC", "WA", "AC"]


def test_where_the_solutions_split_nothing_is_added(tmp_path, engine):
    report = audited(tmp_path, engine, LAYOUTS["MBPP"], [WRONG, f"{WRONG} + 0"])
    assert report.status == "split" and not report.added
    assert sorted(map(len, report.splits[0].answers.values())) == [1, 2]
    assert json.loads((tmp_path / "out.jsonl").read_text())["test_list"] == ASSERTIONS


TRIANGLE = ["xs * (xs + 1) // 2", "(xs * xs + xs) // 2", "(xs + 1) * xs >> 1"]


@pytest.mark.parametrize(
    ("text", "last", "least", "digits"),
    [
        ("Sum 1 to xs.", TRIANGLE[2], 0, 4),
        ("Sum 1 to xs, where xs is a positive integer.", TRIANGLE[2], 1, 4),
        ("Sum 1 to xs. xs is less than 10.", f"{TRIANGLE[2]} or None", 1, 1),
    ],
    ids=["agreed", "ruled out", "disputed"],
)
def test_an_edge_is_added_only_if_all_agree_and_the_statement_allows(
    tmp_path, engine, text, last, least, digits
):
    tests = [f"assert top({n}) == {n * (n + 1) // 2}" for n in (3, 4, 7)]
    record = {"text": text, "test_list": tests, "code": program(f"return {TRIANGLE[0]}")}
    report = audited(tmp_path, engine, record, [f"return {x}" for x in (TRIANGLE[1], last)])
    numbers = [json.loads(each.test.input)[0] for each in report.added]
    assert (report.status, report.exposed) == ("stronger", [])
    assert (min(numbers), len(str(max(numbers)))) == (least, digits)


def test_a_rerun_resumes(tmp_path, engine, monkeypatch):
    first = audited(tmp_path, engine, LAYOUTS["MBPP"], [])
    monkeypatch.setattr("hardcase._workflows.audit.benchmark.run.audit_task", None)
    assert first.added and audited(tmp_path, engine, LAYOUTS["MBPP"], []) == first


def test_the_command(tmp_path, judge):
    write_lines(tmp_path / "b.jsonl", {"task_id": 1} | LAYOUTS["MBPP"], {"test_list": ["assert 1"]})
    assert "--out" in judge("audit", "b.jsonl", "--fix", cwd=tmp_path).stderr
    assert (
        "being read" in judge("audit", "b.jsonl", "--fix", "--out", "b.jsonl", cwd=tmp_path).stderr
    )
    write_lines(tmp_path / "b.jsonl", {"task_id": 7} | LAYOUTS["MBPP"], {"test_list": ["assert 1"]})
    done = judge("audit", "b.jsonl", "--fix", "--out", "o.jsonl.gz", cwd=tmp_path)
    assert (
        done.returncode == 0 and "for 1 of 2 tasks" in done.stdout and "Not audited" in done.stdout
    )
    assert list(hardcase.load_benchmark(tmp_path / "o.jsonl.gz")) == ["7", "1"]


@pytest.mark.slow
def test_on_a_cluster(tmp_path, judge):
    pytest.importorskip("distributed")
    write_lines(tmp_path / "b.jsonl", LAYOUTS["MBPP"])
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("one")
        done = judge("audit", tmp_path / "b.jsonl", "--scheduler", cluster.address, "--json")
    assert done.returncode == 1 and done.json["tasks"][0]["status"] == "stronger"
