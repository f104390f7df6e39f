"""From everything that one student handed in to a submission for each problem."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hardcase._text import counted
from hardcase._workflows.batch.intake.contents import Contents, is_foreign_source
from hardcase._workflows.batch.intake.hand_in import HandIn, Skipped
from hardcase._workflows.batch.intake.programs import Candidate, find_programs, without_copies
from hardcase._workflows.batch.intake.rules import Rules
from hardcase._workflows.batch.intake.tree import Node

_NAMES_SHOWN = 5


class Delivery(Struct, frozen=True, kw_only=True):
    """The files and folders that are one student's, each with the name that they gave it."""

    id: str
    student: str
    items: list[tuple[Node, str]]
    late: bool = False
    is_labelled: bool = False  # by a course system, so certainly one student's


class Work:
    """A delivery, opened."""

    def __init__(self, delivery: Delivery, rules: Rules) -> None:
        self._rules = rules
        self._blank = HandIn(
            id=delivery.id,
            student=delivery.student,
            origin=delivery.items[0][0].path,
            notes=("late",) if delivery.late else (),
        )
        self._contents = Contents(rules)
        for node, name in delivery.items:
            self._contents.add(node, name)
        sources = self._contents.sources
        # An editor's empty main.py must not be taken for the program beside it.
        written = [file for file in sources if file.content.strip() or "__init__" in file.path]
        self._programs = [] if self._contents.fault else find_programs(written or sources)
        self._choices = self._choose()

    @property
    def is_ambiguous(self) -> bool:
        """Whether it holds several programs for one problem, and none stands out."""
        return self._contents.overflows or any(len(rivals) > 1 for rivals in self._choices.values())

    def is_one_students(self, folder: str) -> bool:
        """Whether a folder that could as well hold a class of its own plainly does not."""
        if self._contents.fault or self._contents.unopened or self.is_ambiguous:
            return False
        if any(self._left_out()) or any(map(is_foreign_source, self._contents.other_files)):
            return False
        for program in self._programs:
            top, *below = program.entry.origin.removeprefix(f"{folder}/").split("/")
            is_impersonal = program.has_usual_name or self._rules.problems.named_exactly(
                program.stem
            )
            if top != "src" and (below or not (is_impersonal or program.parts)):
                return False
        return bool(self._programs)

    def hand_ins(self, *, split: bool) -> Iterator[HandIn | Skipped]:
        """Yield one hand-in for each problem; with `split`, one for each rival program."""
        yield from self._contents.skipped
        if not self._choices:
            fault = self._contents.fault or self._why_no_program()
            yield replace(
                self._blank,
                problem=self._rules.problems.in_path(self._blank.origin),
                fault=fault,
                fault_is_ours=self._contents.fault_is_ours,
            )
            return
        for problem, rivals in self._choices.items():
            blank = self._blank_for(problem)
            if len(rivals) == 1:
                yield _filled(blank, rivals[0])
            elif split:
                for rival in rivals:
                    yield _filled(replace(blank, id=f"{self._blank.id}/{rival.entry.path}"), rival)
            else:
                yield replace(
                    blank,
                    fault=f"it holds {len(rivals)} programs ({_listed(_entries(rivals))}) and none"
                    " is named main or after the problem",
                )
        yield from self._left_out()

    def _choose(self) -> dict[str | None, list[Candidate]]:
        by_problem: dict[str | None, list[Candidate]] = {}
        names = self._rules.problems
        for program in self._programs:
            problem = names.in_path(program.entry.path) or names.in_path(program.entry.origin)
            by_problem.setdefault(problem, []).append(program)
        if not self._rules.auto and len(by_problem) > 1:
            del by_problem[None]  # named after the problem beats not
        return {problem: self._foremost(rivals) for problem, rivals in by_problem.items()}

    def _foremost(self, rivals: list[Candidate]) -> list[Candidate]:
        if len(without_copies(rivals)) == 1:
            return rivals[:1]
        exact = [rival for rival in rivals if self._rules.problems.named_exactly(rival.stem)]
        usual = [rival for rival in rivals if rival.has_usual_name]
        for preferred in (exact, usual):
            if len(without_copies(preferred)) == 1:
                return preferred[:1]
        return rivals

    def _blank_for(self, problem: str | None) -> HandIn:
        blank = self._blank
        chosen = [rival for rivals in self._choices.values() for rival in rivals]
        passed_over = [program for program in self._programs if program not in chosen]
        notes = [*blank.notes, *self._contents.unopened]
        if len(without_copies(chosen + passed_over)) > len(without_copies(chosen)):
            notes.append(f"not graded: {_listed(_entries(passed_over))}")
        is_named = problem and self._rules.problems.in_path(blank.id + "/") == problem
        suffix = f"/{problem}" if self._rules.auto and problem and not is_named else ""
        return replace(blank, id=blank.id + suffix, problem=problem, notes=tuple(notes))

    def _left_out(self) -> Iterator[Skipped]:
        used = {
            file.origin
            for rivals in self._choices.values()
            for rival in rivals
            for file in (rival.entry, *rival.parts)
        }
        for file in self._contents.sources:
            if file.origin not in used:
                yield Skipped(file.origin, "not part of the program that was graded")

    def _why_no_program(self) -> str:
        contents = self._contents
        if contents.unopened:
            return contents.unopened[0]
        if foreign := [name for name in contents.other_files if is_foreign_source(name)]:
            return f"{foreign[0]}: not in a language that this judge knows"
        if files := contents.other_files + [file.path for file in contents.sources]:
            return f"no source file among {counted(len(files), 'file')}: {_listed(files)}"
        return "no file was handed in"


def _filled(blank: HandIn, program: Candidate) -> HandIn:
    files, entry = program.files()
    return replace(
        blank,
        origin=program.entry.origin,
        language=program.entry.language,
        files=files,
        entry=entry if program.parts else None,
    )


def _entries(programs: Sequence[Candidate]) -> list[str]:
    return [program.entry.path for program in programs]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
