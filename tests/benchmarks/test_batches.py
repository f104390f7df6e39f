"""`judge batch BENCHMARK SAMPLES`."""

import importlib.util
import itertools
import json

import pytest
from batch.classroom import require, rows_of, verdicts_of
from batch.loopback_cluster import Cluster
from benchmarks.records import ADD, EVALPLUS, HUMANEVAL, MBPP, apps, livecodebench, write_lines
from support import write_tree

import hardcase
from hardcase._formats.load import load_benchmark
from hardcase._formats.sources import many_problems_at
from hardcase._intake.names import NameDecoder
from hardcase._intake.problem_names import ProblemNames
from hardcase._intake.rules import IntakeRules
from hardcase._intake.submissions import read_submissions
from hardcase._judging.grade import GradeOptions
from hardcase._workflows.batch.assignments import Assignments
from hardcase._workflows.batch.pass_at_k import confidence_interval

RIGHT, BASE_ONLY, WRONG = "    return abs(n)\n", "    return n\n", "    return 0\n"


def three_tasks(folder):
    tasks = (EVALPLUS | {"task_id": f"HumanEval/{n}"} for n in range(3))
    return write_lines(folder / "plus.jsonl", *tasks)


def sample(task, code, **more):
    return {"task_id": f"HumanEval/{task}", "completion": code, **more}


def test_the_estimate_is_the_share_of_choices_of_k_samples_with_one_that_passes():
    for passed, k in itertools.product(range(7), range(1, 7)):
        choices = list(itertools.combinations([True] * passed + [False] * (6 - passed), k))
        share = sum(map(any, choices)) / len(choices)
        assert hardcase.pass_at_k(6, passed, k) == pytest.approx(share)
    with pytest.raises(hardcase.UsageError):
        hardcase.pass_at_k(2, 1, 3)


def test_the_interval_is_wilsons_and_narrower_where_tasks_vary_less():
    assert confidence_interval([1] * 8 + [0] * 2) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert confidence_interval([0] * 10) == pytest.approx((0, 0.2775), abs=1e-4)
    low, high = confidence_interval([0.7, 0.9] * 5)
    assert 0.7 < low < 0.8 < high < 0.9


def test_pass_at_k_by_model_and_by_set_of_tests(judge, tmp_path):
    samples = write_lines(
        tmp_path / "samples.jsonl",
        sample(0, RIGHT, model="<a>", Seed=7, passed="theirs", more={"t": 0.5}),
        sample(1, BASE_ONLY, model="<a>"),
        sample(0, WRONG, model="<a>"),
        sample(1, "", model="<a>"),
        sample(0, RIGHT, model="b"),
        sample(9, RIGHT, model="b"),
    )
    command = ("batch", three_tasks(tmp_path), samples, "--out", tmp_path / "out", "--k", "1,2,3")
    done = judge(*command, "--json", "--feedback", "public")
    assert done.returncode == 0
    assert done.json["pass_at_k"] == pytest.approx({"1": 1 / 3, "2": 0.5})
    rates = {(each["model"], each["tests"]): each["pass_at_k"] for each in done.json["pass_rates"]}
    assert rates["<a>", "base"] == {"1": 0.5, "2": 1.0}
    assert rates["<a>", "plus"] == {"1": 0.25, "2": 0.5}
    assert rates["b", "plus"] == {"1": 1.0}
    assert done.json["tasks_without_samples"] == 1
    for warning in ("1 of 3 tasks had no sample", "pass@3 is left out", "leaves out 1 submission"):
        assert warning in done.stderr
    rows = rows_of(tmp_path / "out")
    first = rows["<a>/HumanEval/0#1"]
    assert first["problem"] == first["task_id"] == "HumanEval/0"
    kept = {"model": "<a>", "Seed": 7, "passed": 2, "record_passed": "theirs", "more": {"t": 0.5}}
    assert {key: first[key] for key in kept} == kept
    assert "has no task 'HumanEval/9'" in rows["b/HumanEval/9#1"]["message"]
    page = (tmp_path / "out/index.html").read_text()
    assert "official</td><td>plus</td><td>2</td><td>4</td><td>25.0% (" in page
    feedback = (tmp_path / "out" / rows["<a>/HumanEval/1#1"]["feedback"]).read_text()
    assert "size(-3)" not in feedback and "size(-3)" in page

    again = judge(*command).stdout
    assert "0 graded now, 4 unchanged" in again and "25.0% (" in again


def test_results_that_a_strict_rule_would_refuse_are_counted(judge, tmp_path):
    write_lines(tmp_path / "apps.jsonl", apps(["1 2"], ["1 2 3"]))
    write_tree(tmp_path, {"codes.json": json.dumps({"7": ["print(1, 2, 3)", "print(3, 2, 1)"]})})
    summary = judge("batch", "apps.jsonl", "codes.json", "--out", "o", "--json", cwd=tmp_path).json
    rates = {each["tests"]: each["pass_at_k"]["1"] for each in summary["pass_rates"]}
    assert (summary["lenient"], rates) == (1, {"all": 1.0, "strict": 0.5})
    assert [row["lenient"] for row in rows_of(tmp_path / "o").values()] == [False, True]


