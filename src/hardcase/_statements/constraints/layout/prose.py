"""Reading an outline from prose: "Each of the next m lines contains two integers u and v"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hardcase._statements.constraints.layout.outline import OutlineLine, all_items, item_of
from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.sentences import Sentence, pattern
from hardcase._statements.constraints.text.terms import Term, number, value_of

_ORDINAL = "first|second|third|fourth|fifth|sixth|seventh|eighth|last|final|next|following"
_LINE = (
    r"(?P<times>AMOUNT) +(?:(?:more|further|additional|other|input|following|next|subsequent) )?"
    r"(?:lines|rows)"
    r"|(?P<same>(?:each|every|this|that|the|same|such|these|those|th|per|in a|each input) lines?)"
    r"|(?P<plural>(?:next|following|subsequent|remaining|other) lines"
    r"|each (?:next|following|subsequent) line)"
    rf"|(?:{_ORDINAL}|only|single|one|a|another|th \))(?: \))?(?: input| data)? line|line N\d+"
)
_KINDS = {
    "int": "integer",
    "real": "real|float|decimal",
    "number": "number|value|coordinate|element|index|indice",
    "text": "string|word|name|character|letter|symbol|digit|char|token",
}
_NOUN = rf"(?:{'|'.join(_KINDS.values())})"
_ADJECTIVE = (
    r"(?:single|more|space|separated|delimited|positive|non|negative|nonnegative|distinct|different"
    r"|pairwise|integer|real|floating|point|decimal|natural|whole|empty|nonempty|binary|lower|upper"
    r"|case|lowercase|uppercase|small|capital|english|latin|unique|even|odd|signed|other|valued|,)"
)
_QUANTITY = (
    r"(?:(?P<count>AMOUNT|an?|single|(?:a )?(?:pair|triple) of) +)?(?P<pairs>(?:pairs"
    r"|triples) of )?"
    rf"(?P<words>(?:{_ADJECTIVE} ){{0,6}}(?P<noun>{_NOUN}s?))(?! (?:of (?:the )?(?!length)[a-z]))"
)
_INTRODUCES = (
    r"contains?|containing|follows?|followed|given|consists?|consisting|(?:starts?|begins?"
    r"|ends?) with"
    r"|has|have|holds?|gives?|there (?:is|are)|described|comes?|includes?|read|with|is|are|lists?"
)
_GLOSS = (
    r"—|which|where|denot\w+|indicating|representing|describing|meaning|specifying|giving|that is"
    r"|, the|they are|such that"
)
_NOT_INPUT = r"guaranteed|assume|note that|output|print|answer"
_CASES = r"(?:test ?cases|tests|cases|data ?sets|scenarios|sets of (?:input|test) data|test sets)"


def outline_of_prose(sentences: Sequence[Sentence], bounded: set[str]) -> list[OutlineLine]:
    """`bounded` are the names that the statement compares with something."""
    reader = _ProseReader(sentences, bounded)
    for sentence in sentences:
        reader.read(sentence)
    return reader.lines


def index_names(sentences: Sequence[Sentence]) -> set[str]:
    """The names that only run over positions, as i does in `a_i` and in "the i-th line"."""
    found = set()
    for sentence in sentences:
        for unit, following in zip(sentence.units, [*sentence.units[1:], ""], strict=False):
            if isinstance(unit, Term):
                names = [part for part in unit.walk() if part.op == "name"]
                inner = names if following == "th" else [a for name in names for a in name.args]
                found |= {p.text for term in inner for p in term.walk() if p.op == "name"}
    return found & set("ijklIJ") | set("ijIJ")


class _ProseReader:
    def __init__(self, sentences: Sequence[Sentence], bounded: set[str]) -> None:
        self.lines: list[OutlineLine] = []
        self._indices = index_names(sentences)
        self._bounded = bounded
        self._is_english = any(sentence.search("the|line|of") for sentence in sentences)

    def read(self, sentence: Sentence) -> None:
        text = _without_remarks(sentence.text)
        is_promise = bool(sentence.search(_NOT_INPUT, 0, 40)) and bool(self.lines)
        start, has_line = 0, False
        for match in () if is_promise else pattern(_LINE).finditer(text):
            gloss = pattern(_GLOSS).search(text, start, match.start())
            if gloss and has_line and not pattern("follow\\w*|then").search(text, gloss.end()):
                break
            if self._starts_a_line(sentence, match, text[start : match.start()]):
                self._values(sentence, text, start, match.start(), has_line)
                times = sentence.term(match["times"]) if match["times"] else None
                is_repeated = bool(times or match["plural"] or match["same"])
                self.lines.append(OutlineLine([], times, is_repeated))
                start = match.end()
            elif match["times"]:
                text = text[: match.start()] + " " * len(match[0]) + text[match.end() :]
            has_line = True
        opens = sentence.search(r"then|next|finally|after|lastly|each (?:test|case)", 0, 12)
        if not has_line and not is_promise and (opens or not self._is_english):
            self.lines.append(OutlineLine())
        if not is_promise:
            self._values(sentence, text, start, len(text), has_line or bool(opens))
        described = [line for line in self.lines if line.items]
        sentence.line = (self.lines[-1] if has_line else described[-1]).items if described else []

    def _starts_a_line(self, sentence: Sentence, match: re.Match[str], before: str) -> bool:
        last = self.lines[-1] if self.lines else None
        if match["times"]:
            if last is None or last.times != sentence.term(match["times"]):
                return True
            return bool(last.items) and not re.search("th[eo]se $", before)
        if match["same"]:
            is_each = match["same"].startswith(("each", "every", "th "))
            return last is None or (is_each and not last.is_repeated and bool(last.items))
        is_aside = re.search(r"\b(?:on|in) (?:a |the )?$", before) and before.count(" ") > 3
        return not (is_aside and match[0].startswith(("a ", "one", "single")))

    def _values(self, sentence: Sentence, text: str, start: int, end: int, has_line: bool) -> None:
        """Add the values that a part of a sentence introduces to the latest line."""
        if not self.lines:
            self.lines.append(OutlineLine())
        items = self.lines[-1].items
        introduces = has_line or (not items and pattern(_INTRODUCES).search(text, start, end))
        introduces = introduces or pattern("followed by|then|follows?").search(text, start, end)
        waiting: list[InputItem] = []  # announced, as by "two integers", and not yet named
        kind, in_gloss, run_end, latest = "", False, -1, list[InputItem]()
        noun_at = -1
        tokens = pattern(
            rf"(?P<gloss>{_GLOSS})|(?P<more>followed by|then|(?<=, )and(?= an? | one "
            rf"| the integer))|{_QUANTITY}|V\d+|T\d+|WORD"
        )
        for match in tokens.finditer(text, start, end):
            if match["gloss"] or match["more"]:
                in_gloss = bool(match["gloss"])
            elif match["noun"] and introduces and not in_gloss:
                kind, run_end, noun_at = _kind_of(match["words"]), match.end(), match.start()
                if added := self._announced(sentence, match, kind, text[start : match.start()]):
                    waiting, latest = list(added), added
                    self._add(sentence, added)
            elif match[0][0] in "VT" and not match["noun"]:
                is_in_run = run_end >= 0 and not text[run_end : match.start()].replace(
                    "and", ""
                ).replace("each", "").strip(" ,:")
                is_in_run |= (
                    bool(
                        introduces
                        and re.match(
                            rf"{match[0]} \( (?:[NE]\d+ [<≤] )V", sentence.text[match.start() :]
                        )
                    )
                    and not sentence.search(_NOT_INPUT, 0, 40)
                    and _opens_with(sentence, match)
                    and not text[: match.start()].endswith("the ")
                )
                is_count = text[match.end() :].startswith((" th ", " lines", " rows"))
                is_in_run |= bool(
                    introduces and not in_gloss and re.match(r" V\d", text[match.end() :])
                )
                for term in _names_in(sentence.term(match[0])) if not is_count else ():
                    if named := self._named(
                        sentence, term, waiting, is_in_run, kind, has_line and not in_gloss
                    ):
                        latest, run_end = [*(latest if is_in_run else []), named], match.end()
            for item in sentence.items:
                item.at = item.at if item.at >= 0 else noun_at if noun_at >= 0 else match.start()
            for item in latest:
                item.words.update(re.findall("[a-z]{3,}", match[0]))
        for item in sentence.items:
            item.words = item.words or set(re.findall("[a-z]{3,}", text[start:end]))
        self._name_by_bounds(sentence, start, end, waiting)
        self._note_cases(sentence, text[start:end])

    def _add(self, sentence: Sentence, items: list[InputItem]) -> None:
        self.lines[-1].items += items
        sentence.items += items

    def _announced(
        self, sentence: Sentence, match: re.Match[str], kind: str, before: str
    ) -> list[InputItem]:
        """The values of "three integers" or "n characters"."""
        word, items = match["count"] or "", self.lines[-1].items
        is_plural = match["noun"].endswith("s")
        if word in ("", "a", "an", "single") or word.endswith(" of"):
            count = number({"pair": 2, "triple": 3}[word.split()[-2]]) if " of" in word else None
        else:
            count = sentence.term(word)
        is_symbols = bool(re.search("char|letter|symbol|digit", match["noun"]))
        if is_symbols and items and items[-1].kind == "text" and "followed" not in before[-16:]:
            if not re.search(
                "(?:most|least|than|to|and|exceed\\w*) $", before
            ):  # "a word of n letters"
                items[-1].count = items[-1].count or count
            return []
        if re.search("(?:most|least|than|to|between ANY and) $".replace("ANY", r"\S+"), before):
            count = None
        if not count and not is_plural:
            is_needless = (
                not word
                and items
                and re.search(r"(?:each|every|the|this|th|first|second|third|last) $", before)
            )
            return [] if is_needless else [InputItem(kind=kind)]
        if not count:  # their names follow, or else it is a list
            following = sentence.search(r"V\d+", match.end(), match.end() + 8)
            return (
                []
                if following or (items[-1:] and items[-1].is_list)
                else [InputItem(kind=kind, is_list=True)]
            )
        if (
            count.op == "number"
            and not match["pairs"]
            and value_of(count) <= (1 if is_symbols else 8)
        ):
            return [InputItem(kind=kind) for _ in range(int(value_of(count)))]
        if match["pairs"]:
            count = Term("*", "", (number(2 if "pair" in match["pairs"] else 3), count))
        return [InputItem(kind=kind, is_list=True, count=count)]

    def _named(
        self,
        sentence: Sentence,
        term: Term,
        waiting: list[InputItem],
        is_in_run: bool,
        kind: str,
        is_declaring: bool = False,
    ) -> InputItem | None:
        """The value that a variable names, unless it has been met before or is no input."""
        new, items = item_of(term), self.lines[-1].items
        name = new.names[0]
        known = all_items(self.lines[-1:] if is_in_run else self.lines)
        known = (
            item
            for item in known
            if not is_declaring
            or item in items
            or item.is_list
            or name in item.names
            or not name.args
        )
        if any(_is_same(name, other, item) for item in known for other in item.names):
            return None
        if name.text in self._indices and not name.args and not is_in_run:
            return None
        waiting[:] = waiting or [item for item in items if not item.names and not item.fixed]
        if waiting and (
            is_in_run
            or name.text in self._bounded
            or (
                waiting[0].kind == "text"
                and (name.args or (waiting[0] in sentence.items and not waiting[0].is_list))
            )
        ):
            if new.is_list and not waiting[0].is_list:  # "three integers a_1, …, a_3"
                items[:] = [item for item in items if item not in waiting[1:]]
                del waiting[1:]
                waiting[0].is_list = True
            item = waiting.pop(0)
            item.names, item.first_index = new.names, new.first_index
            item.count = new.count if len(new.names) > 1 else item.count or new.count
            return item
        is_late = not sentence.items and bool(items) and not sentence.search(_INTRODUCES)
        if not is_late and (is_in_run or name.text in self._bounded or not items):
            new.kind = kind if is_in_run else ""
            self._add(sentence, [new])
            return new
        return None

    def _name_by_bounds(
        self, sentence: Sentence, start: int, end: int, waiting: list[InputItem]
    ) -> None:
        """A value may be named only in a remark: "contains n integers (1 ≤ a_i ≤ 9)"."""
        for match in pattern(r"V\d+(?= [,<≤])|(?<=[<≤] )V\d+").finditer(sentence.text, start, end):
            if any(not item.names for item in self.lines[-1].items) or not self.lines[-1].items:
                self._named(sentence, sentence.term(match[0]), waiting, False, "")

    def _note_cases(self, sentence: Sentence, text: str) -> None:
        if not re.search(rf"number (?:V\d+ +)?of {_CASES}|V\d+ {_CASES}", text):
            return
        items = list(all_items(self.lines))
        if not items:
            self._add(sentence, [InputItem(kind="int")])
        next(all_items(self.lines)).counts_cases = len(items) < 3


def _without_remarks(text: str) -> str:
    """Blank what is in brackets, so that places in the text stay the same."""
    text = re.sub(r"(?<=[a-z] )\(( V\d+(?: (?:,|and) V\d+)* )\)", r" \1 ", text)  # "an integer (P)"
    for _ in range(3):
        text = re.sub(
            r"\((?! (?:and|the) (?:the )?(?:only|last|final))[^()]*\)",
            lambda remark: " " * len(remark[0]),
            text,
        )
    return text


def _opens_with(sentence: Sentence, name: re.Match[str]) -> bool:
    """Whether a name is the first of the remark after it, as in "y (1 ≤ y ≤ 9)"."""
    inner = sentence.search(r"V\d+", name.end())
    return inner is not None and sentence.term(inner[0]) == sentence.term(name[0])


def _kind_of(words: str) -> str:
    order = ("text", "int", "real", "number")
    return next(kind for kind in order if re.search(rf"\b(?:{_KINDS[kind]})", words))


def _names_in(term: Term) -> list[Term]:
    parts = term.args if term.op == "tuple" else (term,)
    return [part for part in parts if part.op in ("name", "series")]


def _is_same(name: Term, other: Term, item: InputItem) -> bool:
    """`x_1` and `x_2` are two values, but `a_i` is any of `a_1, …, a_n`."""
    if name.text != other.text:
        return False
    is_general = any(arg.text in ("i", "j", "k") for term in (name, other) for arg in term.args)
    return (
        name.args == other.args
        or item.is_list
        or (is_general and len(name.args) <= len(other.args))
    )
