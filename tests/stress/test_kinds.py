"""Problems whose output is judged by a program."""

import pytest
from support import write_tree

# Any place of the greatest number will do.
CHECKER = """#include <stdio.h>
int n, a[999], best = -1000, place;
int main(int count, char **args) {
    FILE *input = fopen(args[1], "r");
    fscanf(input, "%d", &n);
    for (int i = 0; i < n; i++) if (fscanf(input, "%d", a + i) && a[i] > best) best = a[i];
    FAULT;
    return scanf("%d", &place) == 1 && place >= 0 && place < n && a[place] == best ? 42 : 43;
}
"""
INTERACTOR = """#include <stdio.h>
int n, said;
int main(int count, char **args) {
    fscanf(fopen(args[1], "r"), "%d", &n);
    printf("1 %d\\n", n);
    fflush(stdout);
    return scanf("%d", &said) == 1 && said == n ? 42 : 43;
}
"""
FIRST = "for (int i = 0; i < n; i++) if (a[i] == best) { best = i; break; }"
LAST = "for (int i = n; i--;) if (a[i] == best) { best = i; break; }"
CHECKED = """input: |
  n: int 1..4
  a: array n of int 0..1
checker: checker.c
tests: [{name: t, draw: {n: 1}}]
"""


def checked(greatest, reference=FIRST, checker_fault=""):
    files = {"problems/checker.c": CHECKER.replace("FAULT", checker_fault)}
    return greatest.make(CHECKED, files, reference)


@pytest.mark.slow
def test_another_right_answer_is_no_failure_and_a_wrong_one_is(greatest):
    found = checked(greatest).stress(LAST, "--json").json
    assert (found["verdict"], found["exhausted"], found["tried"]) == (None, True, 30)
    assert greatest.stress("best = 0", "--json").json["input"] == "2\n0 1\n"


def test_a_checker_that_crashes_is_not_the_submission_s_fault(greatest):
    done = checked(greatest, checker_fault="if (n == 3) return 1").stress(LAST)
    assert (done.returncode, done.stdout) == (3, "")
    assert "checker" in done.stderr


def test_a_reference_that_the_checker_rejects_is_blamed_first(greatest):
    done = checked(greatest, reference="best = 0").stress("best = 0")
    assert done.returncode == 3
    assert "right.c gets WA" in done.stderr


def test_an_interactive_failure_is_shrunk_and_shown_as_a_transcript(greatest):
    body = "input: |\n  n: int 1..1000\ninteractor: talk.c\ntests: [{name: t, draw: {}}]\n"
    greatest.make(body, {"problems/talk.c": INTERACTOR})
    found = greatest.stress("best %= 100", "--json").json
    assert (found["input"], found["expected"]) == ("100\n", None)
    assert found["transcript"] == "<1 100\n>0"


def test_without_a_reference_it_asks_for_one(greatest):
    text = 'format: 1\ninput: "n: int 1..9"\ntests: [{name: t, input: "1", output: "1"}]\n'
    write_tree(greatest.folder, {"bare.yaml": text})
    done = greatest.judge("stress", "bare.yaml", greatest.program(""))
    assert done.returncode == 2
    assert "--against FILE" in done.stderr


def test_earning_fewer_points_than_the_reference_is_a_failure(greatest):
    half_unless_first = (
        'scanf("%d", &place); int first = 0; while (a[first] != best) first++;'
        'char path[999]; sprintf(path, "%s/score_multiplier.txt", args[3]);'
        'fputs(place == first ? "0.8" : "0.5", fopen(path, "w")); return 42'
    )
    checked(greatest, checker_fault=half_unless_first)
    assert greatest.stress(FIRST, "--json").json["input"] is None
    done = greatest.stress(LAST)
    assert done.returncode == 1
    assert done.stdout.startswith("input\n  2\n  0 0\n")
    assert "AC  accepted, but for only 50% of the points" in done.stdout
