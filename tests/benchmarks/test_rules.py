"""Each official rule, at the points where it differs from plain equality."""

import pytest

from hardcase._formats.benchmarks.apps_rules import AppsTextRule, AppsValueRule, TacoTextRule
from hardcase._formats.benchmarks.code_contests import CodeContestsRule
from hardcase._formats.benchmarks.evalplus_rule import EvalPlusRule
from hardcase._formats.benchmarks.livecodebench import LiveCodeBenchTextRule, LiveCodeBenchValueRule
from hardcase._problem.function_tasks import Call
from hardcase._problem.plain_data import dumps

APPS, TACO = AppsTextRule(), TacoTextRule()
CONTESTS, LIVE = CodeContestsRule(), LiveCodeBenchTextRule()


def call(expected, returned, arguments=()):
    return Call(dumps(list(arguments)), dumps(expected), dumps(returned))


@pytest.mark.parametrize(
    ("rule", "answer", "output", "match"),
    [
        (APPS, "1 2\n3\n", " 1 2 \n\n3", "right"),
        (APPS, "0.333333\n", "0.3333333333\n", "right"),
        (APPS, "1 2\n3\n", "3\n2 1 1\n", "lenient"),
        (APPS, "1000000\n", "1000001\n", "lenient"),
        (APPS, "0.1234 5\n", "0.1231 5\n", "lenient"),
        (APPS, "1 2\n", "1\n2\n", "wrong"),
        (APPS, "YES\n", "yes\n", "wrong"),
        (TACO, "12 34\n", "12 34\r\n\n", "right"),
        (TACO, "12 34\n56\n", "12 34 \n56\n", "wrong"),
        (TACO, "1\n0\n", "00 11\n", "lenient"),
        (CONTESTS, "YES 0.5\n", "yes\n0.500001", "right"),
        (CONTESTS, "0.5", "0.50002", "wrong"),
        (CONTESTS, "9007199254740993", "9007199254740992", "lenient"),
        (CONTESTS, "10", "1_0", "wrong"),
        (LIVE, "1 2\n", "1.0  2\n\n", "right"),
        (LIVE, "0011\n", "11\n", "lenient"),
        (LIVE, "0.5\n", "0.5000001\n", "wrong"),
        (LIVE, "1\n2\n", "1\n\n2\n", "wrong"),
        (LIVE, "1\n", "sNaN\n", "wrong"),
    ],
)
def test_text(rule, answer, output, match):
    assert rule.match(answer.encode(), output.encode()) == match


@pytest.mark.parametrize(
    ("rule", "expected", "returned", "match"),
    [
        (AppsValueRule(), [1, 2], (1, 2), "right"),
        (AppsValueRule(), [5], 5, "right"),
        (AppsValueRule(), [[[1, 2]]], [(1, 2)], "right"),
        (AppsValueRule(), [[1, 2]], [(1, 2)], "wrong"),
        (AppsValueRule(), [1, 2], 1, "lenient"),
        (AppsValueRule(), [0.3], 0.1 + 0.2, "wrong"),
        (LiveCodeBenchValueRule(), [1, 2], (1, 2), "right"),
        (LiveCodeBenchValueRule(), [5], 5, "wrong"),
        (EvalPlusRule("humaneval", "f", 0), [0.3], [0.1 + 0.2], "right"),
        (EvalPlusRule("humaneval", "f", 0), [0.3], (0.3,), "wrong"),
        (EvalPlusRule("humaneval", "f", 0), [0.3, 1], [0.1 + 0.2, 1], "wrong"),
        (EvalPlusRule("humaneval", "f", 0.1), [[1.0]], [[1.05]], "right"),
        (EvalPlusRule("humaneval", "f", 0.1), [[1.0]], [1.0], "wrong"),
        (EvalPlusRule("humaneval", "f", 0.1), 10**9, 10**9 + 1, "lenient"),
        (EvalPlusRule("humaneval", "Diff", 0), [1, 2], [2, 1], "wrong"),
        (EvalPlusRule("mbpp", "Diff", 0), [1, 2], (2, 1), "right"),
        (EvalPlusRule("mbpp", "Diff", 0), [1, 2], [2, 1, 1], "lenient"),
        (EvalPlusRule("mbpp", "Diff", 0), [1, 2], None, "wrong"),
        (EvalPlusRule("mbpp", "check_str", 0), object(), True, "right"),
        (EvalPlusRule("mbpp", "check_str", 0), None, object(), "wrong"),
        (EvalPlusRule("mbpp", "are_equivalent", 0), True, "anything", "lenient"),
        (EvalPlusRule("mbpp", "sum_div", 0), 7, 0, "lenient"),
    ],
)
def test_values(rule, expected, returned, match):
    assert rule.match(call(expected, returned), []) == match


def test_evalplus_keeps_its_tolerance_once_a_float_has_been_expected():
    rule, mixed = EvalPlusRule("mbpp", "f", 0), call([0.3, 1], [0.1 + 0.2, 1])
    assert rule.match(mixed, [call(1, 1)]) == "wrong"
    assert rule.match(mixed, [call(0.5, 0.5)]) == "right"


def test_evalplus_tasks_with_a_second_right_answer():
    roots = EvalPlusRule("humaneval", "find_zero", 1e-4)
    assert roots.match(call(2.0, -2.0, [[-4, 0, 1]]), []) == "right"
    assert roots.match(call(2.0, 0.0, [[-4, 0, 1]]), []) == "wrong"
    assert EvalPlusRule("mbpp", "surface_Area", 0).match(call(84, 96, [6, 4]), []) == "right"
    digits = EvalPlusRule("mbpp", "digit_distance_nums", 0)
    assert digits.match(call(4, 5, [123, 4]), []) == "wrong"
    assert digits.match(call(3, 4, [123, 4]), []) == "right"
