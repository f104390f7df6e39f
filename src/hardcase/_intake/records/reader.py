"""From one record to its hand-ins. A record is hardcase's own kind, or a benchmark's sample."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hardcase._formats.load import task_keys
from hardcase._intake.hand_in import HandIn, Skipped, UnreadableError
from hardcase._intake.records.fields import (
    its_keys,
    name_in,
    source_bytes,
)
from hardcase._intake.rules import IntakeRules
from hardcase._programs.language_names import language_called
from hardcase._programs.languages import language_for_file, languages, unknown_language
from hardcase._programs.markdown import code_in_markdown

_OWN_KEYS = ("id", "student", "problem", "language")
_CODE_KEYS = ("solution", "completion", "code", "code_list")
_TASK_KEYS = ("task_id", "question_id", "problem_id", "name", "problem", "id")


class RecordReader:
    """Reads the records of one file, and numbers each task's samples."""

    def __init__(self, rules: IntakeRules) -> None:
        self._rules = rules
        self._numbers: Counter[str] = Counter()
        self.has_met_code = False

    def hand_ins(self, record: Mapping[str, Any], blank: HandIn) -> Iterator[HandIn | Skipped]:
        fields = {key.strip().lower(): value for key, value in record.items()}
        code_key = self._code_key(fields)
        self.has_met_code |= code_key in fields
        is_sample = code_key != "source" or self._rules.tasks is not None
        used = {code_key, *_OWN_KEYS}
        try:
            blank = replace(blank, id=name_in(fields, "id") or blank.id)
            blank = replace(blank, student=name_in(fields, "student"))
            blank = replace(blank, model=_model(fields))
            if own_keys := self._own_task_keys(fields, is_sample):
                used |= own_keys
                blank = self._with_own_task(fields, code_key, blank)
            elif is_sample:
                blank = self._with_task(fields, blank)
            else:
                named = name_in(fields, "problem")
                blank = replace(blank, problem=named or self._in_id(blank.id))
        except UnreadableError as error:
            yield replace(blank, fault=str(error))
            return
        if is_sample and blank.problem and not self._rules.auto and self._rules.tasks is None:
            # One problem was given, and a samples file holds those of every task.
            if not (known := self._rules.problems.named_exactly(blank.problem)):
                yield Skipped(blank.origin, f"a sample of another task, {blank.problem}")
                return
            blank = replace(blank, problem=known)
        others = {key: value for key, value in record.items() if key.strip().lower() not in used}
        codes = fields.get(code_key)
        is_list = code_key in ("code_list", "output") and isinstance(codes, list)
        for at, code in enumerate(fields[code_key] if is_list else [codes]):
            own = _at(others, at, len(fields[code_key])) if is_list else others
            hand_in = replace(blank, other_keys=json.dumps(own) if own else "")
            if (is_sample or own_keys) and blank.problem:
                hand_in = self._numbered(hand_in, fields, is_list)
            try:
                yield self._with_code(hand_in, fields, code_key, code, is_sample or bool(own_keys))
            except UnreadableError as error:
                yield replace(hand_in, fault=str(error))

    def _code_key(self, fields: Mapping[str, Any]) -> str:
        benchmark = self._rules.tasks
        # In a benchmark's records, `source` may be the site that the task came from.
        names_a_task = "source" not in fields and ("task_id" in fields or "question_id" in fields)
        if benchmark is None and not names_a_task and not self._own_task_keys(fields, False):
            return "source"
        keys = (*benchmark.code_keys, *_CODE_KEYS) if benchmark is not None else _CODE_KEYS
        if "test_list" in fields and "source" in fields:  # MBPP's `code` is its own solution
            keys = tuple(key for key in keys if key != "code")
        present = [key for key in keys if fields.get(key) is not None]
        present += ["output"] * isinstance(fields.get("output"), list)  # TACO's
        return present[0] if present else "source"

    def _in_id(self, submission_id: str) -> str | None:
        return self._rules.problems.in_path(f"{submission_id}/")

    def _own_task_keys(self, fields: Mapping[str, Any], is_sample: bool) -> set[str]:
        """The keys of the record's own tests, unless it names a problem that has some."""
        rules = self._rules
        if rules.tasks is not None and (task := name_in(fields, "task_id")) and task in rules.tasks:
            return set()
        keys = task_keys(fields) if rules.auto or rules.tasks is not None else set()
        if not keys:
            return keys
        if rules.tasks is not None:
            return set() if _task_name(fields, keys) in rules.tasks else keys
        named = fields.get("problem")
        is_known = isinstance(named, str) and (
            rules.problems.named_exactly(named) or os.path.exists(named.partition("#")[0])
        )
        return set() if is_known or (self._in_id(str(fields.get("id"))) and not is_sample) else keys

    def _with_own_task(self, fields: Mapping[str, Any], code_key: str, blank: HandIn) -> HandIn:
        rules, wanted = self._rules, _task_name(fields, {"problem", "id"})
        if rules.problems.named_exactly(wanted):
            wanted = ""
        task = {key: value for key, value in fields.items() if key != code_key}
        return replace(blank, problem=rules.own_tasks.add(task, wanted), has_own_tests=True)

    def _with_task(self, fields: Mapping[str, Any], blank: HandIn) -> HandIn:
        benchmark = self._rules.tasks
        if benchmark is None:
            task = name_in(fields, "problem") or _task_name(fields, {"name", "id"})
            return replace(blank, problem=task or self._in_id(blank.id))
        if not (task := _task_name(fields, set())):
            raise UnreadableError(f'the record has no "task_id" among {its_keys(fields)}')
        return replace(blank, problem=benchmark.task_id(task) or task)

    def _numbered(self, hand_in: HandIn, fields: Mapping[str, Any], is_list: bool) -> HandIn:
        """Name a sample after its model and its task, unless it has an id of its own."""
        has_id = fields.get("id") is not None and _task_name(fields, {"id"})
        if has_id and not is_list:
            return hand_in
        stem = "/".join(filter(None, (hand_in.model, hand_in.id if has_id else hand_in.problem)))
        self._numbers[stem] += 1
        return replace(hand_in, id=f"{stem}#{self._numbers[stem]}")

    def _with_code(
        self, hand_in: HandIn, fields: Mapping[str, Any], key: str, code: object, is_sample: bool
    ) -> HandIn:
        rules, name = self._rules, name_in(fields, "language")
        own = language_called(name) if name else None
        if name and own is None:
            raise UnreadableError(unknown_language(name))
        if isinstance(code, str) and rules.from_markdown:
            code, tagged = code_in_markdown(code, own or rules.language)
            own = own or tagged
        content = source_bytes(code) if isinstance(code, str) else b""
        if not is_sample:
            own = own or language_for_file(hand_in.id, content)
        language = rules.language_for(own) or ("python" if is_sample else None)
        if language is None:
            raise UnreadableError('the record has no "language" (--language gives one to all such)')
        if not isinstance(code, str):
            wanted = '"completion" or "solution"' if is_sample and key not in fields else f'"{key}"'
            found = f"among {its_keys(fields)}" if key not in fields else "as a string"
            raise UnreadableError(f"the record has no {wanted} {found}")
        files = {f"submission{languages()[language].extensions[0]}": content}
        return replace(hand_in, language=language, files=files, whole_program=key == "solution")


def _task_name(fields: Mapping[str, Any], but: set[str]) -> str:
    keys = (key for key in _TASK_KEYS if key not in but or key == "task_id")
    return next(filter(None, (name_in(fields, key) for key in keys)), "")


def _model(fields: Mapping[str, Any]) -> str:
    """A `model` that is no name is only one of the other keys."""
    try:
        return name_in(fields, "model")
    except UnreadableError:
        return ""


def _at(others: Mapping[str, Any], at: int, count: int) -> dict[str, Any]:
    """Beside a list of samples, a list such as `graded_list` has an item for each."""
    return {
        key: value[at]
        if key.endswith("_list") and isinstance(value, list) and len(value) == count
        else value
        for key, value in others.items()
    }
