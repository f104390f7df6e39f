"""A problem file from a statement. What that does not give is a marked gap, never a guess."""

from __future__ import annotations

import json
import os
import re
import textwrap
from collections.abc import Sequence
from itertools import dropwhile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hardcase._formats.statement_file import StatementFile
from hardcase._problem.model import Limits, Sample
from hardcase._problem.programs import Source
from hardcase._statements.constraints.facts import StatementFacts, facts_of
from hardcase._statements.constraints.samples import samples_of, without_samples
from hardcase._statements.constraints.stated_format import StatedFormat, read_format
from hardcase._statements.tree import DocNode, plain_text
from hardcase._statements.write.markdown import markdown_of
from hardcase._workflows.scaffold.files import new_problem_folder, write_new_files
from hardcase._workflows.scaffold.test_plan import plan_for


class ProblemDraft(Struct, frozen=True):
    files: dict[Path, str]  # what each is; the problem file comes first
    gaps: tuple[str, ...]  # each with what to type
    notes: tuple[str, ...]


def draft_problem(
    problem_id: str,
    root: str | os.PathLike[str] | None,
    statement: StatementFile,
    where: Sequence[str] = (),
    solution: Source | None = None,
) -> ProblemDraft:
    folder = new_problem_folder(problem_id, root)
    document = statement.document
    facts, (samples, notes) = facts_of(document), samples_of(document)
    stated = read_format(document, where, [sample.input.encode() for sample in samples])
    if stated:
        samples = [replace(s, input=stated.tidy(s.input.encode()).decode()) for s in samples]
    draft = _ProblemText([*statement.warnings, *notes, *(stated.repairs if stated else ())])
    draft.lines += [
        "format: 1",
        f"title: {_quoted(facts.title or re.sub('[-_]+', ' ', problem_id).title())}",
    ]
    draft.add_rules(facts)
    draft.lines += ["", "statement: |2", _indented(_story(document, facts.title), 2)]
    draft.add_format(stated, has_samples=bool(samples))
    draft.add_samples(samples)
    path = folder / "problems" / f"{problem_id}.yaml"
    contents: dict[Path, bytes] = {}
    roles = {path: "statement, input format and test plan"}
    if solution:
        is_alone = len(solution.files) == 1
        name = Path(solution.name).name if is_alone else Path(solution.name).stem
        place = folder / "reference" / problem_id / "accepted" / name
        contents = {
            place if is_alone else place / each: data for each, data in solution.files.items()
        }
        roles[place] = "the solution"
        draft.lines += ["", f"solution: {_quoted(f'accepted/{name}')}"]
    if stated:
        draft.add_plan(stated)
    write_new_files(problem_id, folder, {path: "\n".join([*draft.lines, ""]).encode(), **contents})
    return ProblemDraft(roles, tuple(draft.gaps), tuple(draft.notes))


