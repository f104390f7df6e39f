"""The fields of an input under the statement's names, and what its formulas refer to."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from hardcase._inputs.infer.columns import Table
from hardcase._inputs.infer.layout import ROOT, Choice, Loop
from hardcase._statements.constraints.layout.line_shapes import Names
from hardcase._statements.constraints.text.items import InputItem
from hardcase._statements.constraints.text.sentences import Sentence
from hardcase._statements.constraints.text.terms import InexpressibleError, Term, split_offset

_RESERVED = {"and", "or", "not", "of", "by", "as", "all", "sizes", "indices", "at", "i"}
_IS_TEXT = (
    r"(?P<before>NAMES) (?:(?:is|are)(?: WORD){0,4} strings?|consists? of)"
    r"|(?:strings?|characters? (?:of|in)) (?P<after>NAMES)(?! WORDs)"
)


@dataclass(eq=False)
class InputField:
    id: int  # later fields have higher ones
    name: str
    item: InputItem
    kind: str  # "int", "real" or "text"
    is_array: bool = False
    scopes: tuple[int, ...] = (ROOT,)  # the innermost first
    is_repeated: bool = False  # it comes many times in one test case
    tag: str | None = None  # the word that opens its kind of line
    row: tuple[int, ...] = ()  # the fields of its line

    @property
    def term(self) -> Term:
        return Term("field", str(self.id))

    @property
    def is_number(self) -> bool:
        return self.kind != "text"

    def sees(self, other: InputField) -> bool:
        return other.id < self.id and other.scopes[0] in self.scopes


class InputFields:
    def __init__(self, fields: Sequence[InputField], table: Table | None = None) -> None:
        self.all, self.table = list(fields), table
        self._by_id = {field.id: field for field in fields}

    def __getitem__(self, key: int | Term) -> InputField:
        return self._by_id[key if isinstance(key, int) else int(key.text)]

    def is_size(self, field: InputField) -> bool:
        return self.table is not None and field.id in self.table.sizes

    def of_items(self, items: Sequence[InputItem]) -> list[InputField]:
        origins = {id(item.origin or item) for item in items}
        return [field for field in self.all if id(field.item.origin or field.item) in origins]

    def within(self, term: Term) -> list[InputField]:
        return [self[part] for part in term.walk() if part.op == "field"]

    def called(self, name: Term, sentence: Sentence | None = None) -> list[InputField]:
        """The fields that a name may mean: `x_i` is both `x_1` and `x_2`."""
        pairs = [(field, own) for field in self.all for own in field.item.names]
        if sentence and sentence.is_typed:  # a person may use the names that a format was given
            spelling = "_".join(
                [name.text, *(arg.text for arg in name.args if not _is_running(arg))]
            )
            if own_fields := [
                f for f in self.all if f.name.replace("_", "") == spelling.replace("_", "")
            ]:
                return own_fields
        found = [(field, own) for field, own in pairs if own.text == name.text]
        found = found or [(f, own) for f, own in pairs if own.text.lower() == name.text.lower()]
        fields = [field for field, _ in found]
        singles = [(field, own) for field, own in found if not field.item.is_list]
        if name.args and not _is_running(name.args[-1]):
            fields = [field for field, own in singles if own.args[-1:] == name.args[-1:]] or fields
        elif name.args:  # `a_i` is not the single number `a`, if there is a list too
            fields = [f for f, own in found if own.args or f.is_array or f.is_repeated] or fields
        else:
            fields = [field for field, own in singles if not own.args] or fields
        near = self.of_items(sentence.line) if sentence else []
        return list(dict.fromkeys([field for field in fields if field in near] or fields))

    def resolve(self, term: Term, sentence: Sentence) -> list[Term]:
        """The term with fields in place of names, once for each field that its name may mean."""
        if term.op == "series":
            names = (name._replace(args=()) for name in term.args[:-1])
            general = (name._replace(args=(Term("name", "i"),)) for name in names)
            return [each for name in general for each in self.resolve(name, sentence)]
        if term.op == "name":
            return list(self._of_name(term, sentence))
        choices = [self.resolve(arg, sentence) for arg in term.args]
        count = max(map(len, choices), default=1)
        if any(len(each) not in (1, count) for each in choices):
            raise InexpressibleError
        args = [tuple(each[at % len(each)] for each in choices) for at in range(count)]
        return [self._simplified(term._replace(args=each)) for each in args]

    def _simplified(self, term: Term) -> Term:
        if term.op == "abs" and term.args[0].op == "field":
            field = self[term.args[0]]
            if not self.table and field.is_repeated and not term.args[0].args:
                return term._replace(op="rows")
            is_whole = field.is_array and len(term.args[0].args) <= field.is_repeated
            if not field.is_number or (is_whole and not field.item.count):
                return term._replace(op="count" if is_whole else "length")
        return term

    def _places(self, field: InputField, name: Term) -> tuple[Term, ...]:
        """The subscripts that pick one of a field's values, and are no part of its name."""
        own = field.item.names[0].args if field.item.names else ()
        if field.is_array or field.item.is_list or not own or not name.args:
            return name.args
        has_twin = sum(n.text == name.text for key in field.row for n in self[key].item.names) > 1
        if not field.is_repeated or (
            field.item.at >= 0 and own[0].op == "number" and len(own) == 1
        ):
            return name.args[len(own) :]
        return name.args[:1] if has_twin else name.args

    def _of_name(self, name: Term, sentence: Sentence) -> Iterator[Term]:
        fields = self.called(name, sentence)
        is_index = name.text in "ijk" and not name.args
        is_subscript = any(name in part.args for part in _names_of(sentence))
        if is_index and (not fields or (is_subscript and fields[0].is_repeated)):
            yield Term("position", name.text)
        elif fields:
            for field in fields:
                yield Term("field", str(field.id), self._places(field, name))
        elif counted := [
            f for f in self.all if f.item.count == name and (f.is_array or not f.is_number)
        ]:
            yield Term(
                "count" if counted[0].is_array else "length", "", (counted[0].term,)
            )  # the input has no n
        elif 1 < len(name.text) < 4 and name.text.isalpha():  # `nm` is a product
            letters = [Term("name", letter) for letter in name.text[:-1]]
            factors = [*letters, name._replace(text=name.text[-1])]
            if not all(self.called(factor) for factor in factors):
                raise InexpressibleError
            yield from self.resolve(reduce(lambda a, b: Term("*", "", (a, b)), factors), sentence)
        else:
            raise InexpressibleError


