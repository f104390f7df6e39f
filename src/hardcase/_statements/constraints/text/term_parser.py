"""Parsing the terms of a sentence, wherever they stand among its words."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

from hardcase._statements.constraints.text.terms import InexpressibleError, Term, general_term
from hardcase._statements.constraints.text.tokens import (
    FUNCTION_NAMES,
    RELATIONS,
    SentenceToken,
    tokens_of,
)

_DEEPEST = 24


def units_of(text: str, names: Collection[str] = ()) -> list[str | Term]:
    """Words in lower case, signs and terms. `names` are known to be variables wherever they are."""
    tokens, units = tokens_of(text, names), list[str | Term]()
    parser = TermParser(tokens)
    while parser.at < len(tokens):
        token = tokens[parser.at]
        follows_term = bool(units) and isinstance(units[-1], Term)
        is_dash = token.text == "-" and (follows_term or (token.is_tight and not token.in_math))
        is_dash &= parser.at > 0 and tokens[parser.at - 1].text not in (*RELATIONS, "(", ",", "[")
        term = None if token.kind == "word" or is_dash else parser.attempt(parser.sum)
        if term is None:
            parser.at += 1
        if term or token.text not in "{}^_":
            units.append(term or token.text.casefold().lower().replace("\u2019", "'"))
    return with_series(units)


class TermParser:
    """Each method reads one term from `at`, or raises InexpressibleError."""

    def __init__(self, tokens: list[SentenceToken]) -> None:
        self._tokens, self.at, self._depth = tokens, 0, 0
        self._failures: set[tuple[str, int]] = set()

    def attempt(self, read: Callable[[], Term]) -> Term | None:
        start, depth = self.at, self._depth
        try:
            return read()
        except InexpressibleError:
            self.at, self._depth = start, depth
            return None

    def _peek(self, ahead: int = 0) -> SentenceToken:
        tokens, at = self._tokens, self.at + ahead
        return tokens[at] if at < len(tokens) else SentenceToken("end", "", False, False)

    def _accept(self, *signs: str) -> str | None:
        token = self._peek()
        if token.kind != "sign" or token.text not in signs:
            return None
        self.at += 1
        return token.text

    def _expect(self, *signs: str) -> str:
        if sign := self._accept(*signs):
            return sign
        raise InexpressibleError

    def sum(self) -> Term:
        left = self._product()
        for _ in range(_DEEPEST):
            sign = self._peek().text
            # In `1 -1`, and in a list in prose, the sign belongs to the next number.
            is_apart = not self._peek().is_tight and self._peek(1).is_tight and left.is_constant
            if sign not in ("+", "-") or (is_apart and not self._peek().in_math):
                break
            if sign == "+" and self._peek(1).text == "…" and self._peek(2).text == "+":
                self.at += 3
                return Term("sum", "", (general_term(self._product()),))
            right = self.attempt(lambda: self._after(self._product, "+", "-"))
            if right is None:
                break
            left = Term(sign, "", (left, right))
        return left

    def _after(self, read: Callable[[], Term], *signs: str) -> Term:
        self._expect(*signs)
        return read()

    def _product(self) -> Term:
        left = last = self._power()
        for _ in range(_DEEPEST):
            token = self._peek()
            sign = "/" if token.text == "/" else "*"
            right = self.attempt(lambda: self._after(self._power, "·", "/"))
            is_adjacent = token.is_tight and (token.kind == "name" or token.text in ("(", "|"))
            is_adjacent |= token.in_math and token.text == "(" and self._peek(-1).in_math
            # `S_1S_2` is a row of symbols.
            if right is None and is_adjacent and not (last.args and last.text == token.text):
                right = self.attempt(self._factor)
            if right is None:
                break
            left, last = Term(sign, "", (left, right)), right
        return left

    def _factor(self) -> Term:
        term = self._power()
        if term.op in ("tuple", "literal") or term.is_constant or self._peek(-1).kind == "literal":
            raise InexpressibleError
        return term

    def _power(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST or ("power", self.at) in self._failures:
            raise InexpressibleError
        start = self.at
        self._failures.add(("power", start))  # so that no text takes exponential time
        term = Term("neg", "", (self._power(),)) if self._accept("-") else self._atom()
        if exponent := self.attempt(lambda: self._after(self._power, "^")):
            term = Term("^", "", (term, exponent))
        self._failures.discard(("power", start))
        self._depth -= 1
        return term

    def _list(self, *closing: str) -> tuple[tuple[Term, ...], str]:
        terms = [self.sum()]
        while self._accept(",", ";") or self._peek().text == "…":
            terms.append(Term("dots") if self._accept("…") else self.sum())
            if terms[-1].op == "dots" and (more := self.attempt(self.sum)):
                terms.append(more)
        return tuple(terms), self._expect(*closing)

    def _atom(self) -> Term:
        token = self._peek()
        self.at += 1
        if token.kind in ("number", "literal"):
            return Term(token.kind, token.text)
        if token.kind == "name":
            return self._name(token.text)
        if token.text == "∑":
            while self._accept("_", "^"):
                self._skip_group()
            return Term("sum", "", (self._product(),))
        closing = {"(": ")]", "[": "])", "{": "}", "⦃": "⦄", "|": "|", "⌊": "⌋", "⌈": "⌉"}
        if token.kind != "sign" or token.text not in closing:
            raise InexpressibleError
        terms, end = self._list(*closing[token.text])
        if token.text in "|⌊⌈":
            return Term({"|": "abs", "⌊": "floor", "⌈": "ceil"}[token.text], "", terms[:1])
        if any(term.op == "dots" for term in terms):
            merged = with_series(
                [u for t in terms for u in (",", "…" if t.op == "dots" else t)][1:]
            )
            if len(merged) == 1 and isinstance(merged[0], Term):
                return merged[0]
            raise InexpressibleError
        if token.text + end in ("[]", "[)", "(]") and len(terms) == 2:
            return Term("range", token.text + end, terms)
        if token.text == "⦃" or (token.text == "{" and len(terms) > 1):
            return Term("set", "", terms)
        return terms[0] if len(terms) == 1 else Term("tuple", "", terms)

    def _skip_group(self) -> None:
        depth = 0
        while (token := self._peek()).kind != "end":
            self.at += 1
            depth += {"{": 1, "}": -1}.get(token.text, 0)
            if not depth:
                return

    def _name(self, name: str) -> Term:
        if name in FUNCTION_NAMES and self._accept("(", "⦃"):
            return Term("abs" if name == "len" else name, "", self._list(")", "⦄")[0])
        subscripts: tuple[Term, ...] = ()
        for _ in range(_DEEPEST):
            token, following = self._peek(), self._peek(1)
            if token.text == "'" and token.is_tight and self._accept("'"):
                name += "'"
            elif self._accept("_"):
                subscripts += self._subscripts()
            elif token.is_tight and token.text == "[" and (more := self.attempt(self._bracketed)):
                subscripts += more.args
            elif token.is_tight and token.text == "(" and self._peek(2).text == ")":
                subscripts, self.at = (Term(following.kind, following.text),), self.at + 3
            elif token.text == "." and following.is_tight and following.text in ("length", "size"):
                self.at += (
                    4 if self._peek(3).text == ")" == self._peek(2).text.replace("(", ")") else 2
                )
                return Term("abs", "", (Term("name", name, subscripts),))
            else:
                break
        return Term("name", name, subscripts)

    def _bracketed(self) -> Term:
        self._expect("[")
        return Term("tuple", "", self._list("]")[0])

    def _subscripts(self) -> tuple[Term, ...]:
        token = self._peek()
        if self._accept("{"):
            terms = self._list("}")[0]
        elif token.kind in ("name", "word", "number"):
            self.at += 1
            if token.in_math and token.kind != "number" and len(token.text) == 2:  # `a_ib_i`
                self.at -= 1
                self._tokens[self.at] = token._replace(text=token.text[1], is_tight=True)
                return (Term("name", token.text[0]),)
            terms = (Term("number" if token.kind == "number" else "name", token.text),)
        else:
            raise InexpressibleError
        if len(terms) == 1 and not terms[0].args and re.fullmatch("[ijk]{2}", terms[0].text):
            return tuple(Term("name", letter) for letter in terms[0].text)
        if len(terms) == 1 and terms[0].op == "*" and terms[0].args[0].text == "1":  # `a_{1n}`
            return terms[0].args
        return terms


def with_series(units: list[str | Term]) -> list[str | Term]:
    """Make one term of each `a_1, a_2, …, a_n`, and of each `1, 2, …, n`."""
    units, at = list(units), 0
    while at < len(units):
        if units[at] == "…":
            before, after = _run(units, at, -1), _run(units, at, 1)
            if found := _series(units, before, after):
                start, end, term = found
                units[start : max(end, at) + 1] = [term]
                at = start
        at += 1
    return units


def _run(units: list[str | Term], at: int, step: int) -> list[tuple[int, Term]]:
    """The terms on one side of some dots, nearest first, with their places."""
    found = []
    while 0 <= (at := at + step) < len(units):
        unit = units[at]
        if isinstance(unit, Term):
            found.append((at, unit))
        elif unit not in (",", "and", "…", *RELATIONS[:-1]):
            break
    return found


def _series(
    units: list[str | Term], before: list[tuple[int, Term]], after: list[tuple[int, Term]]
) -> tuple[int, int, Term] | None:
    if before and after and before[0][1].op == "number":
        start = before[0][0]
        while (
            start > 1
            and units[start - 1] == ","
            and getattr(units[start - 2], "op", "") == "number"
        ):
            start -= 2
        first = units[start]
        assert isinstance(first, Term)
        return start, after[0][0], Term("range", "[]", (first, after[0][1]))
    if before and after and before[0][1].op == after[0][1].op in ("tuple", "abs"):
        alike = [place for place, term in before if term.op == after[0][1].op]
        return min(alike), after[0][0], general_term(after[0][1])
    names: list[str] = []
    last: tuple[int, Term] | None = None
    for place, term in after:
        if term.op != "name" or not term.args or all(term.text != t.text for _, t in before):
            break
        names, last = [*names, term.text], (place, term)
    names = names or [term.text for _, term in before[:1]]
    firsts: dict[str, tuple[int, Term]] = {}
    for place, term in before:
        if term.op != "name" or not term.args or term.text not in names:
            break
        firsts[term.text] = place, term
    if not firsts:
        return None
    start = min(firsts.values())[0]
    between = units[before[0][0] + 1] if start == before[0][0] else units[start + 1]
    terms = (*(term for _, term in sorted(firsts.values())), last[1] if last else Term("dots"))
    series = Term("series", between if isinstance(between, str) else "", terms)
    return start, last[0] if last else 0, series