class _ProblemText:
    def __init__(self, notes: list[str]) -> None:
        self.lines: list[str] = []
        self.gaps: list[str] = []
        self.notes = notes

    def _gap(self, line: str, what: str) -> None:
        self.lines.append(f"{line}  # GAP: {what}")
        self.gaps.append(what)

    def add_rules(self, facts: StatementFacts) -> None:
        usual = Limits()
        time_s, memory_mib = facts.time_s or usual.time_s, facts.memory_mib or usual.memory_mib
        unsaid = [
            name
            for name, value in (("time", facts.time_s), ("memory", facts.memory_mib))
            if not value
        ]
        if unsaid:
            self.notes.append(
                f"the statement gives no {' or '.join(unsaid)} limit, so the usual one stands"
                " under `limits`"
            )
        remark = f"; not from the statement: {', '.join(unsaid)}" * bool(unsaid)
        self.lines.append(
            f"limits: {{time: {time_s:g}, memory: {memory_mib}}}  # seconds, MiB{remark}"
        )
        tolerances = {
            "absolute_tolerance": facts.absolute_tolerance,
            "relative_tolerance": facts.relative_tolerance,
        }
        rule = [f"{key}: {value:g}" for key, value in tolerances.items() if value] + [
            "ignore_case: true"
        ] * facts.ignores_case
        names = {"input": facts.input_file, "output": facts.output_file}
        if files := [f"{key}: {_quoted(name)}" for key, name in names.items() if name]:
            self.lines.append(f"files: {{{', '.join(files)}}}")
        if facts.interactive:
            self._gap(
                'interactor: "?"',
                f"{_quoted(facts.interactive)}: write an interactor, and name its file",
            )
        elif facts.several_outputs:
            self._gap(
                'checker: "?"',
                f"{_quoted(facts.several_outputs)}: write a checker, and name its file",
            )
        elif facts.unread_tolerance:
            self._gap(
                'compare: {tolerance: "?"}',
                f"{_quoted(facts.unread_tolerance)}: type the tolerance, as in 1e-6",
            )
        elif rule:
            self.lines.append(f"compare: {{{', '.join(rule)}}}")

    def add_format(self, stated: StatedFormat | None, *, has_samples: bool) -> None:
        self.lines += ["", "input: |"]
        if stated is None:
            cause = (
                "no layout of the input language fits the samples"
                if has_samples
                else "no sample was found, so the input's lines cannot be checked"
            )
            self._gap("  ?", f"{cause}: type the format, as in `n: int 1..100`")
            return
        self.lines.append(_indented(stated.text(marks_gaps=True), 2))
        for gap in stated.gaps:
            rerun = f', or run this again with --where "{gap.example}"' * bool(gap.example)
            self.gaps.append(
                f"the statement does not give {gap.what}: type it in place of its ?{rerun}"
            )
        for each in stated.unread:
            if each.is_likely_narration:
                note = f"{_quoted(each.quote)} was taken to be story; if it is a rule, add it"
                self.lines.append(f"  # {note}")
                self.notes.append(f"{note} under `input`")
                continue
            reason = each.reason or "it was not understood"
            self._gap(
                "  ?",
                f"{_quoted(each.quote)} is not in the format, as {reason}: type a `where`"
                " line for it, or delete this line",
            )
        for doubt in stated.doubts:
            self._gap("  ?", f"{doubt}: check the format, then delete this line")

    def add_samples(self, samples: Sequence[Sample]) -> None:
        self.lines += ["", "samples:"] * bool(samples)
        for sample in samples:
            self.lines += [
                "  - input: |2",
                _indented(sample.input, 6),
                "    output: |2",
                _indented(sample.output, 6),
            ]

    def add_plan(self, stated: StatedFormat) -> None:
        plan, errors = plan_for(stated.format)
        self.notes += [
            f"no test is of the largest size, so write a generator for one: {each}"
            for each in errors
        ]
        self.lines += ["", "tests:"] * bool(plan)
        for name, request in plan.items():
            entries = ", ".join(f"{_key(key)}: {value}" for key, value in request.items())
            self.lines.append(f"  - {{name: {name}, draw: {{{entries}}}}}")


def _story(document: DocNode, title: str) -> str:
    """The statement in Markdown, less its title and its samples, which have keys of their own."""
    blocks = without_samples(document)
    if title and blocks and plain_text(blocks[0]).partition("\n")[0].strip().endswith(title):
        rest = list(dropwhile(lambda node: node.kind != "break", blocks[0].children))[1:]
        blocks[:1] = [replace(blocks[0], children=tuple(rest))] * bool(rest)
    return re.sub(r"\\\n(?=\s*[-*] )", "\n", markdown_of(replace(document, children=tuple(blocks))))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][\w.]*", name, re.A) else _quoted(name)


def _indented(text: str, columns: int) -> str:
    printable = re.sub("[\0-\b\v-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)
    return textwrap.indent(printable.rstrip("\n"), " " * columns)
