"""A statement as sentences, each in a form that patterns can be matched against."""

# ruff: noqa: RUF001
from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from hardcase._errors import ProblemError
from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.notation import MATH, MATH_END, shown, spelled
from hardcase._statements.constraints.text.term_parser import units_of
from hardcase._statements.constraints.text.terms import Term, number
from hardcase._statements.tree import DocNode, plain_text

MOST_CHARACTERS = 20_000  # of the sections on input and constraints together
_LONGEST_SENTENCE = 1200
_SECTIONS = {
    "samples": r"sample|example|пример|[入出]力例|样例|樣例",
    "scoring": r"scoring|subtask|partial|grading|points|hack|部分点|система оценки",
    "constraints": r"constrain|limits|limitation|restriction|bounds|data (scale|range)"
    r"|制約|数据范围|ограничения|제한",
    "input": (
        r"^(the |standard )?input|入力|输入|輸入|входны|ввод|입력"
        r"|entrada|eingabe|indata|entrée"
    ),
    "output": (
        r"^(the |standard )?output|出力|输出|輸出|выходны|вывод|출력"
        r"|sa[lí]i?da|ausgabe|utdata|sortie"
    ),
    "interaction": r"^interact",
    "notes": r"^(notes?|explanation|hint|примечани|说明)",
}
_IS_PROSE = r"(?i)[<≤>≥=]|\b(?!case|query|test)[^\W\d_]{3}|\b(?:is|of|if|in)\b"
NUMBER_WORDS = {
    word: value
    for value, word in enumerate(
        [
            "zero",
            "one",
            "two",
            "three",
            "four",
            "five",
            "six",
            "seven",
            "eight",
            "nine",
            "ten",
            "eleven",
            "twelve",
            "thirteen",
            "fourteen",
            "fifteen",
            "sixteen",
            "seventeen",
            "eighteen",
            "nineteen",
            "twenty",
        ]
    )
}
# In a sentence's pattern text, a term is a capital and its number: V for a variable or a series,
# N a constant, E another expression, L a literal, T a tuple, S a set and R a range.
_LETTERS = {"name": "V", "series": "V", "literal": "L", "tuple": "T", "set": "S", "range": "R"}
_ABBREVIATIONS = {
    "AMOUNT": rf"(?:[NVE]\d+|{'|'.join(NUMBER_WORDS)})",
    "NAMES": r"(?:[VTE]\d+(?: (?:, and|,|and) [VTE]\d+)*)",
    "TERM": r"(?:[A-Z]\d+)",
    "WORD": r"(?:[a-z']+)",
    "ANY": r"(?:[^ ]+)",
}


@lru_cache(maxsize=512)
def pattern(text: str) -> re.Pattern[str]:
    """A pattern for whole words of a sentence, in which `_ABBREVIATIONS` may be used."""
    text = re.sub("|".join(_ABBREVIATIONS), lambda name: _ABBREVIATIONS[name[0]], text)
    return re.compile(rf"(?<![^ ])(?:{text})(?![^ ])")


class Passage(NamedTuple):
    """A paragraph, or the lines of a preformatted block or quotation."""

    section: str
    text: str
    is_block: bool = False


class Sentence:
    """`text` is its words and terms with single spaces. What has been understood is marked used."""

    def __init__(self, source: str, section: str, names: Collection[str] = ()) -> None:
        self.source, self.section, self._names = source, section, names
        self.items: list[InputItem] = []  # the values that it introduces
        self.line: list[InputItem] = []  # those of the line of input that it is about
        self.is_typed = False  # it is a `--where`
        self.doubt = ""  # why it counts as unread, even if all its words were used
        self._used: set[int] = set()

    @cached_property
    def quote(self) -> str:
        return shown(self.source)

    @cached_property
    def units(self) -> list[str | Term]:
        if len(self.source) > _LONGEST_SENTENCE:
            self.doubt = "it is too long"
            return []
        return units_of(self.source, self._names)

    @cached_property
    def text(self) -> str:
        words = (
            f"{_LETTERS.get(unit.op, 'N' if unit.is_constant else 'E')}{at}"
            if isinstance(unit, Term)
            else unit
            for at, unit in enumerate(self.units)
        )
        return re.sub(r"(?<=[a-z]) - (?=[a-z])", " ", " ".join(words))

    def term(self, word: str) -> Term:
        unit = number(NUMBER_WORDS[word]) if word in NUMBER_WORDS else self.units[int(word[1:])]
        assert isinstance(unit, Term)
        return unit

    def terms(self, text: str) -> list[Term]:
        whole = self.text.split()  # `text` may be cut off within a word
        return [self.term(w) for w in text.split() if re.fullmatch(r"[A-Z]\d+", w) and w in whole]

    def search(self, text: str, start: int = 0, end: int = 1 << 30) -> re.Match[str] | None:
        return pattern(text).search(self.text, start, end)

    def matches(self, text: str, start: int = 0, end: int = 1 << 30) -> Iterator[re.Match[str]]:
        return pattern(text).finditer(self.text, start, end)

    def unused(self, text: str) -> Iterator[re.Match[str]]:
        """The matches of a pattern that do not start in a part that is used."""
        return (m for m in pattern(text).finditer(self.text) if m.start() not in self._used)

    def use(self, start: int, end: int) -> None:
        self._used.update(range(start, end))

    def rest(self, start: int = 0, end: int | None = None) -> str:
        """A part of its text, with spaces in place of what is used."""
        letters = enumerate(self.text[start:end], start)
        return "".join(" " if at in self._used else letter for at, letter in letters)


