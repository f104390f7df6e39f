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
_SIGNS = {"≤": "<=", "⩽": "<=", "≥": ">=", "−": "-", "×": "*", "·": "*"}  # noqa: RUF001
_SIGNS |= {r"\leq": "<=", r"\le": "<=", r"\geq": ">=", r"\ge": ">=", r"\lt": "<", r"\gt": ">"}
_SIGNS |= {r"\times": "*", r"\cdot": "*", "&lt;": "<", "&gt;": ">", "<sup>": "^", "</sup>": ""}
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_NODE_COUNT = re.compile(rf"number of (?:the )?nodes[^.\n]*range \[({_NUMBER}), ?({_NUMBER})\]")

# A parameter's position, how deep within it, and whether the length there is meant.
Place = tuple[int, int, bool]


class Statement:
    def __init__(self, text: str, names: Sequence[str], nodes: Sequence[int] = ()) -> None:
        """`nodes` are the positions of the parameters that are linked lists or trees."""
        for sign, plain in _SIGNS.items():
            text = text.replace(sign, plain)
        text = re.sub(r"(?m)^\s*[-*+] ", "", text)  # the bullets of a list
        text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda found: f"^{found[0].translate(_SUPERSCRIPTS)}", text)
        self.text = re.sub(
            r"[ \t\xa0]+", " ", re.sub(r"[`${}\\]|</?(code|var|em|strong)>", "", text)
        )
        self._lower, self._names, self._nodes = " ".join(self.text.lower().split()), names, nodes
        self._aliases: dict[str, list[Place]] = {}
        self.lows: dict[Place, float] = {}
        self.highs: dict[Place, float] = {}
        self.orders: list[tuple[Place, str, Place]] = []
        # What follows "if" is a case to handle, and no promise.
        promises = re.sub(r"(?i)\b(if|when|whether|where|such that|for)\b[^.\n]*", "", self.text)
        chains = [re.split(r" ?(<=|>=|==|<|>) ?", each) for each in _CHAIN.findall(promises)]
        for chain in sorted(chains, key=lambda each: "==" not in each):
            for left, sign, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False):
                self._note(
                    *((right, sign.replace(">", "<"), left) if ">" in sign else (left, sign, right))
                )
        for low, high in _NODE_COUNT.findall(self.text):
            self.lows |= {(at, 0, True): _value(low) or 0 for at in nodes}
            self.highs |= {(at, 0, True): _value(high) or 0 for at in nodes}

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


def _value(text: str) -> Any:
    if not re.fullmatch(_NUMBER, text):
        return None
    with suppress(SyntaxError, NeedsRunningError):
        value = constant(ast.parse(text.replace("^", "**").replace(",", ""), mode="eval").body)
        return int(value) if value == int(value) else value
    return None
