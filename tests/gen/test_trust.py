"""Data follows the bounds, and no answer is pinned on a doubtful reference's word."""

import re

import pytest

from hardcase._errors import JudgeError, ProblemError
from hardcase._workflows.check.run import CheckOptions, check

YAML, ACCEPTED = "problems/double.yaml", "reference/double/accepted/"
IN_C = """#include <stdio.h>
int table[4];
int main(void) { long n; scanf("%%ld", &n); %s; printf("%%ld\\n", 2 * n); }"""
OVERRUNS = IN_C % "volatile int i = n > 9 ? 4 : 0; n += table[i] + i"
OVERFLOW = r"accepted/b.c has undefined behaviour on test \S+: signed integer overflow"
WRAPS = "print(2 * int(input()) % 2**20)"


def checked(problems):
    report = check(problems.engine, problems.load(), CheckOptions(runs=1))
    return report, {each.name.removeprefix("accepted/"): each for each in report.references}


def add_test(problems, text):
    problems.edit(YAML, "tests:\n", f"tests:\n  - {text}\n")


def test_a_generator_follows_a_bound_and_a_test_that_does_not_is_named(fresh):
    add_test(fresh, '{name: follows, generator: "number.py {n.max-11}"}')
    add_test(fresh, '{name: stays, generator: "number.py 9999999990"}')
    fresh.generate()
    assert (fresh.data / "follows.in").read_text() == "9999999999\n"
    assert checked(fresh)[0].warnings == ()
    fresh.edit(YAML, "10^10", "10^11")
    with pytest.raises(ProblemError, match="judge gen"):
        fresh.load()
    told = fresh.generate().warnings
    assert (fresh.data / "follows.in").read_text() == "99999999999\n"
    assert not fresh.generate(check=True).changes
    (warning,) = checked(fresh)[0].warnings
    assert told == (warning,)
    assert warning.startswith("1 test stayed at n = 10,000,000,000") and "(stays)" in warning
    fresh.edit(YAML, "name: stays", "name: on-purpose")
    fresh.generate()
    assert checked(fresh)[0].warnings == ()


def test_a_bound_that_the_format_lacks_is_refused_with_its_line(fresh):
    add_test(fresh, '{name: x, generator: "number.py {N.max}"}')
    with pytest.raises(ProblemError, match=r"double.yaml:8: .* no N.max \(did you mean n.max"):
        fresh.generate()


def test_the_answers_of_a_reference_with_a_memory_error_are_not_pinned(made):
    before = made.snapshot()
    made.write(ACCEPTED + "a.c", OVERRUNS)
    made.edit(YAML, "samples:", "solution: a.c\nsamples:")
    with pytest.raises(JudgeError, match=r"accepted/a.c has a memory error .* at a.c:3"):
        made.generate()
    assert made.snapshot() == before


def test_answers_that_were_pinned_so_do_not_count_against_another_reference(made, monkeypatch):
    made.write(ACCEPTED + "a.c", OVERRUNS)
    made.edit(YAML, "samples:", "solution: a.c\nsamples:")
    ask = "hardcase._workflows.generate.pinned.SecondOpinions.ask"
    monkeypatch.setattr(ask, lambda *_, is_new: None)
    made.generate()
    report, by_name = checked(made)
    assert (report.status, by_name["double.py"].status) == ("failed", "skipped")
    assert by_name["a.c"].faults[0].startswith("a memory error on random-1: index 4 out of")


def test_other_undefined_behaviour_is_only_reported(made):
    made.write(ACCEPTED + "b.c", IN_C % "volatile int most = 2147483647; most += n > 9")
    report = checked(made)[0]
    assert report.status == "ok"
    for (warning,) in (made.generate().warnings, report.warnings):
        assert re.match(OVERFLOW, warning)


@pytest.mark.slow
def test_an_overflow_is_named_beside_the_disagreement_that_it_causes(made):
    made.write(ACCEPTED + "b.c", IN_C % "volatile int most = 2147483647; if (n > 9) n = most + 1")
    made.edit(YAML, "samples:", "solution: b.c\nsamples:")
    with pytest.raises(JudgeError, match=OVERFLOW):
        made.generate()


@pytest.mark.slow
def test_where_accepted_references_disagree_neither_is_presumed_right(made):
    made.write(ACCEPTED + "wraps.py", WRAPS)
    shown = (
        "found:\n  524288\naccepted/double.py prints:\n  1048576\naccepted/wraps.py prints:\n  0\n"
    )
    report, by_name = checked(made)
    assert shown in report.faults[0]
    assert by_name["double.py"].faults == ("disagrees with accepted/wraps.py",)
    assert by_name["wraps.py"].faults == ("disagrees with accepted/double.py",)
    with pytest.raises(JudgeError, match=shown):
        made.generate()


def test_a_finding_names_the_file_although_another_has_the_same_text(made):
    made.write(ACCEPTED + "one.c", OVERRUNS)
    made.write(ACCEPTED + "two.c", OVERRUNS)
    by_name = checked(made)[1]
    assert all(f"at {name}:3" in by_name[name].faults[0] for name in ("one.c", "two.c"))
