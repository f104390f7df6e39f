"""The one YAML reader: bounded in size and depth, with errors that give file, line and fix."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from hardcase._errors import HardcaseError, ProblemError
from hardcase._files.decoding import decode_text
from hardcase._problem.yaml_node import Document, Node

__all__ = ["Node", "parse_yaml", "read_yaml"]

MAX_BYTES = 1 << 20
MAX_DEPTH = 32
# Both counted with every alias written out.
MAX_VALUES = 100_000
MAX_EXPANDED_BYTES = 8 * MAX_BYTES

_NO_BREAK_SPACING = r"(?m)^(\xa0[ \xa0]*(-\s|[\w-]+:)|[a-z_]+:\xa0)"


def read_yaml(
    path: str | os.PathLike[str],
    *,
    name: str | None = None,
    error: type[HardcaseError] = ProblemError,
    lenient: bool = False,
) -> Node:
    """Read one document. `name` is the file's name in messages.

    A repeated key is an error; if `lenient`, the last one counts and `node.document.warnings`
    says so.
    """
    name = name or os.fspath(path)
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as cause:
        raise error(f"cannot read {name}: {cause.strerror}") from cause
    return parse_yaml(content, name, error=error, lenient=lenient)


def parse_yaml(
    content: str | bytes,
    name: str,
    *,
    error: type[HardcaseError] = ProblemError,
    lenient: bool = False,
) -> Node:
    import yaml

    document = Document(name, error)
    text = _text_of(content.encode() if isinstance(content, str) else content, document)
    document.lines = text.split("\n")
    events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        return _Composer(events, document, lenient).compose()
    except yaml.MarkedYAMLError as cause:
        raise document.error(*_explain(cause, document.lines)) from None
    except (yaml.YAMLError, ValueError) as cause:
        raise error(f"{name} is not valid YAML: {cause}") from None


def _text_of(content: bytes, document: Document) -> str:
    if len(content) > MAX_BYTES:
        raise document.error_type(
            f"{document.name} is larger than the {MAX_BYTES >> 20} MiB that a YAML file may have"
        )
    decoded = decode_text(content)
    text = decoded.text
    if control := re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", text):
        raise document.error(
            text.count("\n", 0, control.start()) + 1,
            f"YAML does not allow the control character {control[0]!r}; is this a text file?",
        )
    if decoded.guess:
        line = next(n for n, line in enumerate(text.split("\n"), 1) if not line.isascii())
        document.warn(line, f"not UTF-8, so read as {decoded.guess}; save the file as UTF-8")
    # Text copied from a web page. YAML would make these a part of the key, or miss the key.
    if "\xa0" in text and (fake := re.search(_NO_BREAK_SPACING, text)):
        raise document.error(
            text.count("\n", 0, fake.start()) + 1,
            "this line is laid out with no-break spaces; retype them as ordinary spaces",
        )
    return text


class _Composer:
    """Builds nodes from the parser's events, so that the limits apply before the work is done."""

    def __init__(self, events: Iterator[Any], document: Document, lenient: bool) -> None:
        self._events = events
        self._document = document
        self._lenient = lenient
        self._anchors: dict[str, tuple[Node, int, int, int]] = {}  # values, bytes and height
        self._values = self._bytes = self._deepest = 0

    def compose(self) -> Node:
        root = Node(self._document, "", 1)
        for event in self._events:
            if type(event).__name__ == "DocumentStartEvent":
                node = self._node(next(self._events), "", 0)
                if root.is_null:
                    root = node
                elif not node.is_null:
                    raise node.error("a second document starts here; remove the `---` above it")
        return root

    def _node(self, event: Any, key: str, depth: int) -> Node:
        line = event.start_mark.line + 1
        kind = type(event).__name__
        if kind == "AliasEvent":
            return self._alias(event.anchor, key, line, depth)
        if event.tag and event.tag.rpartition(":")[2] not in ("str", "int", "float", "map", "seq"):
            raise self._document.error(
                line, f"the YAML tag {event.tag} is not supported; quote a value that starts with !"
            )
        values, size, deepest = self._values, self._bytes, self._deepest
        self._deepest = 0
        self._grow(line, 1, len(event.value) if kind == "ScalarEvent" else 0, depth)
        if kind == "ScalarEvent":
            node = Node(self._document, event.value, line, event.style or "")
            node.last_line = event.end_mark.line + 1
        elif kind == "SequenceStartEvent":
            items = [self._node(item, key, depth + 1) for item in self._until("SequenceEndEvent")]
            node = Node(self._document, items, line)
        else:
            node = Node(self._document, self._entries(depth + 1), line)
        node.key = key
        if event.anchor:
            height = self._deepest - depth
            self._anchors[event.anchor] = (node, self._values - values, self._bytes - size, height)
        self._deepest = max(self._deepest, deepest)
        return node

    def _until(self, end: str) -> Iterator[Any]:
        while type(event := next(self._events)).__name__ != end:
            yield event

    def _entries(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for event in self._until("MappingEndEvent"):
            key = self._node(event, "", depth)
            if not isinstance(key.value, str):
                raise key.error("a key must be text; quote a value that starts with a brace")
            node = self._node(next(self._events), key.value, depth)
            node.key_line = key.line
            if key.value == "<<" and not key.style:
                for defaults in node.one_or_many():
                    merged = defaults.entries() | merged
                continue
            if earlier := entries.get(key.value):
                message = f"the key {key.value!r} is already on line {earlier.key_line}"
                if not self._lenient:
                    raise key.error(f"{message}; keep one of them")
                self._document.warn(key.line, f"{message}; the later one counts")
            entries[key.value] = node
        return merged | entries

    def _alias(self, anchor: str, key: str, line: int, depth: int) -> Node:
        if anchor not in self._anchors:
            raise self._document.error(
                line, f"no finished value is marked &{anchor}; quote a value that starts with *"
            )
        original, values, size, height = self._anchors[anchor]
        self._grow(line, values, size, depth + height)
        node = Node(self._document, original.value, original.line, original.style)
        node.key, node.last_line = key, original.last_line
        return node

    def _grow(self, line: int, values: int, size: int, depth: int) -> None:
        self._values += values
        self._bytes += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._document.error(line, f"nested more than {MAX_DEPTH} levels deep")
        if self._values > MAX_VALUES or self._bytes > MAX_EXPANDED_BYTES:
            raise self._document.error(
                line,
                f"more than {MAX_VALUES:,} values or {MAX_EXPANDED_BYTES >> 20} MiB of text,"
                " counting what aliases repeat",
            )


def _explain(cause: Any, lines: list[str]) -> tuple[int, str]:
    """Return the line to blame, and the parser's complaint with the likeliest fix."""
    problem, context = cause.problem or "", cause.context or ""
    at = min(cause.problem_mark.line, len(lines) - 1)
    opened = min((cause.context_mark or cause.problem_mark).line, at)
    line = lines[at]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        return at + 1, "this line is indented with a tab, which YAML forbids; use spaces"
    if "nesting depth" in problem:  # libyaml's own limit, met while it looks ahead
        return at + 1, f"nested more than {MAX_DEPTH} levels deep"
    if "escape" in problem or "hex" in problem:
        fix = "a backslash is special inside double quotes; use single quotes"
    elif line.startswith("```"):
        fix = "remove the Markdown fence"
    elif "quoted scalar" in context:
        at, fix = opened, "the quote that opens here is never closed"
    elif "flow" in context:
        at = opened
        fix = "close the bracket that opens here, and quote any value in it that has , : [ ] { }"
    elif "simple key" in context:
        at, fix = opened, "write `key: value`, or indent the line if it continues a block"
    elif "mapping values" in problem:
        fix = "quote a value that contains `: `, or line this key up with its neighbours"
    elif "cannot start any token" in problem or "alias" in context or "anchor" in context:
        fix = "use spaces, not tabs" if "\t" in line else "put this value in quotes"
    elif line[: cause.problem_mark.column].strip(" -"):
        fix = "put the whole value in quotes"
    else:
        fix = "line this up with its neighbours"
    return at + 1, f"not valid YAML ({problem}): {fix}"
