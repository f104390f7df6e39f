"""Reading a languages file. A later file's entry changes only the keys that it gives."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable, Iterable
from typing import Any

from hardcase._errors import UsageError
from hardcase._problem.yaml_file import Node, parse_yaml
from hardcase._programs.languages import Dialect, Language, LibraryCache, Locate, Precompile, Retry
from hardcase._text import did_you_mean

FORMAT = 1
_REQUIRED = ("extensions", "tool", "run")
_PLACEHOLDERS = (
    *("tool", "home", "program", "scratch", "entry", "entry_folder", "files", "header"),
    *("dialect", "memory_mib", "heap_mib", "quarter_mib", "stack_kib"),
)


def parse_languages(files: Iterable[tuple[str, bytes]]) -> dict[str, Language]:
    entries: dict[str, dict[str, Any]] = {}
    for path, content in files:
        root = parse_yaml(content, path, error=UsageError)
        version = root.required("format")
        if version.integer(1) > FORMAT:
            raise version.error(f"format {version.text()} needs a newer hardcase")
        root.fields(("format", "languages"))
        for name, node in root.required("languages").entries().items():
            name = name.lower()
            entry = entries.setdefault(name, {"id": name, "name": name})
            fields = node.fields(_READERS)
            given: dict[str, Any] = {key: _READERS[key](value) for key, value in fields.items()}
            for key in given.keys() & entry.keys() & {"choices", "environment"}:
                given[key] = entry[key] | given[key]
            entry |= given
            for key in _REQUIRED:
                if not entry.get(key):
                    raise node.error(f"the language {name} needs `{key}:`")
            for key in fields.keys() & {"build", "debug_build", "check", "run"}:
                _check_placeholders(fields[key], [*_PLACEHOLDERS, *entry.get("choices", ())])
    return {name: Language(**entry) for name, entry in entries.items()}


def _check_placeholders(node: Node, known: list[str]) -> None:
    for name in re.findall(r"\{(\w+)\}", " ".join(_command(node))):
        if name not in known:
            raise node.error(f"unknown placeholder {{{name}}}{did_you_mean(name, known)}")


def _texts(node: Node) -> tuple[str, ...]:
    return tuple(item.text() for item in node.one_or_many())


def _named_texts(node: Node) -> dict[str, str]:
    return {name: value.text() for name, value in node.entries().items()}


def _command(node: Node) -> tuple[str, ...]:
    if node.is_list:
        return _texts(node)
    try:
        return tuple(shlex.split(node.text()))
    except ValueError as error:
        raise node.error(f"cannot split {node.key} into words: {error}") from error


def _pattern(node: Node) -> str:
    try:
        return re.compile(node.text()).pattern
    except re.error as error:
        raise node.must_be("a regular expression", f" ({error})") from error


def _locate(node: Node) -> Locate | None:
    if node.is_null:
        return None
    fields = node.fields(("ask", "find", "path"))
    return Locate(
        _command(node.required("ask")),
        _pattern(fields["find"]) if "find" in fields else "(.+)",
        fields["path"].text() if "path" in fields else "{answer}",
    )


def _dialect(node: Node) -> Dialect:
    if not node.is_mapping:
        return Dialect(_command(node))
    fields = node.fields(("flags", "unless"))
    unless = _pattern(fields["unless"]) if "unless" in fields else ""
    return Dialect(_command(node.required("flags")), unless)


def _retry(node: Node) -> Retry:
    node.fields(("when", "with"))
    changes = {name: _command(flags) for name, flags in node.required("with").entries().items()}
    return Retry(_pattern(node.required("when")), changes)


def _precompile(node: Node) -> Precompile | None:
    if not (fields := node.fields(("header", "build", "prelude", "unless"))):
        return None
    return Precompile(
        node.required("header").text(),
        _command(node.required("build")),
        fields["prelude"].lines() if "prelude" in fields else "",
        _pattern(fields["unless"]) if "unless" in fields else "",
    )


def _library_cache(node: Node) -> LibraryCache | None:
    if not node.fields(("folder", "source")):
        return None
    return LibraryCache(node.required("folder").text(), node.required("source").lines())


_READERS: dict[str, Callable[[Node], object]] = {
    "name": Node.text,
    "aliases": _texts,
    "extensions": lambda node: tuple("." + each.lstrip("*.") for each in _texts(node)),
    "tool": _texts,
    "install": Node.text,
    "version": _command,
    "locate": _locate,
    "choices": lambda node: {
        name: tuple(map(_command, options.one_or_many())) or ((),)
        for name, options in node.entries().items()
    },
    "dialects": lambda node: tuple(map(_dialect, node.one_or_many())),
    "retries": lambda node: tuple(map(_retry, node.one_or_many())),
    "jury_flags": _command,
    "build": _command,
    "debug_build": _command,
    "check": _command,
    "run": _command,
    "products": _texts,
    "precompile": _precompile,
    "library_cache": _library_cache,
    "environment": _named_texts,
    "support": _named_texts,
    "paths": _texts,
    "mains": _texts,
    "utf8": Node.flag,
    "jvm": Node.flag,
    "child_signals": Node.flag,
    "time_factor": lambda node: node.number(0.1, 100),
    "extra_memory": lambda node: node.integer(0, 1 << 16, "MiB"),
    "runtime_memory": lambda node: node.integer(0, 1 << 16, "MiB"),
    "out_of_memory": _pattern,
    "thread_crash": _pattern,
    "self_test": Node.lines,
}
