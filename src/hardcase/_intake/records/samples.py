"""A benchmark's samples as a folder of files."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from hardcase._files.decoding import decode_text
from hardcase._intake.hand_in import (
    MAX_SOURCE_BYTES,
    HandIn,
    Skipped,
    UnreadableError,
)
from hardcase._intake.rules import IntakeRules
from hardcase._intake.tree import FileNode
from hardcase._problem.source import is_litter
from hardcase._programs.languages import language_for_file
from hardcase._programs.markdown import code_in_markdown

_DEEPEST_TASK_FOLDER = 4


def read_task_folders(
    folder: FileNode, rules: IntakeRules, above: tuple[str, ...] = ()
) -> Iterator[HandIn | Skipped]:
    """Whole programs, as HumanEval_0/0.py or HumanEval_0.py. Folders above those are models."""
    assert rules.tasks is not None
    for node in folder.children():
        task = rules.tasks.task_id(node.name if node.is_folder else node.name.rsplit(".", 1)[0])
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
