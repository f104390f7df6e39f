"""The samples that a statement shows, with what copying did to them mended where that is sure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hardcase._inputs.infer.layout import Bindings
from hardcase._problem.model import Sample
from hardcase._statements.constraints.layout.line_shapes import Names, count_of
from hardcase._statements.constraints.layout.outline import OutlineLine
from hardcase._statements.constraints.statement import StatementText
from hardcase._statements.constraints.text.sentences import NUMBER_WORDS, section_of
from hardcase._statements.constraints.text.terms import InexpressibleError, Term
from hardcase._statements.tree import DocNode, plain_text

_TENS = {
    word: 10 * at
    for at, word in enumerate(
        ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 3
    )
}
_IS_INPUT, _IS_OUTPUT = (
    r"(?i)\bin(?:put|\b|\d)|入力|输入|вход",
    r"(?i)\bout(?:put|\b|\d)|出力|输出|выход",
)


def samples_of(document: DocNode) -> tuple[list[Sample], list[str]]:
    """Also returns what was mended, for a person to check."""
    pairs: list[list[str]] = []
    for is_input, text in _blocks(document):
        if is_input:
            pairs.append([text])
        elif pairs and len(pairs[-1]) == 1:
            pairs[-1].append(text)
    whole = list(dict.fromkeys((pair[0], pair[1]) for pair in pairs if len(pair) == 2))
    outline, repairs, samples = StatementText(document).outline, [], []
    is_numeric = bool(outline) and all(
        item.kind != "text" for line in outline for item in line.items
    )
    for number, (given, answer) in enumerate(whole, 1):
        if is_numeric and _in_digits(given) != given:
            given, answer = _in_digits(given), _in_digits(answer)
            repairs.append(f"sample {number} had numbers in words, which are now in digits")
        if (
            given.count("\n") == 1
            and (lines := _reflowed(given.split(), outline))
            and len(lines) > 1
        ):
            given = "".join(f"{line}\n" for line in lines)
            repairs.append(
                f"the input of sample {number} was on one line, and is now as the statement"
                " describes"
            )
        samples.append(Sample(given, answer))
    return samples, repairs


def without_samples(document: DocNode) -> list[DocNode]:
    """Its blocks, but for the samples' text and headings. Their explanations stay."""
    kept, among_samples = [], False
    for node in document.children:
        section = section_of(plain_text(node)) if node.kind == "heading" else None
        is_label = section == "samples" or (among_samples and section in ("input", "output"))
        among_samples |= is_label
        is_data = node.kind == "preformatted" and (among_samples or re.match("in|out", node.text))
        is_table = among_samples and node.kind in ("table", "paragraph") and any(_of_table(node))
        kept += [node] * (not (is_label or is_data or is_table))
    return kept


def _blocks(document: DocNode) -> Iterator[tuple[bool, str]]:
    """The text of each input and output, and whether it is an input."""
    label, among_samples = "", False
    for node in document.walk():
        text = plain_text(node) if node.kind in ("heading", "paragraph", "preformatted") else ""
        if node.kind == "heading" or (
            node.kind == "paragraph" and len(text) < 30 and section_of(text)
        ):
            label = "" if re.search("(?i)format|specif", text) else text
            among_samples = among_samples or section_of(text) == "samples"
        elif node.kind == "preformatted":
            own = (
                node.text
                if re.search(f"{_IS_INPUT}|{_IS_OUTPUT}".replace("(?i)", ""), node.text)
                else label * among_samples
            )
            if re.search(_IS_INPUT, own) or re.search(_IS_OUTPUT, own):
                yield bool(re.search(_IS_INPUT, own)), _tidy(text)
            label = ""
        elif among_samples and node.kind in ("table", "paragraph"):
            yield from _of_table(node)


def _of_table(node: DocNode) -> Iterator[tuple[bool, str]]:
    """A table with the columns Input and Output, or the text of one."""
    if node.kind == "table":
        rows = [
            [plain_text(cell).replace("`", "") for cell in row.children] for row in node.children
        ]
    else:
        lines = [line for line in plain_text(node).split("\n") if line.strip(" |-:")]
        rows = [line.strip(" |").split("|") for line in lines]
    is_of_samples = (
        rows
        and len(rows[0]) == 2
        and re.search(_IS_INPUT, rows[0][0])
        and re.search(_IS_OUTPUT, rows[0][1])
    )
    if is_of_samples and not any(part.kind == "preformatted" for part in node.walk()):
        for row in (row for row in rows[1:] if len(row) == 2):
            yield from ((True, _tidy(row[0].strip())), (False, _tidy(row[1].strip())))


def _tidy(text: str) -> str:
    return "".join(
        f"{line.rstrip()}\n" for line in text.replace("\u00a0", " ").strip("\n").split("\n")
    )


def _in_digits(text: str) -> str:
    """A machine translation spells out a number that is alone on its line."""

    def value(line: re.Match[str]) -> str:
        total = part = 0
        for word in re.findall("[a-z]+", line[0].replace(" and ", " ")):
            if word in ("hundred", "thousand"):
                total, part = (total, part * 100) if word == "hundred" else (total + part * 1000, 0)
            elif word in NUMBER_WORDS or word in _TENS:
                part += NUMBER_WORDS.get(word) or _TENS.get(word, 0)
            else:
                return line[0]
        return str(total + part)

    return re.sub(r"(?m)^[a-z][a-z -]*$", value, text)


def _reflowed(tokens: list[str], outline: Sequence[OutlineLine]) -> list[str] | None:
    """The tokens in the lines of the outline. None unless they fill it exactly."""
    rest, lines, names, values = tokens[::-1], [], Names(), Bindings()

    def amount(term: Term | None) -> int:
        count = term and count_of(term, names)
        if not count or not 0 <= (found := count.value(values)) <= len(rest):
            raise InexpressibleError
        return found

    def read(line: OutlineLine) -> None:
        for _ in range(amount(line.times) if line.is_repeated else 1):
            for inner in line.body:
                read(inner)
            own: list[str] = []
            for item in line.items:
                own += [rest.pop() for _ in range(amount(item.count) if item.is_list else 1)]
                names[id(item)], values[id(item)] = item, own[-1]
            lines.extend([" ".join(own)] * bool(own))

    try:
        for line in outline:
            read(line)
    except (InexpressibleError, IndexError):
        return None
    return None if rest else lines
