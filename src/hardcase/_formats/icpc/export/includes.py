"""The files that a package adds to submissions: graders, and a bridge for named files."""

from __future__ import annotations

import json

from hardcase._formats.icpc.export.package_files import PackageFiles
from hardcase._problem.model import Problem
from hardcase._problem.tasks import NamedFiles

# The format's codes, where they are not our ids.
_CODES = {"python": "python3", "*": "default"}
_WITHOUT_A_CODE = ("pypy", "mono")
_BRIDGED = {"c": "c", "cpp": "cpp"}  # with the ending of its files
_BRIDGE = """\
/* The statement names files, and the judge has only the standard streams. */
#include <stdio.h>

static void copy(FILE *from, FILE *to) {
    char block[1 << 16];
    size_t size;
    while (from && to && (size = fread(block, 1, sizeof block, from)) > 0)
        fwrite(block, 1, size, to);
    fflush(NULL);
}
"""
_BEFORE_MAIN = """
__attribute__((constructor(101))) static void give_input(void) {
    copy(stdin, fopen(%s, "wb"));
    rewind(stdin);
}
"""
_AFTER_MAIN = """
__attribute__((destructor(101))) static void take_output(void) {
    fflush(NULL);
    copy(fopen(%s, "rb"), stdout);
}
"""


def add_includes(package: PackageFiles, problem: Problem) -> None:
    macros = "".join(f"#define {each}\n" for each in problem.judging.defines).encode()
    for language, files in problem.judging.includes.items():
        for name, content in () if language in _WITHOUT_A_CODE else files.items():
            content = macros * name.endswith((".c", ".cpp")) + content
            package.add(f"include/{_CODES.get(language, language)}/{name}", content)
    if problem.judging.submission_stem and problem.judging.includes.keys() - _BRIDGED:
        package.warnings.append(
            "other judges keep a submission's file name, and a grader that imports it needs"
            f" the name {problem.judging.submission_stem}"
        )
    if isinstance(task := problem.judging.task, NamedFiles) and package.for_domjudge:
        package.warnings.append("DOMjudge has no named files: solutions must use the streams")
    elif isinstance(task, NamedFiles):
        parts = ((_BEFORE_MAIN, task.input_name), (_AFTER_MAIN, task.output_name))
        bridge = _BRIDGE + "".join(part % json.dumps(name) for part, name in parts if name)
        for language, ending in _BRIDGED.items():
            package.add(f"include/{language}/named_files.{ending}", bridge)
        package.warnings.append(
            "the format has no named files: include/ joins them to the standard streams for C and"
            " C++, where the judge lets programs write files; other languages must use the streams"
        )


def language_codes(problem: Problem) -> list[str]:
    return sorted(
        _CODES.get(n, n) for n in problem.judging.languages or () if n not in _WITHOUT_A_CODE
    )


def runs_when_exported(package: PackageFiles, problem: Problem, language: str) -> bool:
    is_bridged = language in _BRIDGED and not package.for_domjudge
    return is_bridged or not isinstance(problem.judging.task, NamedFiles)
