import tracemalloc

import pytest

from hardcase._blob import CHUNK_BYTES, Blob, FileBlob, MemoryBlob
from hardcase._judging.compare import compare
from hardcase._problem.model import Comparison

TOKENS = Comparison()
LINES = Comparison(rule="lines")
EXACT = Comparison(rule="exact")
BLIND = Comparison(ignore_case=True)
ABSOLUTE = Comparison(absolute_tolerance=1e-6)
RELATIVE = Comparison(relative_tolerance=1e-6)
BOTH = Comparison(absolute_tolerance=1e-6, relative_tolerance=1e-6)
INTEGERS = Comparison(relative_tolerance=1e-6, exact_integers=True)
SPACE_SENSITIVE = Comparison(rule="exact", ignore_case=True, absolute_tolerance=0.5)


def differ(answer, output, rule=TOKENS):
    blobs = (MemoryBlob(t.encode() if isinstance(t, str) else t) for t in (answer, output))
    return compare(*blobs, rule)


@pytest.mark.parametrize(
    ("answer", "output", "rule"),
    [
        ("1 2\n3\n", "\n 1\t2\v\f3", TOKENS),
        ("", " \r\n", TOKENS),
        ("1 2\n3\n", "1 2 \t\r\n3\n\n \n", LINES),
        ("Yes\n", "yES", BLIND),
        ("0.0314", "3.14000000e-2", ABSOLUTE),
        ("0.123457", "0.123456", ABSOLUTE),
        ("0.3", "0.4", Comparison(absolute_tolerance=0.1)),
        ("0", "-0.0", RELATIVE),
        ("1000000000", "1000000001", RELATIVE),
        ("0 1e9", "0.0000001 1000000001", BOTH),
        ("Case #1: 5. nan", "Case #1: +.5E1 nan", ABSOLUTE),
        ("7 2.0", "7 2", INTEGERS),
        ("9" * 400, "9" * 400 + "\n", ABSOLUTE),
        ("A  1.0\n", "a  1.25\n", SPACE_SENSITIVE),
    ],
)
def test_accepted(answer, output, rule):
    assert differ(answer, output, rule) is None


@pytest.mark.parametrize("output", ["nan", "inf", "-inf", "1e999", "0x1", "0_1", "1,0", "1e", "١"])  # noqa: RUF001
def test_only_plain_numbers_pass_however_wide_the_tolerance(output):
    assert differ("1", output, Comparison(absolute_tolerance=1e308, relative_tolerance=1e308))


@pytest.mark.parametrize(
    ("answer", "output", "rule", "message"),
    [
        ("137\n", "171\n", TOKENS, "line 1: expected 137, got 171"),
        ("1 2 3\n", "1 5 3\n", TOKENS, "line 1, token 2: expected 2, got 5"),
        ("1\n2\n", "\n\n1\n23\n", TOKENS, "line 4 (line 2 of the answer): expected 2, got 23"),
        ("1\n2\n", "1\n", TOKENS, "line 2: expected 2, got the end of the output"),
        ("1\n", "1\n2\n", TOKENS, "line 2: expected the end of the output, got 2"),
        ("1\n", "", TOKENS, "line 1: expected 1, got no output"),
        ("1\n", " \n", TOKENS, "line 1: expected 1, got only whitespace"),
        ("YES", "Yes", TOKENS, "line 1: expected YES, got Yes (letter case differs)"),
        ("5", "5.0", TOKENS, "line 1: expected 5, got 5.0 (the same number, written differently)"),
        ("5", "5\0", TOKENS, "line 1: expected 5, got 5\\x00"),
        ("5", "\x1b[1m5", TOKENS, "line 1: expected 5, got \\x1b[1m5"),
        ("5", b"\xff5", TOKENS, "line 1: expected 5, got \\xff5"),
        ("5", "\ufeff5", TOKENS, "got \\ufeff5 (the output has U+FEFF, byte-order mark)"),
        ("-5", "\u22125", TOKENS, "(the output has U+2212, minus sign)"),
        ("É", "é", BLIND, "line 1: expected É, got é"),
        ("1\n2\n", "1 2\n", LINES, "line 1, column 2: expected a line break, got 2"),
        ("1 2\n", "1  2\n", LINES, "line 1, column 3: expected 2, got a space"),
        ("1\n2\n", "1\n\n2\n", LINES, "line 2: expected 2, got an empty line"),
        ("1\n", "1", EXACT, "line 1, column 2: expected a line break, got the end of the output"),
        ("1\n", "1\r\n", EXACT, "expected a line break, got a carriage return (\\r)"),
        ("1.0", "1.01", ABSOLUTE, "expected 1.0, got 1.01 (off by 0.01; allowed: 1e-06 absolute)"),
        ("0", "1e-9", RELATIVE, "(off by 1e-09; allowed: 1e-06 relative)"),
        ("1000000000", "1000000001", INTEGERS, "(integers must match exactly)"),
        ("1.0 2\n", "1.25  9\n", SPACE_SENSITIVE, "line 1, column 6: expected 2, got a space"),
        ("1.0 2\n", "3  2\n", SPACE_SENSITIVE, "line 1, token 1: expected 1.0, got 3"),
    ],
)
def test_message(answer, output, rule, message):
    assert message in differ(answer, output, rule).message


