"""A `--where` on a function's arguments. Unlike a statement, it is read whole or refused."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any

from hardcase._problem.call_format.shapes import Property

_FUNCTIONS = {each.__name__: each for each in (len, sum, min, max, abs, set, sorted)}
_SYNTAX: Any = (
    *(ast.Compare, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Call, ast.Subscript, ast.Slice),
    *(ast.Name, ast.Constant, ast.List, ast.Load, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
)
_INDICES = ("i", "j")
_MOST_CHECKS = 10**6  # arguments that need more are not used
_WORDS = re.compile(r"(?:all )?(\w+)(?:\[i\])? (?:is|are) (sorted|distinct|unique)")


def condition_on(
    text: str, names: Sequence[str], aliases: Mapping[str, str], examples: Sequence[list[Any]]
) -> Property | None:
    """None unless it is a condition on these parameters. `xs[i]` stands for every item.

    `text` has plain signs, and `aliases` are the statement's, such as `n` for `len(nums)`.
    """
    if (words := _WORDS.fullmatch(text)) and words[1] in names:
        found = _of_items(text, names.index(words[1]), is_order=words[2] == "sorted")
    elif holds := _formula(_as_python(text, aliases), names):
        found = Property("condition", text, holds, True)
    else:
        return None

    def checked(arguments: list[Any]) -> bool | None:
        try:
            return bool(found.holds(arguments))
        except (TypeError, ValueError, LookupError, ArithmeticError) as error:
            return None if isinstance(error, TypeError) else False

    if examples and all(checked(each) is None for each in examples):
        return None  # as when it compares a list with a number
    return Property("condition", text, checked, True, found.repair)


def _of_items(text: str, at: int, *, is_order: bool) -> Property:
    def mended(items: Any) -> list[Any]:
        return sorted(items) if is_order else list({repr(x): x for x in items}.values())

    def repair(arguments: list[Any]) -> list[Any]:
        if (kind := type(arguments[at])) not in (str, list, tuple):
            return arguments
        items = mended(arguments[at])
        return [
            *arguments[:at],
            "".join(items) if kind is str else kind(items),
            *arguments[at + 1 :],
        ]

    return Property("condition", text, lambda x: list(x[at]) == mended(x[at]), True, repair)


def _as_python(text: str, aliases: Mapping[str, str]) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text).replace("^", "**")
    text = re.sub(r"[A-Za-z_]\w*(?:\.val\b)?", lambda x: aliases.get(x[0], x[0]), text)
    text = re.sub(r"(\w+(?:\[\w+\])*)\.(?:length|size)\b(?:\(\))?", r"len(\1)", text)
    text = re.sub(r"\|([^|]+)\|", r"__size(\1)", text)
    parts = re.split(r"(<=|>=|==|!=|<|>)", text)
    if re.search(r"\b(and|or|not|in)\b", text) or len(parts) == 1:
        return text
    sides = [re.split(r",(?![^()]*\))", each) for each in parts[::2]]  # as in 1 <= a, b <= 9
    return " and ".join(
        f"{left} {sign} {right}"
        for (lefts, rights), sign in zip(pairwise(sides), parts[1::2], strict=True)
        for left in lefts
        for right in rights
    )


def _formula(text: str, names: Sequence[str]) -> Callable[[list[Any]], bool] | None:
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    nodes = list(ast.walk(tree.body))
    used = {each.id for each in nodes if isinstance(each, ast.Name)}
    lists: dict[str, Any] = {}  # by an index, the code of the list that it runs over
    for each in reversed(nodes):  # so grid[i] comes before grid[i][j]
        if isinstance(each, ast.Subscript) and isinstance(at := each.slice, ast.Name):  # noqa: SIM102
            if at.id in _INDICES and at.id not in names:
                lists.setdefault(at.id, compile(ast.Expression(each.value), "--where", "eval"))
    functions = {**_FUNCTIONS, "__size": lambda x: len(x) if hasattr(x, "__len__") else abs(x)}
    if (
        not all(isinstance(each, _SYNTAX) for each in nodes)
        or not any(isinstance(each, ast.Compare) for each in nodes)
        or not used <= {*names, *lists, *functions}
        or used.isdisjoint(names)
    ):
        return None
    code = compile(tree, "--where", "eval")

    def truths(scope: dict[str, Any], indices: list[str]) -> Iterator[object]:
        if indices:
            for at, item in enumerate(eval(lists[indices[0]], scope)):
                if item is not None:  # a gap in a tree
                    scope[indices[0]] = at
                    yield from truths(scope, indices[1:])
            return
        try:
            yield eval(code, scope)
        except IndexError:  # xs[i + 1] says nothing of the last item
            yield bool(lists)

    def holds(arguments: list[Any]) -> bool:
        scope = {"__builtins__": {}, **functions, **dict(zip(names, arguments, strict=True))}
        found = truths(scope, list(lists))
        return all(islice(found, _MOST_CHECKS)) and next(found, None) is None

    return holds