def section_of(title: str) -> str | None:
    title = title.strip(" #*:.0123456789").lower()
    if title.startswith(("input and output", "input/output")):
        return "input"
    return next((name for name, words in _SECTIONS.items() if re.search(words, title)), None)


def passages_of(document: DocNode) -> list[Passage]:
    """Each has its section's name: a key of `_SECTIONS`, or "story"."""
    passages: list[Passage] = []
    section, level = "story", 0
    for node in _blocks(document):
        text = spelled(node) if node.kind != "quote" else "\n".join(map(spelled, node.children))
        if node.kind == "heading":
            # A heading within the input's section, such as "Query 1", does not end it.
            if (named := section_of(plain_text(node))) or node.number <= level:
                is_label = section == "samples" and named in ("input", "output")
                section, level = section if is_label else named or "story", node.number
        elif node.kind == "paragraph":
            for at, part in enumerate(re.split(r"(?m)^([^\W\d_]+(?: \w+)?)(?::\s|:?$)", text)):
                if at % 2 and len(part) < 24 and (named := section_of(part)):
                    section = (
                        section if section == "samples" and named in ("input", "output") else named
                    )
                elif part.strip():
                    _add_paragraph(passages, section, part)
        elif re.match("(in|out)put", node.text):
            section = "samples"
        else:
            passages.append(Passage(section, text, is_block=True))
    if not any(each.section == "input" for each in passages):
        passages = [p._replace(section="input") if p.section == "story" else p for p in passages]
    size = sum(len(each.text) for each in passages if each.section in ("input", "constraints"))
    if size > MOST_CHARACTERS:
        raise ProblemError(
            f"the statement has {size:,} characters on its input and constraints, and at most"
            f" {MOST_CHARACTERS:,} are read"
        )
    return passages


def _add_paragraph(passages: list[Passage], section: str, text: str) -> None:
    """In copied text, the lines of names after "in the following format:" are a block too."""
    for line in text.strip().split("\n"):
        last = passages[-1] if passages and passages[-1].section == section else None
        is_layout = section == "input" and not re.search(_IS_PROSE, shown(line))
        is_layout &= bool(last and (last.is_block or last.text.rstrip().endswith(":")))
        if last and last.is_block == is_layout and (is_layout or not text.strip().startswith(line)):
            passages[-1] = last._replace(text=f"{last.text}\n{line}")
        else:
            passages.append(Passage(section, line, is_layout))


def _blocks(node: DocNode) -> Iterator[DocNode]:
    is_plain_quote = node.kind == "quote" and all(c.kind == "paragraph" for c in node.children)
    if node.kind in ("heading", "paragraph", "preformatted") or is_plain_quote:
        yield node
    elif node.kind == "row":
        cells = [
            part
            for cell in node.children
            for block in cell.children
            for part in (*block.children, DocNode("text", text=" ; "))
        ]
        yield DocNode("paragraph", tuple(cells))
    else:
        for child in node.children:
            yield from _blocks(child)


def sentence_texts(passage: Passage) -> list[str]:
    """A line's end is a sentence's end, unless the line was only wrapped."""
    text = passage.text
    if not passage.is_block:
        text = re.sub(
            r"(?<![.:;])\n(?=(?!if|all)[a-z]{2}[a-z ,.]|a [a-z]{2}|[,)—≤<]|\.\s|-th)"
            r"|(?<=[,(≤<·—])\n",
            " ",
            text,
        )
        is_wrapped = r"(?m)^(.{55,}(?:[a-z]{2}|[,(≤<·—]|\b[a-z]))\n(?=\S)"
        text = text if passage.section == "constraints" else re.sub(is_wrapped, r"\1 ", text)
        text = re.sub(rf"(?<=[.!?])(?<!Mr\.)(?<!Dr\.)\s+(?=[A-Z{MATH}\x03А-Я])|(?<=。)", "\n", text)
        text = re.sub(rf"(?<=\.{MATH_END})\s+(?=[A-Z])", "\n", text)
    lines, in_math = [], False
    for line in text.split("\n"):
        line = MATH * in_math + line
        in_math = line.rfind(MATH) > line.rfind(MATH_END)
        if shown(line):
            lines.append(line.strip())
    return lines
