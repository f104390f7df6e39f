"""From everything that one student handed in to a submission for each problem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from hardcase._intake.contents import Contents, is_foreign_source
from hardcase._intake.course_systems import read_label
from hardcase._intake.hand_in import HandIn, Skipped
from hardcase._intake.programs import (
    FoundProgram,
    SourceFile,
    find_programs,
    without_copies,
)
from hardcase._intake.rules import IntakeRules
from hardcase._intake.tree import FileNode
from hardcase._text import counted

_NAMES_SHOWN = 5
_MOST_PROBLEMS_A_WEEK = 12


class StudentFiles(Struct, frozen=True, kw_only=True):
    """The files and folders that are one student's, each with the name that they gave it."""

    id: str
    student: str
    items: list[tuple[FileNode, str]]
    earlier: list[FileNode] = []  # from attempts that a later one replaces
    submitter: str = ""
    submitter_number: str = ""
    handed_in_at: datetime | None = None
    late: bool = False
    is_labelled: bool = False  # by a course system, so certainly one student's


class _Selection(Struct, frozen=True):
    """What was handed in for one problem: a program, rival programs, or why there is none."""

    programs: Sequence[FoundProgram] = ()
    passed_over: Sequence[FoundProgram] = ()
    fault: str = ""


class StudentWork:
    """One student's files, opened and sorted into a program for each problem."""

    def __init__(self, files: StudentFiles, rules: IntakeRules) -> None:
        self._files = files
        self._origin = files.items[0][0].path
        self._names = rules.problems
        self._is_auto = rules.auto
        self._contents = contents = Contents(rules)
        for node, name in files.items:
            contents.add(node, name)
        contents.choose_embedded()
        self._answers: dict[str | None, _Selection] = {}
        if not contents.fault:
            self._answers = self._by_problem() if rules.auto else self._for_the_one_problem()
        if not self._answers:
            fault = contents.fault or self._why_no_program()
            self._answers = {self._problem_at(self._origin): _Selection(fault=fault)}

    @property
    def is_ambiguous(self) -> bool:
        """Whether it holds several programs for one problem, and none stands out."""
        return self._contents.overflows or any(len(a.programs) > 1 for a in self._answers.values())

    @property
    def looks_like_a_group(self) -> bool:
        """Like `is_ambiguous`, but q1.py, q2.py and q3.py may be answers to three problems."""
        room = min(self._names.count, _MOST_PROBLEMS_A_WEEK) + 1 if self._is_auto else 1
        return self._contents.overflows or any(
            len(answer.programs) > (1 if problem else room)
            for problem, answer in self._answers.items()
        )

    def is_one_students(self, folder: str) -> bool:
        """Whether the folder is clearly one student's work, and not a whole class's."""
        contents = self._contents
        if contents.unopened or any(map(is_foreign_source, contents.other_files)):
            return False
        if self.is_ambiguous or any(self._left_out()):
            return False
        for answer in self._answers.values():
            if answer.fault:
                return False
            (program,) = answer.programs
            top, *below = program.entry.origin.removeprefix(f"{folder}/").split("/")
            is_impersonal = program.has_usual_name or self._names.named_exactly(program.stem)
            if top != "src" and (below or not (is_impersonal or program.parts)):
                return False
        return True

    def hand_ins(self, *, split: bool) -> Iterator[HandIn | Skipped]:
        """Yield one hand-in for each problem; with `split`, one for each rival program."""
        yield from self._contents.skipped
        yield from (Skipped(node.path, "an earlier attempt") for node in self._files.earlier)
        for problem, answer in self._answers.items():
            blank, rivals = self._blank(problem, answer), answer.programs
            unnamed = [*rivals, *answer.passed_over]
            if answer.fault:
                yield replace(blank, fault=answer.fault, fault_is_ours=self._contents.fault_is_ours)
            elif self._is_auto and problem is None and len(unnamed) > 1:
                for rival in unnamed:  # the samples may tell what each one answers
                    name = f"{self._files.id}/{rival.entry.path}"
                    yield self._filled(replace(self._blank(None, _Selection()), id=name), rival)
            elif len(rivals) == 1:
                yield self._filled(blank, rivals[0])
            elif split:
                for rival in rivals:
                    name = f"{self._files.id}/{rival.entry.path}"
                    yield self._filled(replace(blank, id=name), rival)
            else:
                yield replace(
                    blank,
                    fault=f"it holds {len(rivals)} programs ({_listed(_entries(rivals))}), and"
                    " not just one is named main or after the problem",
                )
        yield from self._left_out()

    def _for_the_one_problem(self) -> dict[str | None, _Selection]:
        sources = self._contents.sources
        answer = self._answer(_programs(sources), sources)
        return {None: answer} if answer.programs or answer.fault else {}

    def _by_problem(self) -> dict[str | None, _Selection]:
        """Sort the files first, so that a broken answer to one problem spoils no other."""
        files: dict[str | None, list[SourceFile]] = {}
        for file in self._contents.sources:
            files.setdefault(self._problem_of(file), []).append(file)
        shared = files.pop(None, [])
        answers: dict[str | None, _Selection] = {}
        for problem, own in files.items():
            programs = [p for p in _programs(own + shared) if not set(own).isdisjoint(p.members)]
            answer = self._answer(programs or _programs(own), own + shared)
            if answer.programs or answer.fault:
                answers[problem] = answer
        for path in filter(is_foreign_source, self._contents.other_files):
            if problem := self._names.in_path(path):
                answers.setdefault(problem, _Selection(fault=_not_our_language(path)))
        used = _files_of(answers.values())
        rest = self._answer([p for p in _programs(shared) if p.entry not in used], shared)
        if rest.programs or (rest.fault and not answers):
            answers[None] = rest
        return answers

    def _problem_of(self, file: SourceFile) -> str | None:
        return self._names.in_path(file.path) or self._problem_at(file.origin)

    def _problem_at(self, origin: str) -> str | None:
        """A course system puts the student's name in the path, and Max Berg need not answer max."""
        parts = [
            part.replace(label.student, "", 1) if (label := read_label(part)) else part
            for part in origin.split("/")
        ]
        return self._names.in_path("/".join(parts))

    def _answer(self, programs: list[FoundProgram], files: list[SourceFile]) -> _Selection:
        # Without a file that it may need, a program could get a wrong verdict.
        if fault := next((file.fault for file in files if file.fault), ""):
            return _Selection(fault=fault)
        named = [program for program in programs if self._problem_of(program.entry)] or programs
        exact = [program for program in named if self._names.named_exactly(program.stem)]
        usual = [program for program in named if program.has_usual_name]
        for preferred in (named, exact, usual):
            if len(without_copies(preferred)) == 1:
                return _Selection(preferred[:1], without_copies([preferred[0], *programs])[1:])
        return _Selection(programs)

    def _blank(self, problem: str | None, answer: _Selection) -> HandIn:
        files = self._files
        notes = ["late"] * files.late + [n for n in self._contents.unopened if n != answer.fault]
        if answer.passed_over:
            notes.append(f"not graded: {_listed(_entries(answer.passed_over))}")
        folder = files.id.replace(files.student, "", 1) if files.is_labelled else files.id
        needs_suffix = problem and self._is_auto and self._names.in_path(f"{folder}/") != problem
        return HandIn(
            id=f"{files.id}/{problem}" if needs_suffix else files.id,
            student=files.student,
            submitter=files.submitter,
            submitter_number=files.submitter_number,
            handed_in_at=files.handed_in_at,
            late=files.late,
            folder_id=files.id,
            origin=self._origin,
            problem=problem,
            notes=tuple(notes),
        )

    def _filled(self, blank: HandIn, program: FoundProgram) -> HandIn:
        files, entry = program.files()
        note = self._contents.embedded.get(program.entry)
        return replace(
            blank,
            origin=program.entry.origin,
            language=program.entry.language,
            files=files,
            entry=entry if program.parts else None,
            notes=(*blank.notes, note) if note else blank.notes,
        )

    def _left_out(self) -> Iterator[Skipped]:
        if not any(answer.fault for answer in self._answers.values()):
            used = _files_of(self._answers.values())
            if self._is_auto and None in self._answers:
                used.update(f for each in self._answers[None].passed_over for f in each.members)
            for file in self._contents.sources:
                if file not in used:
                    yield Skipped(file.origin, "not part of the program that was graded")

    def _why_no_program(self) -> str:
        contents = self._contents
        if contents.unopened:
            return contents.unopened[0]
        if foreign := next(filter(is_foreign_source, contents.other_files), None):
            return _not_our_language(foreign)
        if files := contents.other_files + [file.path for file in contents.sources]:
            return f"no source file among {counted(len(files), 'file')}: {_listed(files)}"
        return "no file was handed in"


def _programs(files: list[SourceFile]) -> list[FoundProgram]:
    # An editor's empty main.py must not be taken for the program beside it.
    programs = find_programs(files)
    return [program for program in programs if program.entry.content.strip()] or programs


def _files_of(answers: Iterable[_Selection]) -> set[SourceFile]:
    return {file for answer in answers for program in answer.programs for file in program.members}


def _not_our_language(path: str) -> str:
    return f"{path}: not in a language that this judge knows"


def _entries(programs: Sequence[FoundProgram]) -> list[str]:
    return [program.entry.path for program in programs]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
