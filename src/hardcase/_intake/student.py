"""Listing what one student handed in: every file, and a program for each source file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from hardcase._intake.contents import Contents, Upload
from hardcase._intake.course_systems import read_label
from hardcase._intake.hand_in import HandIn
from hardcase._intake.listing import ListedFile, ListedProgram, StudentListing
from hardcase._intake.programs import SourceFile, as_built, readings_of, starts_nothing
from hardcase._intake.rules import IntakeRules
from hardcase._programs.languages import languages

MAX_PROGRAMS = 60  # each may be run on every problem's samples


def list_files(
    hand_in: HandIn, uploads: Sequence[Upload], rules: IntakeRules, *, is_labelled: bool = False
) -> StudentListing:
    contents = Contents(uploads, rules)
    files = {
        origin: replace(file, named=_problem_named(file, rules))
        for origin, file in contents.files.items()
    }
    entries = [f for f in contents.sources if f.language and files[f.origin].kind == "source"]
    for file in sorted(entries, key=lambda f: not files[f.origin].named)[MAX_PROGRAMS:]:
        reason = f"the hand-in holds more than {MAX_PROGRAMS} programs"
        files[file.origin] = replace(files[file.origin], kind="unusable", reason=reason)
    usable = [file for file in contents.sources if file not in contents.notes]
    readings = [
        (entry, program)
        for entry in entries
        if files[entry.origin].kind == "source"
        for program in readings_of(entry, usable)
    ]
    used = {file for _, program in readings for file in list(program.values())[1:]}
    by_origin = {file.origin: file.former_path or file.path for file in contents.sources}
    former_paths = Counter(by_origin.values())
    programs = []
    for entry, program in readings:
        # Canvas's number is taken off again, unless it is all that tells two files apart.
        is_renamed = entry.former_path and former_paths[entry.former_path] == 1
        built, start = as_built(program, entry.former_path if is_renamed else entry.path)
        named = (files[file.origin].named for file in program.values())
        programs.append(
            ListedProgram(
                origin=entry.origin,
                path=files[entry.origin].path,
                language=entry.language or "",
                files=built,
                entry=start,
                parts=tuple(file.origin for file in program.values())[1:],
                named=next(filter(None, named), None),
                note=contents.notes.get(entry, ""),
                is_auxiliary=entry in used or _is_unlikely_entry(entry),
                late=entry.late,
                upload=(entry.former_path or entry.path, entry.upload) if entry.upload else None,
            )
        )
    return StudentListing(
        hand_in=hand_in, files=list(files.values()), programs=programs, is_labelled=is_labelled
    )


def _is_unlikely_entry(file: SourceFile) -> bool:
    return languages()[file.language or ""].secondary or starts_nothing(file)


def _problem_named(file: ListedFile, rules: IntakeRules) -> str | None:
    """A course system puts the student's name in the path, and Max Berg need not answer max."""
    parts = [
        part.replace(label.student, "", 1) if (label := read_label(part)) else part
        for part in file.origin.split("/")
    ]
    return rules.problems.in_path(file.path) or rules.problems.in_path("/".join(parts))
