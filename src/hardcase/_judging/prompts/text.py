"""Prompts that can be told from an output's text alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._judging.evaluation import Evaluation
from hardcase._judging.prompts.sentences import answer_in_sentence
from hardcase._judging.results import Verdict
from hardcase._problem.model import Case, Judging

MOST_BYTES = 4 << 20
_NO_CLEAR_ANSWER = "a sentence counts only if it gives the answer, and no other"
# Words up to a question mark, a colon or an arrow; or an arrow alone, as in ">>> ".
_PROMPT = re.compile(rb"[ \t]*(?:[A-Za-z\x80-\xff][^\n?:>]{0,200}[?:>]+|-*>+)[ \t]*")
_LAST_WAIT = re.compile(
    rb"(?i)\b(?:press|hit)\b[^\n]{0,40}\b(?:enter|return|key)\b[^\n]{0,80}\s*\Z"
)


def judged_again(
    judging: Judging,
    case: Case,
    output: Blob,
    first: Evaluation,
    check: Callable[[Blob], Evaluation],
) -> Evaluation:
    """Judge a wrong output by each other reading that the problem's rules allow."""
    printed, evaluation = output.read(MOST_BYTES + 1), first
    for reading in _readings(judging, case, printed) if len(printed) <= MOST_BYTES else ():
        if (evaluation := check(MemoryBlob(reading))).verdict is not Verdict.WA:
            break
    is_unclear = (
        judging.allows_sentences and evaluation.verdict is Verdict.WA and _has_words(printed)
    )
    if is_unclear and not answer_in_sentence(judging, case, printed):
        return replace(evaluation, message=f"{evaluation.message}; {_NO_CLEAR_ANSWER}")
    return evaluation


def _has_words(printed: bytes) -> bool:
    return len(re.findall(rb"[A-Za-z\x80-\xff]+", printed[:1000])) > 1


def _readings(judging: Judging, case: Case, printed: bytes) -> Iterator[bytes]:
    answer, texts = case.answer.read(MOST_BYTES), [printed]
    if judging.allows_prompts:
        texts = [without_last_wait(printed, answer)]
        texts.append(without_prompts(texts[0], answer))
        yield from (text for text in dict.fromkeys(texts) if text != printed)
    # The sentence is read whole: "Is it 4? Or is it 5" must not lose its first half as a prompt.
    if judging.allows_sentences and (found := answer_in_sentence(judging, case, texts[0])):
        yield found


def without_last_wait(printed: bytes, answer: bytes) -> bytes:
    """Drop a closing "Press Enter to exit", unless the answer has one too."""
    found = _LAST_WAIT.search(printed, max(0, len(printed) - 400))
    if not found or _LAST_WAIT.search(answer[-400:]):
        return printed
    kept = printed[: found.start()]
    start = kept.rfind(b"\n") + 1
    # On a line of its own it may have an opening, as in "Done! Press Enter".
    return kept[:start] if kept[:start].strip() and not re.search(rb"\d", kept[start:]) else kept


def without_prompts(printed: bytes, answer: bytes) -> bytes:
    """Drop the prompts that start each line.

    Text such as "Case #1:" is no prompt where the answer has it too, with whatever number.
    """
    labels = {_shape(found[0]) for line in answer.split(b"\n") if (found := _PROMPT.match(line))}
    kept = []
    for line in printed.splitlines(keepends=True):
        start = 0
        while (prompt := _PROMPT.match(line, start)) and _shape(prompt[0]) not in labels:
            start = prompt.end()
        if not start or line[start:].strip():
            kept.append(line[start:])
    return b"".join(kept)


def _shape(prompt: bytes) -> bytes:
    return re.sub(rb"[\d\s]+", b"", prompt).lower()