def test_context_is_around_the_difference():
    lines = [f"{number}\n" for number in range(1, 501)]
    difference = differ("".join(lines), "".join([*lines[:399], "oops\n", *lines[400:]]))
    assert difference.message == "line 400: expected 400, got oops"
    assert difference.got == ("398", "399", "oops", "401", "402")
    assert (difference.got_from, difference.got_line, difference.got_lines) == (398, 400, 500)
    assert difference.expected[2] == "400"


def test_a_long_line_is_cut_around_the_difference_and_says_so():
    difference = differ("é " * 5000 + "7 " + "é " * 5000, "é " * 5000 + "8 " + "é " * 5000)
    assert difference.message == "line 1, token 5001: expected 7, got 8"
    (line,) = difference.got
    assert line.startswith("[14,950 bytes]… ") and line.endswith(" …[14,952 more bytes]")
    assert " 8 " in line and "\\x" not in line


def test_trailing_spaces_are_spelt_out_where_they_matter():
    assert differ("1\n", "1 \n", EXACT).got == ("1\\x20",)


def test_an_answer_saved_on_windows_is_exactly_the_clean_one(tmp_path):
    (tmp_path / "1.ans").write_bytes("a b\r\nc".encode("utf-16"))
    assert compare(FileBlob(tmp_path / "1.ans", tidy=True), MemoryBlob(b"a b\nc\n"), EXACT) is None


class Repeated(Blob):
    def __init__(self, start, byte, end):
        self.pieces = [start, *[byte * CHUNK_BYTES] * 48, end]

    def chunks(self):
        return iter(self.pieces)


@pytest.mark.parametrize(
    ("answer", "output", "rule", "message"),
    [
        ((b"a", b"a", b"b"), (b"a", b"a", b"c"), TOKENS, f"got …{'a' * 20}c"),
        ((b"a", b"a", b"b"), (b"a", b"a", b"c"), ABSOLUTE, f"got …{'a' * 20}c"),
        ((b"a", b"a", b"b"), (b"A", b"A", b"B"), SPACE_SENSITIVE, None),
        ((b"0.", b"3", b"3"), (b"0.", b"3", b"9"), ABSOLUTE, None),
        ((b"1", b" ", b"2"), (b"1", b" ", b"2 \n"), LINES, None),
        ((b"1", b"\n", b"2"), (b"1", b"\n", b"3"), LINES, "line 12582913: expected 2, got 3"),
    ],
)
def test_memory_is_flat_for_one_huge_token_line_or_gap(answer, output, rule, message):
    blobs = Repeated(*answer), Repeated(*output)
    tracemalloc.start()
    try:
        difference = compare(*blobs, rule)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert difference is None if message is None else message in difference.message
    assert peak < 6 << 20  # each side is 12 MiB
