"""Generated data for problems that are more than one Python generator and a comparison."""

import pytest

from hardcase._errors import JudgeError, ProblemError
from hardcase._judging.grade import grade
from hardcase._problem.source import source_from_text

YAML = "problems/double.yaml"
SOLUTION = "reference/double/accepted/double.py"
AT_MOST = "import sys\nn = int(input())\nexit(43 if any(n > int(a) for a in sys.argv[1:]) else 42)"
INTERACTOR = """
import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
sys.exit(42 if input() == str(2 * n) else 43)
"""


def test_a_changed_header_reaches_a_compiled_generator(fresh):
    program = '#include <stdio.h>\n#include "lib/n.h"\nint main(void) { puts(N); }\n'
    fresh.write("generators/fixed.c", program)
    fresh.edit(YAML, "draw: {n: max}", "generator: fixed.c")
    for number in (b"5", b"6"):
        fresh.write("generators/lib/n.h", f'#define N "{number.decode()}"\n')
        fresh.generate()
        assert fresh.load().judging.cases[-1].input.read() == number + b"\n"
    fresh.write("generators/fixed.c", "int main(")
    with pytest.raises(JudgeError, match=r"fixed\.c does not build"):
        fresh.generate()


def test_an_interactive_solution_is_tried_against_the_interactor(fresh):
    fresh.write("interactor.py", INTERACTOR)
    fresh.edit(YAML, "samples:", "interactor: interactor.py\nsamples:")
    fresh.generate()
    assert {case.answer.read() for case in fresh.load().judging.cases} == {b""}
    fresh.edit(SOLUTION, "2 *", "3 *")
    with pytest.raises(JudgeError, match="gets WA on test sample-1"):
        fresh.generate()


def test_a_deleted_checker_is_not_replaced_by_the_comparison(made):
    made.write("any.py", "exit(42)")
    made.edit(YAML, "samples:", "checker: any.py\nsamples:")
    made.load()
    (made.root / "any.py").unlink()
    with pytest.raises(ProblemError, match=r"any\.py does not exist"):
        made.load()


def test_groups_give_points_and_their_own_bounds(made):
    made.edit(
        YAML,
        "samples:",
        "groups:\n"
        "  - {name: random, points: 40, validator_args: 4000000000}\n"
        "  - {name: largest, points: 60, validator_args: 9000000000, requires: random}\n"
        "samples:",
    )
    narrow = source_from_text("print(2 * int(input()) % 2**33)", language="python")
    result = grade(made.engine, made.load(), narrow)
    assert (result.score, result.max_score) == (40, 100)
    made.write("small.py", AT_MOST)
    made.edit(YAML, "samples:", "validators: small.py\nsamples:")
    with pytest.raises(JudgeError, match="invalid input for test largest"):
        made.generate()
