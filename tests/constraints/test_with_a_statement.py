"""`stress`, `infer` and `new` on problems that have a statement."""

import json

import pytest
from support import write_tree

PROGRAM = """#include <stdio.h>
int n, a[100001]; long long sum;
int main(void) {
    if (scanf("%d", &n) != 1) return 9;
    for (int i = 0; i < n && scanf("%d", a + i) == 1; i++) sum += a[i];
    FAULT;
    printf("%lld\\n", sum);
}
"""
STATEMENT = """# Harvest

Time limit: 2 seconds

## Input

The first line has an integer $n$ ($2 \\le n \\le 3000$). The second line has $n$ integers
$w_1, \\ldots, w_n$ ($5 \\le w_i \\le 777$). EXTRA

## Output

Print their sum. OUTPUT

## Sample Input 1

```
3
10 20 30
```

## Sample Output 1

```
60
```
"""
STRESS = ("stress", "a.c", "--against", "right.c", "--budget", 999)


@pytest.fixture
def run(judge, tmp_path):
    def run(*args, fault="", extra="", output="", statement=STATEMENT):
        files = {"right.c": PROGRAM.replace("FAULT", ""), "a.c": PROGRAM.replace("FAULT", fault)}
        files["statement.md"] = statement.replace("EXTRA", extra).replace("OUTPUT", output)
        write_tree(tmp_path, files)
        return judge(*args, cwd=tmp_path)

    return run


def test_a_statement_alone_gives_a_valid_failure_at_its_bounds(run):
    done = run(*STRESS, "--json", fault="if (a[n - 1] == 777) sum--")
    found = json.loads(done.stdout)
    assert (found["input"], found["sizes"]) == ("2\n5 777\n", {"n": 2})
    assert (found["conclusion"], found["validated"], found["limits"]["time_s"]) == (
        "wrong",
        True,
        2,
    )
    assert "statement from statement.md" in done.stderr


@pytest.mark.slow
def test_the_largest_input_is_tried_early(run):
    found = json.loads(run(*STRESS[:-1], 20, "--json", fault="if (n == 3000) for (;;);").stdout)
    assert (found["verdict"], found["sizes"]) == ("TLE", {"n": 3000})
    assert found["tried"] < 100


def test_with_a_sentence_unread_the_programs_only_differ(run):
    done = run(
        *STRESS, fault="if (n == 2) sum--", extra="It is guaranteed that the harvest is good."
    )
    assert done.returncode == 1
    assert "the two programs differ" in done.stdout
    assert "wrong answer" not in done.stdout
    assert "  - It is guaranteed that the harvest is good." in done.stdout


def test_where_several_outputs_are_right_no_difference_accuses(run):
    done = run(*STRESS[:-1], 1, "--json", fault="sum++", output="If there are several, print any.")
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdict"]) == (0, None)
    assert "--checker" in found["advice"]


def test_an_interactive_problem_is_refused(run):
    done = run(*STRESS, extra="This is an interactive problem.")
    assert done.returncode == 2
    assert "no interactor" in done.stderr


@pytest.mark.slow
def test_a_sanitizer_shows_an_overrun_that_the_output_hides(run):
    found = json.loads(run(*STRESS, "--json", fault="volatile int i = a[100001 * (n > 2)]").stdout)
    assert (found["verdict"], found["sizes"]) == ("RTE", {"n": 3})
    assert "sanitizers" in found["notes"][0]


def test_nothing_is_within_the_limit_at_a_guessed_bound(run):
    unbounded = STATEMENT.replace("($2 \\le n \\le 3000$)", "")
    slowest = ("stress", "a.c", "--slowest", "--budget", 0.3)
    assert "within the limit" not in run(*slowest, statement=unbounded).stdout
    assert "within the limit" in run(*slowest, "--where", "2 ≤ n ≤ 50", statement=unbounded).stdout


def test_infer_takes_a_statement_from_standard_input(judge, tmp_path):
    write_tree(tmp_path, {"tests/1.in": "3\n10 20 30\n", "tests/1.ans": "60\n"})
    text = STATEMENT.replace("EXTRA", "No two neighbours add up to 13.")
    done = judge("infer", "tests", "--statement", "-", "--json", cwd=tmp_path, input=text)
    found = json.loads(done.stdout)
    assert found["format"].startswith("n: int 2..3000  ")
    assert found["unread"] == ["No two neighbours add up to 13."]


def test_new_makes_tests_at_full_size(run, tmp_path):
    done = run("new", "harvest", "--from", "statement.md", "--solution", "right.c", "--root", ".")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "testdata/harvest/largest-all-max.ans").read_text() == f"{3000 * 777}\n"
    assert (tmp_path / "testdata/harvest/least.in").read_text() == "2\n5 5\n"
    assert 'title: "Harvest"\nlimits: {time: 2,' in (tmp_path / "problems/harvest.yaml").read_text()


def test_new_marks_what_it_could_not_read(run, tmp_path):
    unbounded = STATEMENT.replace("2 \\le n \\le 3000", "n \\ge 2")
    done = run(
        "new",
        "harvest",
        "--from",
        "statement.md",
        "--solution",
        "right.c",
        "--root",
        ".",
        statement=unbounded,
    )
    assert done.returncode == 1
    assert "does not give the greatest value of n" in done.stdout
    assert "n: int 2..?" in (tmp_path / "problems/harvest.yaml").read_text()
    assert not (tmp_path / "testdata").exists()
    assert "a gap is left here" in run("gen", "harvest").stderr


def test_infer_takes_its_samples_from_the_statement(run):
    assert run("infer", ".").stdout.startswith("n: int 2..3000")


@pytest.mark.parametrize(
    ("story", "gaps"), [("Ann always wakes early.", 0), ("One of the weights is always even.", 1)]
)
def test_new_stops_for_a_rule_of_the_story_but_not_for_narration(run, story, gaps):
    statement = STATEMENT.replace("## Input", f"{story}\n\n## Input")
    done = run("new", "harvest", "--from", "statement.md", "--json", statement=statement)
    assert len(json.loads(done.stdout)["gaps"]) == gaps
    assert story in done.stdout + done.stderr
