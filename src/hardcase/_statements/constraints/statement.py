"""A statement, divided for reading: its sentences, and the outline of its input."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import takewhile

from hardcase._problem.model import Problem
from hardcase._statements.constraints.layout.outline import (
    OutlineLine,
    kinds_of_line,
    outline_of_blocks,
)
from hardcase._statements.constraints.layout.prose import outline_of_prose
from hardcase._statements.constraints.text.damage import (
    as_pasted,
    lost_powers,
    names_between_signs,
    shows_flattening,
    with_powers,
    with_subscripts,
)
from hardcase._statements.constraints.text.notation import (
    LITERAL,
    LITERAL_END,
    MATH,
    from_latex,
    respelled,
    shown,
)
from hardcase._statements.constraints.text.sentences import (
    Passage,
    Sentence,
    passages_of,
    sentence_texts,
)
from hardcase._statements.read import parse, statement_tree
from hardcase._statements.tree import DocNode

_MOST_STORY_SENTENCES, _LONG_OPENING = 120, 90


def problem_tree(problem: Problem) -> DocNode:
    """A benchmark keeps its statements as plain text, whose line ends Markdown would lose."""
    text, markup = problem.statement, problem.presentation.markup
    if (
        markup == "markdown"
        and not problem.authoring.statement_origin
        and not re.search(r"(?m)^#+ |^> |</", text)
    ):
        return parse(re.sub(r"(?m)^-{3,}(\w[\w ]*)-{3,}$", r"\1", text), "text")
    return statement_tree(problem)


class StatementText:
    """`where` are rules that a person typed, and `names` are known to be variables.

    Unless `restores_powers` says, 109 is read as 10^9 only in a text with no exponent or subscript.
    """

    def __init__(
        self,
        document: DocNode,
        where: Sequence[str] = (),
        names: Collection[str] = (),
        *,
        restores_powers: bool | None = None,
    ) -> None:
        passages = passages_of(document)
        told = "\n".join(p.text for p in passages if p.section in ("input", "constraints"))
        is_flat = not re.search(f"[_^{MATH}]", told)
        self.is_empty, self.may_lack_powers = not told, bool(lost_powers(told))
        self.restored_powers = (
            lost_powers(told) if (is_flat if restores_powers is None else restores_powers) else []
        )
        self.is_sure_of_powers = restores_powers or shows_flattening(told)
        words = re.findall(r"[^\W\d_]{3,}", told)
        self.is_english = len(words) < 4 or bool(
            re.search(r"(?i)\b(?:the|line|are|is|of|contains?|integers?)\b", told)
        )
        if self.restored_powers:
            passages = [p._replace(text=with_powers(p.text)) for p in passages]
        if is_flat:
            passages = [p._replace(text=with_subscripts(p.text, names)) for p in passages]
            names = {*names, *names_between_signs(with_subscripts(told, names))}
        self.typed = [
            Sentence(as_pasted(respelled(_with_literals(text))), "constraints", names)
            for text in where
        ]
        for sentence in self.typed:
            sentence.is_typed = True
        self._blocks = [_block(p) for p in passages if p.is_block and p.section == "input"]
        self._other_block_lines = [
            line for p in passages if p.is_block and p.section == "story" for line in _block(p)
        ]
        prose = [
            (p.section, text)
            for p in passages
            if not p.is_block or p.section == "constraints"
            for text in sentence_texts(p)
        ]
        # Some pages have the input's section twice, the first time with no heading.
        elsewhere = {shown(text) for section, text in prose if section in ("input", "output")}
        story = [
            text for section, text in prose if section == "story" and shown(text) not in elsewhere
        ]
        # A page may also repeat the whole statement, from its opening on.
        prose = list(
            takewhile(
                lambda pair: (
                    pair[1] not in story[:4]
                    or len(pair[1]) < _LONG_OPENING
                    or pair[0] != "constraints"
                    or MATH in pair[1]
                ),
                prose,
            )
        )
        self.sentences = [
            Sentence(text, section, names)
            for section, text in prose
            if section in ("input", "constraints")
        ]
        self.sentences += [Sentence(text, "story", names) for text in story[:_MOST_STORY_SENTENCES]]
        # No rule is read from these, since their numbers are the output's; a promise is quoted.
        told_already = {each.quote for each in self.sentences}
        self.afterwords = [
            Sentence(text, section, names)
            for section, text in prose
            if section in ("output", "notes")
            and re.search("(?i)guarantee|assum|assured|ensured", text)
            and shown(text) not in told_already
        ]

    @cached_property
    def outline(self) -> list[OutlineLine]:
        prose = [each for each in self.sentences if each.section == "input"]
        block_lines = [line for block in self._blocks for line in block]
        if block_lines and not any(each.search("first line") for each in prose[:2]):
            later = [line for block in self._blocks[1:] for line in block]
            kinds = kinds_of_line([*later, *self._other_block_lines, *self.sentences])
            lines = outline_of_blocks(self._blocks, kinds)
            self.sentences += block_lines
            for line in block_lines:
                line.use(0, len(line.text))
            return lines
        bounded = {
            part.text
            for sentence in (*self.typed, *self.sentences)
            if sentence.section != "story"
            for match in sentence.matches(r"NAMES(?= [<≤>≥∈])|(?<=[<≤>≥] )NAMES")
            for term in sentence.terms(match[0])
            for part in term.walk()
            if part.op == "name"
        }
        lines = outline_of_prose(prose, bounded)
        if kinds := kinds_of_line([*block_lines, *prose]) or kinds_of_line(self.sentences):
            for each in lines:
                each.kinds = kinds if each.is_repeated else ()
        return lines


def _block(passage: Passage) -> list[Sentence]:
    opening = MATH * (MATH not in passage.text)  # every word of a plain block is a name
    lines = sentence_texts(passage)
    lines = [from_latex(line) if opening and "\\" in line else line for line in lines]
    return [Sentence(opening + line, "input") for line in lines]


def _with_literals(typed: str) -> str:
    """As typed, a formula may be in LaTeX, and a symbol in backticks."""
    typed = re.sub(r"`([^`]+)`", rf"{LITERAL}\1{LITERAL_END}", typed.replace("$", ""))
    return from_latex(typed) if "\\" in typed else typed
