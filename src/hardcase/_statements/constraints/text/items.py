"""A value of the input, as a sentence introduces it."""

from __future__ import annotations

from dataclasses import dataclass, field

from hardcase._statements.constraints.text.terms import Term


@dataclass(eq=False)
class InputItem:
    """One value of a line, or a list of them."""

    names: tuple[Term, ...] = ()  # none if it is not named; several for `x_1 y_1 … x_n y_n`
    kind: str = ""  # "int", "real", "number" or "text", where the statement says
    is_list: bool = False
    count: Term | None = None  # of a list, or of the symbols of a string
    first_index: int = 1
    fixed: str | None = None  # the text that is always there, in place of a value
    words: set[str] = field(default_factory=set)  # with which the statement describes it
    counts_cases: bool = False
    at: int = -1  # where its sentence announces it
    origin: InputItem | None = None  # if it is another, laid out in another way
