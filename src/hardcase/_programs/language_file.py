"""Reading languages files. A later file's entry changes only the keys that it gives."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable
from typing import Any, get_type_hints

import msgspec
from msgspec import inspect

from hardcase._errors import UsageError
from hardcase._problem.yaml_file import Node, parse_yaml
from hardcase._programs.language import Catalog, Dialect, Language, Words
from hardcase._text import did_you_mean

FORMAT = 1
_REQUIRED = {"extensions", "tool", "run"}
_COMMANDS = {"build", "build_steps", "debug_build", "check", "run"}
_PLACEHOLDERS = (
    *("tool", "home", "program", "scratch", "entry", "entry_folder", "files", "header"),
    *(
        "dialect",
        "memory_mib",
        "heap_mib",
        "quarter_mib",
        "stack_kib",
        "runtime",
        "tool_folder",
        "entry_stem",
        "heap_hex",
        "runtime_home",
    ),
)
_CATALOG_TYPES = get_type_hints(Catalog, include_extras=True)
# `build` and `jvm` are short for other keys.
_ENTRY_TYPES = get_type_hints(Language, include_extras=True) | {"build": Words, "jvm": bool}
del _ENTRY_TYPES["id"]


def parse_languages(files: Iterable[tuple[str, bytes]]) -> Catalog:
    entries: dict[str, dict[str, Any]] = {}
    tables: dict[str, Any] = {}
    for path, content in files:
        root = parse_yaml(content, path, error=UsageError)
        version = root.required("format")
        if version.integer(1) > FORMAT:
            raise version.error(f"format {version.text()} needs a newer hardcase")
        for key, node in root.fields(("format", *_CATALOG_TYPES)).items():
            if key not in ("format", "languages"):
                tables[key] = tables.get(key, {}) | _converted(node, _CATALOG_TYPES[key])
        for name, node in root.required("languages").entries().items():
            entries[name.lower()] = _entry(name.lower(), node, entries.get(name.lower(), {}))
    ordered = sorted((Language(**each) for each in entries.values()), key=lambda x: x.secondary)
    return Catalog({language.id: language for language in ordered}, **tables)


def _entry(name: str, node: Node, earlier: dict[str, Any]) -> dict[str, Any]:
    fields = node.fields(_ENTRY_TYPES)
    given = {key: _converted(value, _ENTRY_TYPES[key]) for key, value in fields.items()}
    if earlier.get("secondary") and given.keys() >= _REQUIRED:
        earlier = {}  # the user's own, perhaps written before we had such a language
    for key in given.keys() & earlier.keys() & {"choices", "environment"}:
        given[key] = earlier[key] | given[key]
    if given.keys() & {"run", "support"}:
        given.setdefault("warm", None)  # an earlier one would not start programs in the new way
    entry = {"id": name, "name": name} | earlier | given
    if missing := sorted(key for key in _REQUIRED if not entry.get(key)):
        raise node.error(f"the language {name} needs `{missing[0]}:`")
    known = [*_PLACEHOLDERS, *entry.get("choices", ())]
    for key in given.keys() & _COMMANDS:
        for used in re.findall(r"\{(\w+)\}", repr(given[key])):
            if used not in known:
                hint = did_you_mean(used, known)
                raise fields[key].error(f"unknown placeholder {{{used}}}{hint}")
    if given.keys() >= {"build", "build_steps"}:
        raise fields["build"].error("give `build:` or `build_steps:`, not both")
    if (command := entry.pop("build", None)) is not None:
        entry["build_steps"] = (command,) if command else ()
    if (jvm := entry.pop("jvm", None)) is not None:
        entry["starts_from"] = "class" if jvm else "file"
    return entry


def _converted(node: Node, annotation: Any) -> Any:
    try:
        return msgspec.convert(_spelt_out(node, inspect.type_info(annotation)), annotation)
    except msgspec.ValidationError as error:
        raise node.error(f"{node.key}: {error}".replace("`$", f"`{node.key}")) from error


def _spelt_out(node: Node, kind: inspect.Type) -> object:
    """Plain values for msgspec to check, with each short form written in full."""
    match kind:
        case inspect.Metadata(extra={"form": form}):
            return _FORMS[form](node)
        case inspect.UnionType(types=(inner, _)):
            return _spelt_out(node, inner) if node.entries() else None
        case inspect.StructType() if kind.cls is Dialect and not node.is_mapping:
            return {"flags": _words(node)}
        case inspect.StructType():
            types = {each.encode_name: each.type for each in kind.fields}
            return {key: _spelt_out(each, types[key]) for key, each in node.fields(types).items()}
        case inspect.VarTupleType():
            return [_spelt_out(each, kind.item_type) for each in node.one_or_many()]
        case inspect.DictType():
            return {key: _spelt_out(each, kind.value_type) for key, each in node.entries().items()}
        case inspect.BoolType():
            return node.flag()
        case inspect.IntType():
            return node.integer()
        case inspect.FloatType():
            return node.number()
    return node.text()


def _words(node: Node) -> list[str]:
    if node.is_list:
        return [item.text() for item in node.items()]
    try:
        return shlex.split(node.text())
    except ValueError as error:
        raise node.error(f"cannot split {node.key} into words: {error}") from error


def _pattern(node: Node) -> str:
    try:
        return re.compile(node.text()).pattern
    except re.error as error:
        raise node.must_be("a regular expression", f" ({error})") from error


def _extension(node: Node) -> str:
    return "." + node.text().lstrip("*.")


_FORMS = {"words": _words, "pattern": _pattern, "lines": Node.lines, "extension": _extension}
