"""A function's inputs: the shapes of its parameters, and the relations between them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from math import inf
from typing import Any

from hardcase._inputs.draw.random_source import RandomSource
from hardcase._problem.call_format.conditions import condition_on
from hardcase._problem.call_format.draw import Drawer, large_number
from hardcase._problem.call_format.properties import describe
from hardcase._problem.call_format.shapes import SEQUENCES, Property, Shape, shape_of
from hardcase._problem.call_format.shrink import simpler, size_of
from hardcase._problem.call_format.stated import Place, Statement, plain_text
from hardcase._problem.signature import Signature

_SIGNS = {"==": operator.eq, "<": operator.lt, "<=": operator.le}
_ATTEMPTS, _MOST_EXAMPLES, _MOST_CALLS = 12, 200, 60
_LARGEST_TO_EXCEED = 10**18
Arguments = list[Any]


class Parameters:
    """The arguments of one function."""

    def __init__(
        self,
        names: Sequence[str],
        examples: Sequence[Arguments],
        statement: str,
        signature: Signature | None,
        where: Sequence[str] = (),
    ) -> None:
        types = [kind for _, kind in signature.parameters] if signature else [None] * len(names)
        nodes = [at for at, kind in enumerate(types) if "Node" in str(kind)]
        self.examples = list(examples[:_MOST_EXAMPLES])
        self._statement = Statement(statement, names, nodes)
        self.conditions: dict[str, Property] = {}  # those of `where` that are about this function
        for each in where:
            text = plain_text(each).strip(" .")
            if found := condition_on(text, names, self._statement.aliases(), self.examples):
                self.conditions[each] = found
                self._statement.correct(text)
        self.shapes = [
            shape_of(name, [each[at] for each in examples], types[at])
            for at, name in enumerate(names)
        ]
        for at, shape in enumerate(self.shapes):
            describe(shape, self._statement, at)
        shown = [each for each in self._relations() if all(map(each.holds, examples))]
        aliases = self._statement.aliases()
        stated = (condition_on(x, names, aliases, self.examples) for x in self._statement.formulas)
        shown += (each for each in stated if each and all(map(each.holds, examples)))
        self.relations = [*shown, *self.conditions.values()]

    def draw(self, rng: RandomSource, scale: int, constants: list[Any]) -> Arguments:
        drawer = Drawer(rng, scale, constants)
        if self.examples and self.shapes and rng.percent(50):
            arguments = list(rng.choice(self.examples))
            for _ in range(rng.choice((1, 1, 2, 3, 5))):
                at = rng.below(len(arguments))
                arguments[at] = drawer.change(self.shapes[at], arguments[at])
        else:
            arguments = list(map(drawer.draw, self.shapes))
        if len(arguments) > 1 and rng.percent(15):  # equal or nearly equal arguments are an edge
            to, of = rng.shuffled(range(len(arguments)))[:2]
            if type(arguments[to]) is type(arguments[of]) and self._is_alike(to, of):
                arguments[to] = rng.choice(
                    (arguments[of], drawer.change(self.shapes[to], arguments[of]))
                )
        return self.repaired(arguments)

    def repaired(self, arguments: Arguments) -> Arguments:
        for each in self.relations:
            if each.repair and not each.holds(arguments):
                arguments = each.repair(arguments)
        return arguments

    def broken_by(self, arguments: Arguments) -> Iterator[tuple[str, Property]]:
        """The properties that the arguments lack, each with a sentence that says so."""
        for shape, value in zip(self.shapes, arguments, strict=True):
            yield from ((f"{at.name} {each.text}", each) for at, each in shape.broken_by(value))
        yield from ((each.text, each) for each in self.relations if not each.holds(arguments))

    def lines(self) -> Iterator[str]:
        for shape in (inner for each in self.shapes for inner in each.walk()):
            kinds = sorted({type(each).__name__ for each in shape.seen})
            facts = (each.text + _doubt(each) for each in shape.properties)
            yield f"{shape.name}: {'; '.join([' or '.join(kinds), *facts])}"
        yield from dict.fromkeys(each.text + _doubt(each) for each in self.relations)

    def _is_alike(self, first: int, second: int) -> bool:
        kinds = ([{*map(type, x.seen)} for x in self.shapes[at].walk()] for at in (first, second))
        return bool(operator.eq(*kinds))

    def _relations(self) -> Iterator[Property]:
        places: list[Place] = []
        for at, shape in enumerate(self.shapes):
            if shape.seen and len(shape.of_type(int)) == len(shape.seen):
                places.append((at, 0, False))
            elif shape.seen and len(shape.of_type(str, *SEQUENCES)) == len(shape.seen):
                places.append((at, 0, True))
        for first, sign, second in self._statement.orders:
            if first[1] >= 0 and second[1] >= 0:
                yield self._relation(first, sign, second, is_firm=True)
        for first, second in combinations(places, 2) if len(self.examples) > 1 else ():
            # Nobody asks for one number twice, though examples such as put(1, 1) are common.
            yield self._relation(first, "==", second, is_firm=first[2] or second[2])
            if first[2] and second[2]:
                yield from (
                    _one_longer(self.shapes, a[0], b[0]) for a, b in permutations((first, second))
                )
        for first, second in permutations(places, 2) if len(self.examples) > 1 else ():
            # Most likely a position or a count, unless its stated bound is beyond any length.
            highs = self._statement.highs
            is_index = second[2] and not first[2] and highs.get(first, 0) <= highs.get(second, inf)
            is_among_numbers = not (first[2] or second[2])
            if is_index or is_among_numbers or first[2] == second[2]:
                yield self._relation(first, "<=", second, is_firm=is_index)
            if is_index:
                yield self._relation(first, "<", second, is_firm=False)

    def _relation(self, first: Place, sign: str, second: Place, *, is_firm: bool) -> Property:
        def holds(arguments: Arguments) -> bool:
            try:
                lefts, rights = _measures(arguments, first), _measures(arguments, second)
                ends = (
                    ((max(lefts), min(rights)), (min(lefts), max(rights)))
                    if lefts and rights
                    else ()
                )
                return all(_SIGNS[sign](*pair) for pair in ends)
            except TypeError:
                return False

        def repair(arguments: Arguments) -> Arguments:
            (a,), (b,) = _measures(arguments, first), _measures(arguments, second)
            repaired = list(arguments)
            if sign != "==":
                repaired[first[0]] = a % max(b + (sign == "<="), 1) if second[2] else b
                repaired[second[0]] = arguments[second[0]] if second[2] else a
            elif first[2] and second[2]:
                for at in (first[0], second[0]):
                    repaired[at] = (
                        type(arguments[at])(list(arguments[at])[: min(a, b)])
                        if type(arguments[at]) is not str
                        else arguments[at][: min(a, b)]
                    )
            else:
                repaired[second[0] if first[2] else first[0]] = a if first[2] else b
            return repaired

        can_repair = first[1] == second[1] == 0 and is_firm and (sign == "==" or not first[2])
        can_repair &= all(None not in self.shapes[each[0]].seen for each in (first, second))
        names = (self.shapes[at].name + "[i]" * depth for at, depth, _ in (first, second))
        left, right = (
            f"len({x})" if at[2] else x for x, at in zip(names, (first, second), strict=True)
        )
        return Property(
            "relation", f"{left} {sign} {right}", holds, is_firm, repair if can_repair else None
        )


def _one_longer(shapes: list[Shape], longer: int, shorter: int) -> Property:
    def holds(arguments: Arguments) -> bool:
        return len(arguments[longer]) == len(arguments[shorter]) + 1

    def repair(arguments: Arguments) -> Arguments:
        length = min(len(arguments[longer]) - 1, len(arguments[shorter]))
        lengths = {longer: length + 1, shorter: length}
        return [
            x[: lengths[at]] if at in lengths and isinstance(x, Sequence) else x
            for at, x in enumerate(arguments)
        ]

    text = f"len({shapes[longer].name}) == len({shapes[shorter].name}) + 1"
    return Property("relation", text, holds, True, repair)


def _measures(arguments: Arguments, place: Place) -> list[Any]:
    values = [arguments[place[0]]]
    for _ in range(place[1]):
        values = [item for each in values for item in each]
    return list(map(len, values)) if place[2] else values


def _doubt(found: Property) -> str:
    return "" if found.is_firm else " (perhaps by chance)"


class CallFormat:
    """Makes, checks and shrinks the inputs of a function, or the lists of calls on a class."""

    def __init__(
        self,
        parameters: dict[str, Parameters],
        constants: list[Any],
        read: Callable[[bytes], Arguments],
        write: Callable[[Arguments], bytes],
    ) -> None:
        """`parameters` has one function's, or by name a constructor's and then each method's."""
        self._parameters, self._constants = parameters, constants
        self.read, self._write = read, write
        self._name, self._first = next(iter(parameters.items()))
        self._is_class = len(parameters) > 1
        self.examples = len(self._first.examples)

    def draw(self, rng: RandomSource, scale: int, *, is_strict: bool = False) -> bytes | None:
        """An input with every firm property, or if `is_strict` with the loose ones too."""
        if not self._is_class:
            arguments = self._draw_one(self._first, rng, scale, is_strict)
            return None if arguments is None else self._written(arguments)
        methods = list(self._parameters)[1:]
        names = [
            self._name,
            *(rng.choice(methods) for _ in range(rng.between(1, min(3 * scale, _MOST_CALLS)))),
        ]
        calls = [
            self._draw_one(self._parameters[each], rng, min(scale, 2), is_strict) for each in names
        ]
        return None if None in calls else self._written([names, calls])

    def draw_large(self, rng: RandomSource, more_digits: int) -> bytes | None:
        """For a function of one integer with no stated bound, one longer than any in the tests.

        Of several parameters, one is often small by its nature, as a base or an index is.
        """
        shapes = self._first.shapes
        if self._is_class or len(shapes) != 1 or not (seen := shapes[0].of_type(int)):
            return None
        most = min(max(map(abs, seen)), _LARGEST_TO_EXCEED)
        arguments = [large_number(rng, len(str(most)) + more_digits)]
        broken = (each for _, each in self._first.broken_by(arguments))
        if any(each.is_firm and each.kind != "reach" for each in broken):
            return None
        return self._written(arguments)

    def departures(self, data: bytes) -> dict[str, Property]:
        """The properties of the tests that an input lacks, by the sentence that states each."""
        return dict(self._broken_by(self.read(data)))

    def smaller(self, data: bytes) -> Iterator[bytes]:
        """Simpler inputs that lack no property which this one has."""
        arguments, allowed = self.read(data), self.departures(data).keys()
        for each in (
            self._smaller_calls(*arguments)
            if self._is_class
            else self._simpler(self._first, arguments)
        ):
            is_allowed = all(text in allowed for text, _ in self._broken_by(each))
            if is_allowed and (written := self._written(each)):
                yield written

    def text(self) -> str:
        """In words, as comments: the input language is for text."""
        if not self._is_class:
            return "".join(f"# {line}\n" for line in self._first.lines())
        return "".join(
            f"# {name}: {line}\n"
            for name, each in self._parameters.items()
            for line in each.lines()
        )

    def _draw_one(
        self, parameters: Parameters, rng: RandomSource, scale: int, is_strict: bool
    ) -> Arguments | None:
        for _ in range(_ATTEMPTS):
            try:
                arguments = parameters.draw(rng, scale, self._constants)
            except (TypeError, ValueError, OverflowError):  # such as a list within a set
                continue
            if not any(is_strict or each.is_firm for _, each in parameters.broken_by(arguments)):
                return arguments
        return None

    def _written(self, arguments: Arguments) -> bytes | None:
        try:
            return self._write(arguments)
        except ValueError:  # they are not of the signature's types
            return None

    def _broken_by(self, arguments: Arguments) -> Iterator[tuple[str, Property]]:
        calls = zip(*arguments, strict=True) if self._is_class else [(self._name, arguments)]
        for name, given in calls:
            if len(given) == len(self._parameters[name].shapes):
                yield from self._parameters[name].broken_by(given)

    def _simpler(self, parameters: Parameters, arguments: Arguments) -> Iterator[Arguments]:
        size = size_of(arguments)
        for at, value in enumerate(arguments):
            for each in simpler(value):
                changed = parameters.repaired([*arguments[:at], each, *arguments[at + 1 :]])
                yield from [changed] * (size_of(changed) < size)

    def _smaller_calls(self, names: list[str], calls: list[Arguments]) -> Iterator[Arguments]:
        length = len(names) - 1
        while length:
            for at in range(1, len(names), length):
                yield [each[:at] + each[at + length :] for each in (names, calls)]
            length //= 2
        for at, name in enumerate(names):
            for each in self._simpler(self._parameters[name], calls[at]):
                yield [names, [*calls[:at], each, *calls[at + 1 :]]]
