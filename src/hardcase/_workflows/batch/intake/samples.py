"""The samples files that are particular to benchmarks: one JSON document, or a folder of tasks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import IO

from msgspec.structs import replace

from hardcase._errors import UsageError
from hardcase._files.decoding import decode_text
from hardcase._json_stream import JsonStream
from hardcase._problem.source import is_litter
from hardcase._programs.languages import language_for_file
from hardcase._programs.markdown import code_in_markdown
from hardcase._workflows.batch.intake.hand_in import (
    MAX_SOURCE_BYTES,
    HandIn,
    Skipped,
    UnreadableError,
)
from hardcase._workflows.batch.intake.record_reader import RecordReader
from hardcase._workflows.batch.intake.rules import IntakeRules
from hardcase._workflows.batch.intake.tree import FileNode

_DEEPEST_TASK_FOLDER = 4


def read_document(text: IO[str], name: str, rules: IntakeRules) -> Iterator[HandIn | Skipped]:
    """An array of records, or APPS's codes: by task number or in task order, a list for each."""
    stream, reader = JsonStream(text), RecordReader(rules)
    try:
        while stream.peek():
            for position, key in enumerate(stream.members()):
                blank = HandIn(id=f"record {position + 1}", origin=f"{name}:{stream.line}")
                record = stream.value()[0]
                if not isinstance(record, dict):
                    codes = record if isinstance(record, list) else [record]
                    record = {"task_id": position if key is None else key, "code_list": codes}
                yield from reader.hand_ins(record, blank)
    except ValueError as error:
        raise UsageError(f"{name}: {error}") from error


def read_task_folders(
    folder: FileNode, rules: IntakeRules, above: tuple[str, ...] = ()
) -> Iterator[HandIn | Skipped]:
    """Whole programs, as HumanEval_0/0.py or HumanEval_0.py. Folders above those are models."""
    assert rules.benchmark is not None
    for node in folder.children():
        task = rules.benchmark.task_id(node.name if node.is_folder else node.name.rsplit(".", 1)[0])
        if is_litter(node.name) or node.is_at(rules.out):
            continue
        if task:
            for file in node.children() if node.is_folder else [node]:
                yield from _sample(file, task, "/".join(above), rules)
        elif node.is_folder and len(above) < _DEEPEST_TASK_FOLDER:
            yield from read_task_folders(node, rules, (*above, node.name))
        else:
            yield Skipped(node.path, "neither its name nor its folder's is a task's id")


def _sample(
    file: FileNode, task: str, model: str, rules: IntakeRules
) -> Iterator[HandIn | Skipped]:
    language = None if file.is_folder else language_for_file(file.name)
    if language is None or is_litter(file.name):
        yield Skipped(file.path, "it is not a source file")
        return
    blank = HandIn(id=file.path.rsplit(".", 1)[0], origin=file.path, problem=task, model=model)
    try:
        content = file.read(MAX_SOURCE_BYTES)
    except UnreadableError as error:
        yield replace(blank, fault=str(error))
        return
    if rules.from_markdown:
        content = code_in_markdown(decode_text(content).text, language)[0].encode()
    files = {f"submission{language.extensions[0]}": content}
    yield replace(blank, language=rules.language_for(language), files=files, whole_program=True)
