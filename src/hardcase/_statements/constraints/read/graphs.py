"""Reading what is said of a list of edges, or of the vertices of a polygon."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from hardcase._statements.constraints.layout.fields import InputField, InputFields
from hardcase._statements.constraints.read.properties import is_permission
from hardcase._statements.constraints.rules.clauses import Clause, Rule, distinct
from hardcase._statements.constraints.text.sentences import Sentence

_NO = r"(?:no|not|neither|nor|without|never|\w+n't|cannot)"
_EDGE = (
    r"(?:edge|road|street|path|way|link|bridge|connection|route|flight|channel|corridor|cable"
    r"|wire|tunnel|track|line|pipe|passage|railway|highway|friendship|one)s?"
)
_EVERY = r"(?:any|each|every|all)"
_OPTIONS = {
    "tree": r"trees?",
    "simple": r"simple(?! (?:path|cycle|polygon))"
    rf"|{_NO}(?: ANY){{0,6}} (?:multi|multiple|parallel|duplicated?|repeated|double) ?{_EDGE}"
    rf"|(?:at most|{_NO}(?: WORD){{0,4}} more than) (?:one|N\d+)(?: WORD){{0,2}} {_EDGE}"
    r"|unordered pairs(?: ANY){1,3} (?:different|distinct)"
    r"|(?:each|every)(?: ANY){1,7} (?:occurs|appears|described|listed|given"
    r"|mentioned)(?: WORD){0,3} (?:exactly|at most|only) once"
    rf"|no two {_EDGE}(?: WORD){{1,3}} same(?: WORD){{0,3}}"
    rf"|pair(?: ANY){{0,9}} (?:at most|no more than|{_NO}(?: WORD){{1,3}} more than) once"
    rf"|no pair(?: ANY){{0,9}} (?:more than once|twice)",
    "loopless": (
        rf"{_NO}(?: ANY){{0,6}} (?:self ?)?loops?"
        rf"|{_NO}(?: WORD){{1,7}} (?:it|him|them)sel\w+"
    ),
    "connected": r"(?<!strongly )connected(?! (?:by|to|with|via|comp|if|dir|through))"
    rf"|(?:reach\w*|get|travel|go|move|walk|drive|path|route|way)(?: ANY){{0,5}} (?:from"
    rf"|between|to) {_EVERY}(?: ANY){{0,3}} (?:{_EVERY}|two|pair|other|another)(?: other)?"
    rf"|{_EVERY}(?: ANY){{1,3}} (?:reachable|be reached) from|reach {_EVERY}(?: ANY){{1,3}} from",
    "acyclic": (
        rf"acyclic|dag|forest|{_NO}(?: contains?| have| any| a| directed| form| are"
        r"| is)* cycles?(?! of)"
    ),
}
_DIRECTED = (
    rf"(?:directed|one ?way|unidirectional|oriented)(?: WORD){{0,2}} (?:{_EDGE}|graph|arcs?)"
)
_IS_GIVEN = (
    r"given|guaranteed|assume|known|there (?:is|are)|(?:you|we) have|it is possible|one can|you can"
)


def read_graphs(sentences: Sequence[Sentence], fields: InputFields) -> Iterator[Clause]:
    """The story counts too, where it says what is given: a graph is often described only there."""
    lists = [
        field
        for field in fields.all
        if field.is_repeated and not field.tag and field.row[0] == field.id and len(field.row) > 1
        if all(fields[key].is_number and not fields[key].is_array for key in field.row[:2])
    ]
    if not lists or not fields.table:
        return
    is_directed = any(each.search(_DIRECTED) for each in sentences)
    is_directed &= not any(
        each.search("undirected|non ?(?:directed|oriented)|bi ?directional|two way")
        for each in sentences
    )
    for sentence in sentences:
        is_story = sentence.section == "story"
        near = [field for field in lists if field in fields.of_items(sentence.line)]
        yield from _polygon(sentence, (near or lists)[0], fields)
        for option, words in _OPTIONS.items():
            for match in sentence.matches(words):
                trees = [field for field in lists if _has_one_line_less(field, fields)]
                own = (
                    trees
                    if option == "tree"
                    and (trees or is_story or not sentence.search("(?:is|forms?) a(?: WORD)? tree"))
                    else (near or lists)[:1]
                )
                is_told = (
                    not is_story or option == "tree" or sentence.search(_IS_GIVEN, 0, match.start())
                )
                if is_story and match[0] == "connected":
                    is_told = is_told and sentence.search(
                        r"(?:is|are|and) connected [.,]|connected(?: ,| WORD){0,3} graph"
                    )
                if (
                    not (is_told or (option == "connected" and trees))
                    or is_permission(sentence, match.start())
                    or (is_directed and option == "connected")
                ):
                    continue
                for field in own:
                    is_tree = field in trees and option in ("tree", "connected")
                    text = "tree" if is_tree else option
                    rules = (
                        Rule("graph", field.id, text),
                        *[Rule("graph", field.id, "directed")] * (is_directed and not is_tree),
                    )
                    unique = (
                        distinct([fields[key] for key in field.row[:2]])
                        if option == "simple"
                        else ()
                    )
                    yield Clause(sentence, rules, unique, is_tentative=is_story or len(own) > 1)
                    sentence.use(*match.span())
                    if " " in match[0]:  # "one can…, by some roads" is all one phrase
                        start = sentence.text.rfind(" and ", 0, match.start()) + 1
                        end = re.search(r" and | [,;(]|$", sentence.text[match.end() :])
                        is_plain = not re.search("[<≤≠]", sentence.text)
                        sentence.use(start, match.end() + end.start() if end and is_plain else 0)


def _has_one_line_less(field: InputField, fields: InputFields) -> bool:
    loop = fields.table.loops.get(field.scopes[0]) if fields.table else None
    return bool(loop and loop.times and loop.times.formula == "{}-1" and field.kind == "int")


def _polygon(sentence: Sentence, field: InputField, fields: InputFields) -> Iterator[Clause]:
    shapes = (
        r"(?:strictly )?convex|(?:counter ?|anti ?)?clockwise(?: order| direction)?"
        r"|simple polygon|polygon is simple"
        rf"|{_NO}(?: WORD){{0,2}} self (?:intersect|cross)\w*|{_NO} (?:intersect|cross"
        rf"|touch)(?: WORD){{0,2}} itself"
    )
    if len(field.row) != 2 or (sentence.section == "story" and not sentence.search("given", 0, 30)):
        return
    for match in sentence.unused(shapes):
        if is_permission(sentence, match.start()):
            continue
        is_either = len(re.findall("clockwise", sentence.text)) > 1
        word = (
            "convex"
            if "convex" in match[0]
            else ""
            if is_either or "clock" not in match[0]
            else "clockwise"
            if match[0][:2] == "cl"
            else "counterclockwise"
        )
        sentence.use(*match.span())
        yield Clause(
            sentence, (Rule("polygon", field.id, word),), is_tentative=sentence.section == "story"
        )
