"""The parts of a problem file that say how a run is judged: limits, comparison and checkers."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from hardcase._errors import ProblemError
from hardcase._problem.model import Allowance, Comparison, Limits, Margins
from hardcase._problem.programs import Helper
from hardcase._problem.rules import helper_of
from hardcase._problem.tasks import MAX_PROCESSES, Communication, NamedFiles
from hardcase._problem.yaml_node import Node
from hardcase._programs.graders import by_language
from hardcase._programs.imports import read_program
from hardcase._text import did_you_mean, shown_path

_MAX_MIB = 1 << 20
_TOLERANCES = ("tolerance", "absolute_tolerance", "relative_tolerance")


def read_limits(limits_node: Node | None, languages: Node | None) -> Limits:
    limits = Limits()
    fields = limits_node.fields(("time", "memory", "output")) if limits_node else {}
    if node := fields.get("time"):
        limits = replace(limits, time_s=node.number(0.001, 600, "seconds"))
    if node := fields.get("memory"):
        limits = replace(limits, memory_mib=node.integer(1, _MAX_MIB, "MiB"))
    if node := fields.get("output"):
        size = node.integer(1, _MAX_MIB, "MiB")
        limits = replace(
            limits, output_mib=size, helper_output_mib=max(size, limits.helper_output_mib)
        )
    entries = languages.entries() if languages else {}
    return replace(limits, allowances={name: _allowance(node) for name, node in entries.items()})


def _allowance(node: Node) -> Allowance:
    fields = node.fields(("time_factor", "extra_memory"))
    factor, memory = fields.get("time_factor"), fields.get("extra_memory")
    return Allowance(
        factor.number(0.01, 1000) if factor else None,
        memory.integer(0, _MAX_MIB, "MiB") if memory else None,
    )


def read_margins(node: Node | None) -> Margins:
    fields = node.fields(("accepted", "too_slow")) if node else {}
    return replace(Margins(), **{key: value.number(1, 1000) for key, value in fields.items()})


def read_files(node: Node) -> NamedFiles:
    if not node.is_mapping:
        raise node.error("write this as `files: {input: NAME, output: NAME}`")
    names = {key: value.text() for key, value in node.fields(("input", "output")).items()}
    try:
        return NamedFiles(names.get("input"), names.get("output"))
    except ValueError as cause:
        raise node.error(str(cause)) from cause


def read_comparison(node: Node | None) -> Comparison:
    if node is None:
        return Comparison()
    if not node.is_mapping:
        if any(word in str(node.value) for word in ("float", "tol", "case")):
            raise node.error("write this as `compare: {tolerance: 1e-6}` or `{ignore_case: true}`")
        return Comparison(rule=_rule(node))
    fields = node.fields(("rule", "ignore_case", *_TOLERANCES, "exact_integers"))
    given = {key: fields[key].number(0) for key in _TOLERANCES if key in fields}
    if "tolerance" in given and len(given) > 1:
        raise fields["tolerance"].error("`tolerance` sets both kinds; give it, or the other two")
    return Comparison(
        rule=_rule(fields["rule"]) if "rule" in fields else "tokens",
        ignore_case="ignore_case" in fields and fields["ignore_case"].flag(),
        absolute_tolerance=given.get("absolute_tolerance", given.get("tolerance")),
        relative_tolerance=given.get("relative_tolerance", given.get("tolerance")),
        exact_integers="exact_integers" in fields and fields["exact_integers"].flag(),
    )


def _rule(node: Node) -> Literal["tokens", "line_tokens", "lines", "exact"]:
    return node.choice("tokens", "line_tokens", "lines", "exact")


def read_graders(node: Node, folder: Path, root: Path) -> dict[str, dict[str, bytes]]:
    paths = (find_path(each, folder, root) for each in node.one_or_many())
    files = {n: c for path in paths for n, c in read_program(path, within=root).files.items()}
    if not (includes := by_language(files)):
        raise node.must_be("the source files that are built with a submission")
    return includes


def read_communication(node: Node, folder: Path, root: Path) -> Communication:
    fields = node.fields(("manager", "processes", "standard_streams"))
    return Communication(
        replace(read_helper(node.required("manager"), folder, root), protocol="cms"),
        fields["processes"].integer(1, MAX_PROCESSES) if "processes" in fields else 1,
        "standard_streams" in fields and fields["standard_streams"].flag(),
    )


def read_helper(node: Node, folder: Path, root: Path) -> Helper:
    """A checker, interactor or validator: its path, or a mapping with the path as `source`."""
    fields: Mapping[str, Node] = {}
    if node.is_mapping:
        fields = node.fields(("source", "protocol", "language"))
        node = node.required("source")
    language = fields["language"].text() if "language" in fields else None
    source = read_program(find_path(node, folder, root), language=language, within=root)
    try:
        helper = helper_of(source)
    except ProblemError as cause:
        raise node.error(str(cause)) from cause
    return (
        Helper(source, fields["protocol"].choice("icpc", "testlib", "cms"))
        if "protocol" in fields
        else helper
    )


def find_path(node: Node, folder: Path, root: Path) -> Path:
    """A path is relative to the problem file's folder, or else to the problem set."""
    text = node.text().replace("\\", "/")
    if not text or "\0" in text:
        raise node.must_be("a path")
    places = [Path(os.path.normpath(base / text)) for base in (folder, root)]
    if not (places := [path for path in places if path.is_relative_to(root)]):
        raise node.error(f"{text} lies outside {root}, the folder of this problem set")
    for path in places:
        if path.exists():
            return path
    nearby = [name for path in places if path.parent.is_dir() for name in os.listdir(path.parent)]
    hint = did_you_mean(places[0].name, nearby)
    raise node.error(f"{node.key}: {shown_path(places[-1])} does not exist{hint}")
