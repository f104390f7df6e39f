"""Telling which student on the roster each hand-in is from. Nothing is guessed."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from hardcase._contest.roster_file import Roster, RosterEntry
from hardcase._errors import UsageError


class Submitter(Struct, frozen=True):
    """Whoever handed something in, as the download names them."""

    key: str
    name: str
    number: str = ""  # Moodle's or Canvas's


class Student(Struct, kw_only=True):
    name: str
    submitters: list[Submitter]
    entry: RosterEntry | None = None
    unmatched: str = ""  # why a roster that was given does not have them

    @property
    def names(self) -> list[str]:
        listed = self.entry.other_names if self.entry else ()
        addresses = [name.partition("@")[0] for name in listed if "@" in name]
        own = (text for each in self.submitters for text in (each.key, each.name))
        return [self.name, *listed, *addresses, *own]


class StudentIndex:
    """Finds students by any of their names, whatever its case, punctuation and order of words."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_name: dict[str, dict[int, Student]] = {}
        for student in students:
            for spelling in (each for name in student.names for each in _spellings(name)):
                self._by_name.setdefault(spelling, {})[id(student)] = student

    def find(self, name: str) -> list[Student]:
        return list(self._by_name.get("".join(_words(name)), {}).values())

    def reference_to(self, student: Student) -> str:
        """A name by which `only` finds the student."""
        return next((name for name in student.names if len(self.find(name)) == 1), student.name)

    def only(self, name: str, place: str) -> Student:
        found = self.find(name)
        if len(found) == 1:
            return found[0]
        if not found:
            raise UsageError(f"{place}: no student is called {name!r}")
        raise UsageError(
            f"{place}: {len(found)} students are called {name!r}; give an address or a number"
        )


def roster_index(roster: Roster | None) -> StudentIndex:
    entries = roster.entries if roster else ()
    return StudentIndex(Student(name=entry.name, entry=entry, submitters=[]) for entry in entries)


def students_of(
    submitters: Sequence[Submitter], roster: Roster | None, stated: Mapping[str, str]
) -> list[Student]:
    """`stated` is the course file's own list of who is who."""
    if roster is None:
        by_key: dict[str, Student] = {}
        for each in submitters:
            name = stated.get(each.key) or stated.get(each.name)
            blank = Student(name=name or each.name, submitters=[])
            by_key.setdefault(name or each.key, blank).submitters.append(each)
        return list(by_key.values())
    listed = [Student(name=entry.name, entry=entry, submitters=[]) for entry in roster.entries]
    index, strangers = StudentIndex(listed), []
    by_number: dict[str, list[Student]] = {}
    by_group: dict[tuple[str, ...], list[Student]] = {}
    for student, entry in zip(listed, roster.entries, strict=True):
        by_number.setdefault(entry.number, []).append(student)
        if entry.group:
            by_group.setdefault(tuple(_words(entry.group)), []).append(student)
    numbered = Counter(name for name, _ in {(e.name, e.number) for e in submitters if e.number})
    for each in submitters:
        if name := stated.get(each.key) or stated.get(each.name):
            found, why = [index.only(name, "`students` in the course file")], ""
        elif each.number and roster.system:
            found, why = _by_number(each, by_number.get(each.number, []), by_group, roster)
        else:
            found, why = _by_name(each, index, numbered)
        for student in found:
            student.submitters.append(each)
            if roster.sheet.guess and roster.system == "Moodle" and not by_group:
                student.name = each.name  # the download spells it in Unicode
        if not found:
            strangers.append(Student(name=each.name, submitters=[each], unmatched=why))
    return listed + strangers


def _by_number(
    who: Submitter,
    found: list[Student],
    groups: Mapping[tuple[str, ...], list[Student]],
    roster: Roster,
) -> tuple[list[Student], str]:
    if members := groups.get(words := tuple(_words(who.name))):
        return members, ""
    # A group's folder has the group's number, which some participant may have too.
    theirs = set(_words(found[0].name)) if found and groups else set()
    if theirs and who.number not in theirs and theirs.isdisjoint(words):
        return [], f"number {who.number} is {found[0].name}'s in {roster.file_name}"
    if len(found) > 1:
        return [], f"{roster.file_name} has number {who.number} {len(found)} times"
    return found, f"{roster.file_name} has no number {who.number}"


def _by_name(
    who: Submitter, index: StudentIndex, numbered: Mapping[str, int]
) -> tuple[list[Student], str]:
    found = index.find(who.name)
    if len(found) > 1:
        return [], f"{len(found)} students on the roster have this name"
    if who.number and numbered[who.name] > 1:
        return [], "several students handed in under this name"
    return found, "not on the roster"


def _words(name: str) -> list[str]:
    # macOS spells accents in file names as separate characters, and Moodle drops apostrophes.
    composed = unicodedata.normalize("NFKC", name).casefold()
    return re.findall(r"[^\s_.,@/()-]+", re.sub("['\u2019]", "", composed))


def _spellings(name: str) -> set[str]:
    words = _words(name)[:8]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}
