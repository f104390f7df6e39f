"""Taking an answer from within a sentence, as 5.0 from "The average is 5.0"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from hardcase._problem.model import Case, Judging
from hardcase._text import decode

_NUMBER = re.compile(r"(?<![\w.])[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?(?!\.?\d)")
_NEGATION = re.compile(r"(?i)\b(?:not|never)\b|n['\u2019]t\b")
_DOUBT = re.compile(rf"{_NEGATION.pattern}|\b(?:or|maybe|perhaps)\b")
_REPLIES = ("yes", "no", "true", "false")
_OPPOSITES = (*_REPLIES, "even", "odd")
_SHORT_BYTES, _TESTS_READ, _MOST_BYTES = 100, 100, 1 << 16


def answer_in_sentence(judging: Judging, case: Case, printed: bytes) -> bytes | None:
    """Return what the output gives as its answer, laid out as the test's answer is.

    None if it gives none, or several. The problem's own comparison is still to be made.
    """
    answer, text = decode(case.answer.read(_MOST_BYTES)), decode(printed)
    if len(printed) > _MOST_BYTES or not answer.strip():
        return None
    given = [*map(float, _NUMBER.findall(decode(case.input.read(_MOST_BYTES))))]
    wanted, said = ([line for line in each.split("\n") if line.strip()] for each in (answer, text))
    pairs = zip(wanted, said, strict=True) if len(wanted) == len(said) else [(answer, text)]
    lines = [
        _numbers_in(output, expected, given)
        if all(map(_NUMBER.fullmatch, expected.split()))
        else _words_in(output, expected, _short_answers(judging), case.comparison.ignore_case)
        for expected, output in pairs
    ]
    return None if None in lines else "".join(f"{line}\n" for line in lines).encode()


def _numbers_in(output: str, expected: str, given: Sequence[float]) -> str | None:
    """The only other numbers that it may have are the input's: all, or all after a count."""
    numbers, count = _NUMBER.findall(output), len(expected.split())
    values = [*map(float, numbers)]
    echoes: tuple[Sequence[float], ...] = (
        [],
        given,
        given[1:] if given and given[0] == len(given) - 1 else given,
    )
    if _DOUBT.search(output) or len(numbers) < count:
        return None
    if values[: len(numbers) - count] in echoes and re.search(r"[^\d\s.,+-]", output):
        found = iter(numbers[-count:])
    elif values[count:] in echoes and re.search(r"[^\W\d]", output):
        found = iter(numbers[:count])
    else:
        return None
    return re.sub(r"\S+", lambda _: next(found), expected.rstrip())


def _words_in(output: str, expected: str, answers: Counter[str], ignore_case: bool) -> str | None:
    """Another test's answer beside it is a hedge. So all the tests' answers are looked for."""
    own = _plain(expected)
    # "Yes, it is even" is one answer, but "Even? No" does not say "even".
    opposites = _REPLIES if own in _REPLIES else _OPPOSITES if own in _OPPOSITES else ()
    rivals = {*answers, own, *opposites}
    # The longest first, so that "not prime" is never taken for "prime".
    pattern = "|".join(
        r"\s+".join(map(re.escape, each.split())) for each in sorted(rivals, key=len, reverse=True)
    )
    found = list(re.finditer(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", output))
    if {_plain(each[0]) for each in found} != {own}:
        return None
    before, after = output[: found[-1].start()], output[found[-1].end() :]
    if own in ("no", "false"):  # "No, it is not" says the same twice
        after = _NEGATION.sub(" ", after)
    # Where any word could be the answer, only its place at the end tells it from the others.
    is_one_of_few = answers[own] > 1 or own in _OPPOSITES
    if _DOUBT.search(f"{before} {after}") or (re.search(r"\w", after) and not is_one_of_few):
        return None
    return expected.rstrip() if ignore_case else found[-1][0]


def _short_answers(judging: Judging) -> Counter[str]:
    answers = (case.answer.read(_SHORT_BYTES) for case in judging.cases[:_TESTS_READ])
    lines = (line for each in answers if len(each) < _SHORT_BYTES for line in each.splitlines())
    return Counter(_plain(decode(line)) for line in lines if re.search(rb"[^\d\s.+-]", line))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
