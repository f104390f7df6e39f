"""What a statement promises outside its bounds is either used or quoted."""

import pytest

from hardcase._errors import UsageError
from hardcase._statements.constraints.facts import facts_of
from hardcase._statements.constraints.stated_format import read_format
from hardcase._statements.constraints.text.notation import MATH, MATH_END
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.read import parse

LIST = (
    "The first line has $n$ ($1 \\le n \\le 9$). The second line has $n$ integers"
    " $a_1, \\ldots, a_n$ ($-9 \\le a_i \\le 9$)."
)


def document(told=LIST, story="", output=""):
    return parse(f"# T\n\n{story}\n\n## Input\n\n{told}\n\n## Output\n\n{output}\n", "markdown")


def stated(*parts, sample="3\n5 1 4\n", where=(), **named):
    return read_format(document(*parts, **named), where, [sample.encode()])


@pytest.mark.parametrize(
    ("section", "sentence"),
    [
        ("story", "No two runners have the same time."),
        ("story", "One of the cards is always even."),
        ("story", "There is at least one entrance."),
        ("story", "The lake is a simple polygon."),
        ("story", "All powers are pairwise distinct."),
        ("story", "You may assume that Ann wins."),
        ("story", "The result is guaranteed to stay the same if a pole is moved."),
        ("output", "It is guaranteed that an answer exists."),
        ("output", "You can assume that it exists."),
    ],
)
def test_a_rule_outside_the_input_section_is_quoted(section, sentence):
    reading = stated(**{section: sentence})
    assert [each.quote for each in reading.unread] == [sentence]
    assert not reading.is_complete


@pytest.mark.parametrize(
    "story",
    [
        "Find a subset such that no two of its cards are neighbours.",
        "A hand is called good if there is at least one ace.",
        "It can be shown that the answer always exists.",
        "It is guaranteed that all $a_i$ are distinct.",
    ],
)
def test_the_task_and_a_promise_that_was_used_leave_it_fully_read(story):
    assert stated(story=story).is_complete


@pytest.mark.parametrize(
    ("sentence", "valid", "invalid"),
    [
        (r"There is an $i$ such that $a_i \ge 1$.", "-9 1", "0 0"),
        (r"There exists $i$ ($1 \le i \le n$) such that $a_i = 4$.", "-9 4", "3 5"),
        ("$a_i < 2$ for some $i$.", "9 1", "2 2"),
        ("At least one of the numbers is positive.", "-9 1", "0 -1"),
        ("It is guaranteed that at least one $a_i$ is non-zero.", "0 -1", "0 0"),
        ("At least one element is greater than 4.", "0 5", "4 4"),
        ("There is at least one positive number.", "-9 1", "0 0"),
    ],
)
def test_what_holds_of_one_value_is_not_asked_of_all(sentence, valid, invalid):
    reading = stated(f"{LIST} {sentence}")
    assert reading.is_complete
    assert not reading.format.fault(f"2\n{valid}\n".encode())
    assert reading.format.fault(f"2\n{invalid}\n".encode())


def test_at_least_one_cell_of_a_grid():
    reading = stated(
        "The first line has $h$ and $w$ ($1 \\le h, w \\le 9$). Each of the next $h$ lines has a"
        " string $S_i$ of $w$ characters `.` and `#`. There is at least one $(i,j)$ such that"
        " $S_{i,j} =$ `#`.",
        sample="2 2\n#.\n.#\n",
    )
    assert not reading.format.fault(b"2 2\n..\n.#\n")
    assert reading.format.fault(b"2 2\n..\n..\n")


def test_at_least_one_line_of_many_is_quoted_and_not_asked_of_all():
    reading = stated(
        "The first line has $q$ ($1 \\le q \\le 9$). Each of the next $q$ lines has $t_i$ and $x_i$"
        " ($1 \\le t_i, x_i \\le 3$). There is an $i$ such that $t_i \\ge 2$.",
        sample="2\n2 1\n3 3\n",
    )
    assert len(reading.unread) == 1
    assert not reading.format.fault(b"2\n1 1\n2 1\n")


@pytest.mark.parametrize(
    ("output", "has_several"),
    [
        ("Print two positive integers whose sum is $n$.", True),
        ("Output a permutation such that neighbours differ by two or more.", True),
        ("Print the number of pairs whose sum is $n$.", False),
        ("Print an integer $x$ such that $x$ is the largest divisor.", False),
    ],
)
def test_an_output_that_is_asked_for_by_a_property_may_be_one_of_several(output, has_several):
    assert bool(facts_of(document(output=output)).several_outputs) == has_several


@pytest.mark.parametrize(
    "words", ["correct to at least 4 decimal places", "with at least 4 digits after the point"]
)
def test_a_least_number_of_places_is_a_tolerance(words):
    assert facts_of(document(output=f"Print the mean, {words}.")).absolute_tolerance == 1e-4


@pytest.mark.parametrize(("rule", "most"), [("n ≤ 2⋅105", "2*10^5"), ("n <= 105", "105")])
def test_a_pasted_rule_gets_its_power_back(rule, most):
    assert stated(where=[rule]).format.text.startswith(f"n: int 1..{most}\n")


def test_a_rule_with_no_number_leaves_a_power_in_doubt():
    told = "The first line has n (1 ≤ n ≤ 105). The second line has n integers between 1 and 9."
    assert "lost its exponents" in stated(told, where=["n is odd"]).doubts[0]


def test_a_contradiction_is_named():
    with pytest.raises(UsageError, match="contradicts"):
        stated(where=["n <= 0"])


def test_a_plain_block_may_have_latex():
    reading = stated(
        "In this form:\n\n```\nN\nA_1 B_1\n\\vdots\nA_{N-1} B_{N-1}\n```\n\n## Constraints\n\n"
        "- $2 \\le N \\le 9$\n- $1 \\le A_i, B_i \\le N$\n- The graph is a tree.",
        sample="3\n1 2\n2 3\n",
    )
    assert reading.format.text == "N: int 2..9\nedges: tree on 1..N as A B\n"


def test_a_bound_with_no_value_does_not_stop_the_reading():
    reading = stated(f"{LIST} If $n>5$, then $n=9$ and one test has each $n=1,2,\\ldots,9$.")
    assert "n: int 1..9" in reading.text()
    assert "n: int 1..9" in stated(f"{LIST} Also $n \\le 1/0$.").text()


def test_a_phrase_may_end_within_the_name_of_a_term():
    sentence = Sentence(f"one two three four five six seven eight nine ten {MATH}x{MATH_END}", "")
    assert sentence.text.endswith(" V10")
    assert sentence.terms(sentence.text[:-1]) == []
    assert [term.text for term in sentence.terms(sentence.text)] == ["x"]
