"""The streaming comparer agrees with a plain one, wherever the chunks happen to end."""

import math
import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardcase._blob import Blob
from hardcase._judging import compare as comparing
from hardcase._judging.compare import compare, tolerance
from hardcase._problem.model import Comparison

NUMBER = re.compile(rb"[+-]?(\d*\.\d+|\d+\.?)([eE][+-]?\d+)?")
TOKENS = [
    *(
        b"0",
        b"-0",
        b"1",
        b"+1",
        b"01",
        b"1.",
        b"1.0",
        b"1.05",
        b"1.1",
        b".9",
        b"10",
        b"1e1",
        b"1E1",
    ),
    *(b"11", b"100", b"0.3", b"0.4", b"-1", b"0.00105e3", b"000000.5e-0", b"0.50", b"1e999"),
    *(b"a", b"A", b"ab", b"yes", b"YES", b"nan", b"inf", b"1_0", b"0x1", b"1e", b"1.2.3", b"-"),
    *(b"\xc3\xa9", b"\xc3\x89", b"\xff", b"\0", b"\x1c", b"\xa0"),
]
GAPS = [b" ", b" ", b"\n", b"\n", b"  ", b" \n", b"\r\n", b"\n\n", b"\t", b"\n ", b" \t\n\f\v", b""]
parts = st.lists(st.tuples(st.sampled_from(GAPS), st.sampled_from([*TOKENS, b""])), max_size=7)
rules = st.builds(
    Comparison,
    rule=st.sampled_from(["tokens", "lines", "exact"]),
    ignore_case=st.booleans(),
    absolute_tolerance=st.sampled_from([None, None, 0.0, 0.1, 1.0]),
    relative_tolerance=st.sampled_from([None, None, 0.1]),
    exact_integers=st.booleans(),
)


class Chopped(Blob):
    def __init__(self, content, size):
        self.content, self.size = content, size

    def chunks(self):
        for start in range(0, len(self.content), self.size):
            yield self.content[start : start + self.size]


@st.composite
def near_pairs(draw):
    """An answer, and an output that is the same but for a few changes."""
    answer = [piece for pair in draw(parts) for piece in pair] + [draw(st.sampled_from(GAPS))]
    output = list(answer)
    for index in draw(st.lists(st.integers(0, len(answer) - 1), max_size=2)):
        if index % 2 == 0:
            output[index] = draw(st.sampled_from(GAPS))
        else:
            at = TOKENS.index(answer[index] or b"0") + draw(st.integers(-3, 3))
            output[index] = TOKENS[at % len(TOKENS)]
    return b"".join(answer), b"".join(output)


def tokens_agree(expected, got, rule):
    if expected == got:
        return True
    if rule.absolute_tolerance is None and rule.relative_tolerance is None:
        return False
    if not all(NUMBER.fullmatch(t) and math.isfinite(float(t)) for t in (expected, got)):
        return False
    if rule.exact_integers and re.fullmatch(rb"[+-]?\d+", expected):
        return False
    for kind in (float, Fraction):
        wanted, value = kind(expected.decode()), kind(got.decode())
        absolute, relative = (
            kind(str(limit or 0)) for limit in (rule.absolute_tolerance, rule.relative_tolerance)
        )
        if abs(wanted - value) <= max(absolute, relative * abs(wanted)):
            return True
    return False


def naive(answer, output, rule):
    def pieces(content):
        content = content.lower() if rule.ignore_case else content
        if rule.rule == "tokens":
            return content.split()
        if rule.rule == "lines":
            content = b"\n".join(line.rstrip() for line in content.split(b"\n")).rstrip()
        return re.findall(rb"\s+|\S+", content)

    expected, got = pieces(answer), pieces(output)
    return len(expected) == len(got) and all(
        tokens_agree(one, other, rule) for one, other in zip(expected, got, strict=True)
    )


@pytest.mark.slow
@settings(max_examples=1500, derandomize=True, deadline=None, database=None)
@given(near_pairs(), rules, st.integers(1, 9), st.integers(1, 9))
def test_verdict_and_report_do_not_depend_on_chunking(pair, rule, one_size, other_size):
    answer, output = pair
    whole = compare(Chopped(answer, 999), Chopped(output, 999), rule)
    assert (whole is None) == naive(answer, output, rule)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(comparing, "_SMALL_BYTES", 0)
        assert compare(Chopped(answer, one_size), Chopped(output, other_size), rule) == whole
    if whole:
        assert all(text.isprintable() for text in (whole.message, *whole.expected, *whole.got))
        assert whole.got_lines == len(output.removesuffix(b"\n").split(b"\n")) * bool(output)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(near_pairs(), st.booleans(), st.integers(1, 4))
def test_placeholders_for_long_tokens_compare_as_the_tokens_do(pair, ignore_case, long_from):
    rule = Comparison(ignore_case=ignore_case, absolute_tolerance=0.1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tolerance, "_BATCH_BYTES", long_from)
        difference = compare(*(Chopped(content, 3) for content in pair), rule)
    assert (difference is None) == naive(*pair, rule)
