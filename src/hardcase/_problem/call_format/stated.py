"""What a function's statement says of its parameters: bounds as LeetCode writes them, and words."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from hardcase._problem.asserted_calls import NeedsRunningError, constant

_NUMBER = r"-?\d[\d,]*(?:\.\d+)?(?:e\d+)?(?: ?(?:\*|\^|\*\*) ?\d+)*(?: ?[-+] ?1\b)?"
_TERM = r"(?:len\([\w\[\]]+\)|\|\w+\||[A-Za-z_]\w*(?:\[\w+\])*(?:\.\w+(?:\(\))?)?)"
_SIDE = rf"(?:{_NUMBER}|{_TERM}(?: ?, ?{_TERM})*)"
_CHAIN = re.compile(
    rf"(?<![\w.\])+*/^-])(?<![-+*/] ){_SIDE}(?: ?(?:<=|>=|==|<|>) ?{_SIDE})+(?! ?[-+*/(\[]|\w)"
)
# A line that relates one term to a sum or a product of others, such as xs.length == m + n.
_ARITHMETIC = rf"{_TERM}(?: ?[-+*/%] ?(?:{_TERM}|\d+))+"
_FORMULA = re.compile(
    rf"(?m)^ ?({_TERM} ?(?:==|<=|<) ?{_ARITHMETIC}"
    rf"|{_ARITHMETIC} ?(?:==|<=|<) ?(?:{_TERM}|\d+))\.? ?$"
)
_SIGNS = {"≤": "<=", "⩽": "<=", "≥": ">=", "−": "-", "×": "*", "·": "*"}  # noqa: RUF001
_SIGNS |= {r"\leq": "<=", r"\le": "<=", r"\geq": ">=", r"\ge": ">=", r"\lt": "<", r"\gt": ">"}
_SIGNS |= {"≠": "!=", r"\neq": "!="}
_SIGNS |= {r"\times": "*", r"\cdot": "*", "&lt;": "<", "&gt;": ">", "<sup>": "^", "</sup>": ""}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_IN_WORDS = {
    r"(?<!not )(?<!no )(?:less|smaller) than": "<",
    r"(?<!not )(?<!no )(?:greater|larger) than": ">",
    r"at most|(?:less|smaller) than or equal to|not? (?:more|greater) than": "<=",
    r"at least|(?:greater|larger) than or equal to|not? less than": ">=",
}
_NODE_COUNT = re.compile(rf"number of (?:the )?nodes[^.\n]*range \[({_NUMBER}), ?({_NUMBER})\]")

# A parameter's position, how deep within it, and whether the length there is meant.
Place = tuple[int, int, bool]


class Statement:
    def __init__(self, text: str, names: Sequence[str], nodes: Sequence[int] = ()) -> None:
        """`nodes` are the positions of the parameters that are linked lists or trees."""
        self.text = plain_text(re.sub(r"(?m)^\s*[-*+] ", "", text))  # without a list's bullets
        self._lower, self._names, self._nodes = " ".join(self.text.lower().split()), names, nodes
        self._aliases: dict[str, list[Place]] = {}
        self.lows: dict[Place, float] = {}
        self.highs: dict[Place, float] = {}
        self.orders: list[tuple[Place, str, Place]] = []
        self.certain: set[tuple[Place, str]] = set()
        # What follows "if" is a case to handle, and no promise.
        promises = re.sub(r"(?i)\b(if|when|whether|where|such that|for)\b[^.\n]*", "", self.text)
        for name in names:
            said = rf"\b{re.escape(name)} (?:\w+ )?(?:is|are|be) (?:\w+ ){{0,3}}?"
            for words, sign in _IN_WORDS.items():
                for number in re.findall(rf"{said}(?:{words}) ({_NUMBER})", promises):
                    self._note_chains(f"{name} {sign} {number.rstrip(',')}")
        self._note_chains(promises)  # these are misread less often, so they replace the words'
        self.formulas: list[str] = _FORMULA.findall(promises)
        for low, high in _NODE_COUNT.findall(self.text):
            self.lows |= {(at, 0, True): _value(low) or 0 for at in nodes}
            self.highs |= {(at, 0, True): _value(high) or 0 for at in nodes}

    def correct(self, condition: str) -> None:
        """Take the bounds of a `--where`. They replace the statement's, whatever the tests hold."""
        if re.search(r"\b(or|not)\b", condition):
            return
        lows, highs, orders = self.lows, self.highs, self.orders
        self.lows, self.highs, self.orders = {}, {}, []
        self._note_chains(condition)
        self.certain |= {(x, "low") for x in self.lows} | {(x, "high") for x in self.highs}
        self.lows, self.highs = lows | self.lows, highs | self.highs
        self.orders += orders

    def bounds(self, place: Place, least: float, most: float) -> tuple[Any, Any]:
        """None for one that the tests' values break: it was misread, or is about something else."""
        places = place, (place[0], -1, place[2])
        lows = self._implied(self.lows, [(b, a, sign) for a, sign, b in self.orders], +1)
        highs = self._implied(self.highs, [(a, b, sign) for a, sign, b in self.orders], -1)
        low = (
            lows[x]
            for x in places
            if x in lows and (lows[x] <= least or (x, "low") in self.certain)
        )
        high = (
            highs[x]
            for x in places
            if x in highs and (highs[x] >= most or (x, "high") in self.certain)
        )
        return next(low, None), next(high, None)

    @staticmethod
    def _implied(
        stated: dict[Place, float], links: list[tuple[Place, Place, str]], step: int
    ) -> dict[Place, float]:
        """With the bounds that one place has through another, as k has in k <= n <= 100."""
        known = dict(stated)
        for _ in links:
            for place, other, sign in links:
                if other in known:
                    known.setdefault(place, known[other] + step * (sign == "<"))
        return known

    def aliases(self) -> dict[str, str]:
        """Its own names for parts of the arguments, each as Python."""
        found = {"Node.val": f"{self._names[self._nodes[0]]}[i]"} if self._nodes else {}
        for name, ((at, depth, is_length), *_) in self._aliases.items():
            part = self._names[at] + "".join(("[i]", "[j]")[:depth])
            found[name] = f"len({part})" if is_length else part
        return found

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})", self._lower))

    def calls_of(self, function: str) -> Iterator[list[Any]]:
        """The arguments of the examples that it writes as calls."""
        for found in re.finditer(rf"(?<![\w.]){re.escape(function)}(\(.*)", self.text):
            for end in re.finditer(r"\)", found[1]):
                with suppress(SyntaxError, ValueError, RecursionError, NeedsRunningError):
                    call = ast.parse(f"f{found[1][: end.end()]}", mode="eval").body
                    if isinstance(call, ast.Call) and not call.keywords:
                        yield list(map(constant, call.args))
                    break

    def _note_chains(self, text: str) -> None:
        chains = [re.split(r" ?(<=|>=|==|<|>) ?", each) for each in _CHAIN.findall(text)]
        for chain in sorted(chains, key=lambda each: "==" not in each):
            for left, sign, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False):
                self._note(
                    *((right, sign.replace(">", "<"), left) if ">" in sign else (left, sign, right))
                )

    def _note(self, left: str, sign: str, right: str) -> None:
        low, high, gap = _value(left), _value(right), int(sign == "<")
        lefts, rights = self._places(left), self._places(right)
        if sign == "==":
            if low is not None or high is not None:
                for place in (x for x in (*lefts, *rights) if x[2]):
                    self.lows[place] = self.highs[place] = high if low is None else low
            elif bool(lefts) != bool(rights):  # as in n == nums.length
                self._aliases.setdefault(right if lefts else left, []).extend(lefts or rights)
        else:
            self.lows |= {place: low + gap for place in rights if low is not None}
            self.highs |= {place: high - gap for place in lefts if high is not None}
        self.orders += [(a, sign, b) for a in lefts for b in rights]

    def _places(self, side: str) -> list[Place]:
        places: list[Place] = []
        for term in re.findall(_TERM, side) if _value(side) is None else ():
            is_length = bool(re.search(r"^len\(|^\||\.(length|size)", term))
            name = re.findall(r"\w+", term.removeprefix("len("))[0]
            if term.endswith(".val"):
                places += [(at, -1, False) for at in self._nodes]
            elif name in self._names:
                places.append((self._names.index(name), term.count("["), is_length))
            else:
                places += self._aliases.get(term, ())
        return places


def plain_text(text: str) -> str:
    """Without markup, and with one spelling for each sign."""
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"^{found[0].translate(_SUPERSCRIPTS)}", text)
    return re.sub(r"[ \t\xa0]+", " ", re.sub(r"[`${}\\]|</?(code|var|em|strong)>", "", text))


def _value(text: str) -> Any:
    if not re.fullmatch(_NUMBER, text):
        return None
    with suppress(SyntaxError, NeedsRunningError):
        value = constant(ast.parse(text.replace("^", "**").replace(",", ""), mode="eval").body)
        return int(value) if value == int(value) else value
    return None