def test_records_that_carry_their_own_tests(judge, tmp_path):
    plain = {"task_id": "add", "tests": [{"input": "1 2", "output": "3"}]}
    other = plain | {"tests": [{"input": "1 2", "output": "4"}]}
    samples = write_lines(
        tmp_path / "samples.jsonl",
        plain | {"completion": f"So:\n```py\n{ADD}```"},
        plain | {"id": "own", "source": "print(0)", "language": "python"},
        other | {"id": "other", "completion": ADD},
        HUMANEVAL | {"completion": "    return n + n\n"},
        MBPP | {"solution": "def sum(a, b):\n    return 0\n"},
    )
    done = judge("batch", "auto", samples, "--out", tmp_path / "out", "--from-markdown", "--json")
    assert verdicts_of(tmp_path / "out") == {
        "add#1": "AC",
        "own": "WA",
        "other": "WA",
        "HumanEval/0#1": "AC",
        "11#1": "WA",
    }
    assert (done.json["tasks"], done.json["pass_at_k"]) == (4, {"1": 1.5 / 4})
    assert "tests" not in rows_of(tmp_path / "out")["own"]


def hand_ins(tmp_path, task, files):
    rules = IntakeRules(
        problems=ProblemNames([]),
        auto=False,
        decoder=NameDecoder(),
        tasks=load_benchmark(write_lines(tmp_path / "tasks.jsonl", task)),
    )
    top = write_tree(tmp_path, files) / next(iter(files)).split("/")[0]
    return list(read_submissions(top, rules))


def test_each_benchmarks_own_samples_file(tmp_path):
    live = [{"question_id": "abc1_a", "code_list": ["a", "b"], "graded_list": [True, False]}]
    found = hand_ins(tmp_path, livecodebench([], []), {"l.json": json.dumps(live, indent=4)})
    assert [(each.id, json.loads(each.other_keys)["graded_list"]) for each in found] == [
        *(("abc1_a#1", True), ("abc1_a#2", False))
    ]
    taco = json.dumps([{"task_id": 7, "prompt": "?", "output": ["a"]}])
    assert hand_ins(tmp_path, apps(), {"t.json": taco})[0].files == {"submission.py": b"a"}
    in_order = hand_ins(tmp_path, apps() | {"id": 0}, {"a.json": '[["a", "b"]]'})
    assert [each.problem for each in in_order] == ["0", "0"]
    (program,) = hand_ins(tmp_path, EVALPLUS, {"runs/big/HumanEval_0/0.py": "a"})
    assert (program.problem, program.model, program.whole_program) == ("HumanEval/0", "big", True)


def test_bare_samples_are_in_task_order_and_refused_if_their_number_differs(tmp_path):
    (hand_in,) = hand_ins(tmp_path, MBPP, {"g.json": '[["a"]]'})
    assert hand_in.problem == str(MBPP["task_id"])
    with pytest.raises(hardcase.UsageError, match="2 entries for 1 tasks"):
        hand_ins(tmp_path, MBPP, {"g.json": '[["a"], ["b"]]'})


def test_of_a_completion_and_a_solution_each_harness_takes_its_own(tmp_path):
    both = {"s.jsonl": json.dumps(sample(0, "a", solution="b") | {"test": "", "entry_point": "f"})}
    assert hand_ins(tmp_path, HUMANEVAL, both)[0].files == {"submission.py": b"a"}
    (plus,) = hand_ins(tmp_path, EVALPLUS, both)
    assert plus.files == {"submission.py": b"b"} and not plus.has_own_tests


def test_a_batch_holds_the_tests_of_one_task(tmp_path):
    source = many_problems_at(str(three_tasks(tmp_path)))
    assignments = Assignments(source, GradeOptions(), lambda problem: problem)
    found = [assignments.find(task) for task in source.tasks]
    assert found[0].problem.id == "HumanEval/0"
    assert [each._loaded is not None for each in found] == [True, False, False]


def test_the_wrong_files_are_refused(judge, tmp_path):
    tasks, out = three_tasks(tmp_path), ("--out", tmp_path / "out")
    samples = write_lines(tmp_path / "samples.jsonl", {"task_id": "Mbpp/2", "completion": "a"})
    assert "no other sample has a task there" in judge("batch", tasks, samples, *out).stderr
    assert "comes before" in judge("batch", samples, tasks, *out).stderr


@pytest.mark.slow
def test_a_dask_worker_makes_the_answers_for_itself(judge, tmp_path):
    require(importlib.util.find_spec("distributed"), "dask.distributed")
    samples = write_lines(
        tmp_path / "in.jsonl", sample(0, RIGHT), sample(1, WRONG), sample(0, WRONG)
    )
    with Cluster(tmp_path) as cluster:
        cluster.start_scheduler()
        cluster.start_worker("one")
        where = ("--scheduler", cluster.address, "--out", tmp_path / "out")
        done = judge("batch", three_tasks(tmp_path), samples, *where, "--json")
    assert done.json["pass_at_k"] == {"1": 0.25}
    assert {row["worker"] for row in rows_of(tmp_path / "out").values()} == {"one"}