def _is_running(subscript: Term) -> bool:
    return split_offset(subscript)[0].text in ("i", "j", "k")


def _names_of(sentence: Sentence) -> Iterator[Term]:
    for unit in sentence.units:
        for part in unit.walk() if isinstance(unit, Term) else ():
            if part.op == "name":
                yield part._replace(args=tuple(split_offset(arg)[0] for arg in part.args))


def fields_of(table: Table, items: Names, sentences: Sequence[Sentence]) -> InputFields:
    tags = {
        option.id: option.tag
        for loop in table.loops.values()
        for part in loop.body
        if isinstance(part, Choice)
        for option in part.options
    }
    cases = {loop.id for loop in table.loops.values() if _is_of_cases(loop, table, items)}
    fields = []
    for key, column in table.columns.items():
        item = items.get(key) or InputItem()
        scopes = tuple(table.scopes_around(column.scope))
        if column.scope in tags and len(scopes) == 1:  # no sample has this kind of line
            loop = max(each for each in table.loops if each < column.scope)
            scopes = (column.scope, *table.scopes_around(loop))
        is_symbols = item.is_list and not column.is_array and item.kind != "int"
        is_text = (item.kind == "text" and key not in table.sizes) or is_symbols
        is_text &= not (column.is_array and "digits" in item.words)
        kind = column.kind if column.is_number and not is_text else "text"
        if column.kind == "string" and item.kind == "int" and not column.string_length:
            kind = "int" if all(re.fullmatch("0|[1-9][0-9]*", t) for t in column.tokens) else kind
        is_repeated = column.scope not in (ROOT, *cases)
        fields.append(
            InputField(
                key,
                "",
                item,
                kind,
                column.is_array,
                scopes,
                is_repeated,
                tags.get(column.scope),
                column.row.fields,
            )
        )
    found = InputFields(fields, table)
    _name_by_constraints(found, sentences)
    for sentence in sentences:
        for match in sentence.unused(_IS_TEXT):
            for term in sentence.terms(match["before"] or match["after"]):
                for field in found.called(term.args[0] if term.op == "series" else term):
                    field.kind = "text" if field.id not in table.sizes else field.kind
    _give_names(found, table)
    return found


def _is_of_cases(loop: Loop, table: Table, items: Names) -> bool:
    counter = items.get(loop.times.fields[0]) if loop.times and loop.times.fields else None
    is_all = table.layout[1:] == (loop,)
    return is_all and (len(loop.body) > 1 or bool(counter and counter.counts_cases))


def _name_by_constraints(fields: InputFields, sentences: Sequence[Sentence]) -> None:
    """Names that only the bounds have go to the fields that have none, if they are as many."""
    spare: dict[str, Term] = {}
    for sentence in sentences:
        for match in sentence.unused(r"N\d+ [<≤] (?P<names>NAMES) [<≤]"):
            for term in sentence.terms(match["names"]):
                if term.op == "name" and term.text not in "ijkIJ" and not fields.called(term):
                    spare.setdefault(term.text.lower(), term)
    unnamed = [field for field in fields.all if not field.item.names and field.is_number]
    if len(unnamed) == len(spare):
        for field, name in zip(unnamed, spare.values(), strict=True):
            field.item.names = (name,)


def _give_names(fields: InputFields, table: Table) -> None:
    stated = {own.text for field in fields.all for own in field.item.names}
    for field in fields.all:
        name = table.names[field.id]
        if field.item.names:
            own = field.item.names[0]
            name = re.sub(r"\W", "2", own.text)
            shares_name = sum(own.text == n.text for f in fields.all for n in f.item.names) > 1
            if shares_name and own.args and not field.is_array:
                last = own.args[-1]
                is_index = last.text in "ijk" or (
                    field.is_repeated
                    and len(own.args) == 1
                    and not any(
                        n.text == own.text and n.args != own.args
                        for other in field.row
                        for n in fields[other].item.names
                    )
                )
                name += "" if is_index else last.text if last.op == "number" else f"_{last.text}"
        taken = {other.name for other in fields.all if field.sees(other)} | _RESERVED - {"i"}
        taken |= set() if field.item.names else stated
        field.name = next(
            each for n in range(1, 999) if (each := f"{name}{n if n > 1 else ''}") not in taken
        )
    table.names.update({field.id: field.name for field in fields.all})
    taken = {field.name for field in fields.all}
    counters = (
        name for name in ("i", "j", "k", *(f"i{n}" for n in range(2, 300))) if name not in taken
    )
    table.names.update({key: next(counters) for key in sorted(table.loops, reverse=True)})
