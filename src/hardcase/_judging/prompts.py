"""The opt-in rule under which asking for input, as in "How many? ", spoils no answer."""

from __future__ import annotations

import re

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._problem.model import Source

_MOST_BYTES = 4 << 20
# Words up to a question mark, a colon or an arrow; or an arrow alone, as in ">>> ".
_PROMPT = re.compile(rb"[ \t]*(?:[A-Za-z\x80-\xff][^\n?:>]{0,200}[?:>]+|-*>+)[ \t]*")
_REBINDS_INPUT = re.compile(rb"(?m)^[ \t]*(?:def[ \t]+input\b|input[ \t]*=)")


def with_silent_input_calls(source: Source) -> Source:
    """Make Python's `input(PROMPT)` print nothing, whatever the prompt looks like."""
    files = {
        name: _silenced(content) if name.endswith(".py") or len(source.files) == 1 else content
        for name, content in source.files.items()
    }
    return replace(source, files=files)


def _silenced(code: bytes) -> bytes:
    if b"input" not in code or _REBINDS_INPUT.search(code):
        return code
    import tree_sitter
    import tree_sitter_python

    tree = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language())).parse(code)
    insertions = []
    pending = [] if tree.root_node.has_error else [tree.root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type == "call" and node.children[0].text == b"input":
            given = [each for each in node.children[1].named_children if each.type != "comment"]
            if len(given) == 1 and not given[0].type.endswith(("splat", "keyword_argument")):
                # The prompt is still evaluated, so a mistake in it still fails.
                insertions += [(given[0].start_byte, b"format("), (given[0].end_byte, b")[:0]")]
    for at, text in sorted(insertions, reverse=True):
        code = code[:at] + text + code[at:]
    return code


def without_prompts(output: Blob, answer: Blob) -> Blob | None:
    """Drop the prompts that start each line. None if there are none.

    Text such as "Case #1:" is no prompt where the answer has it too, with whatever number.
    """
    printed, expected = output.read(_MOST_BYTES + 1), answer.read(_MOST_BYTES)
    if len(printed) > _MOST_BYTES:
        return None
    labels = {_shape(found[0]) for line in expected.split(b"\n") if (found := _PROMPT.match(line))}
    kept = []
    for line in printed.splitlines(keepends=True):
        start = 0
        while (prompt := _PROMPT.match(line, start)) and _shape(prompt[0]) not in labels:
            start = prompt.end()
        if not start or line[start:].strip():
            kept.append(line[start:])
    rest = b"".join(kept)
    return None if rest == printed else MemoryBlob(rest)


def _shape(prompt: bytes) -> bytes:
    return re.sub(rb"[\d\s]+", b"", prompt).lower()
