"""Telling which student on the roster each hand-in is from. Nothing is guessed."""

from __future__ import annotations

import re
import unicodedata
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

    def only(self, name: str, place: str) -> Student:
        found = self.find(name)
        if len(found) == 1:
            return found[0]
        if not found:
            raise UsageError(f"{place}: no student is called {name!r}")
        raise UsageError(
            f"{place}: {len(found)} students are called {name!r}; give an address or a number"
        )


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
    for each in submitters:
        if name := stated.get(each.key) or stated.get(each.name):
            found, why = [index.only(name, "`students` in the course file")], ""
        elif each.number and roster.system:
            found, why = _by_number(each, listed, roster)
        else:
            found, why = _by_name(each, index, submitters)
        for student in found:
            student.submitters.append(each)
        if not found:
            strangers.append(Student(name=each.name, submitters=[each], unmatched=why))
    return listed + strangers


def _by_number(who: Submitter, listed: list[Student], roster: Roster) -> tuple[list[Student], str]:
    entries = [(student, student.entry) for student in listed if student.entry]
    found = [student for student, entry in entries if entry.number == who.number]
    if roster.system == "Moodle":
        # A group's folder has the group's number, which some participant may have too.
        words = _words(who.name)
        if members := [each for each, entry in entries if words and _words(entry.group) == words]:
            return members, ""
        is_blind = found and who.number in _words(found[0].name)
        if found and not is_blind and not set(_words(found[0].name)) <= set(words):
            return [], f"number {who.number} is {found[0].name}'s in {roster.file_name}"
    if len(found) > 1:
        return [], f"{roster.file_name} has number {who.number} {len(found)} times"
    return found, f"{roster.file_name} has no number {who.number}"


def _by_name(
    who: Submitter, index: StudentIndex, everyone: Sequence[Submitter]
) -> tuple[list[Student], str]:
    found = index.find(who.name)
    if len(found) > 1:
        return [], f"{len(found)} students on the roster have this name"
    if who.number and any(o.name == who.name and o.number != who.number for o in everyone):
        return [], "several students handed in under this name"
    return found, "not on the roster"


def _words(name: str) -> list[str]:
    # macOS spells accents in file names as separate characters, and Moodle drops apostrophes.
    composed = unicodedata.normalize("NFKC", name).casefold()
    return re.findall(r"[^\s_.,@/()-]+", re.sub("['\u2019]", "", composed))


def _spellings(name: str) -> set[str]:
    words = _words(name)[:8]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}
