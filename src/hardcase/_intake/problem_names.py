"""Finding a problem's id in the name of a file or folder."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

_WORD = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")


class ProblemNames:
    """Knows grand-line in `GrandLine.java`, `grand_line (2).py` and `ada-grandline.cpp`."""

    def __init__(self, ids: Iterable[str], aliases: Mapping[str, str] = {}) -> None:
        self._ids: dict[str, list[str]] = {}
        for problem in ids:
            self._ids.setdefault(_letters(problem), []).append(problem)
        self.count = sum(map(len, self._ids.values()))
        for alias, problem in aliases.items():
            self._ids[_letters(alias)] = [problem]
        self._longest = max(map(len, self._ids), default=0)

    def named_exactly(self, name: str) -> str | None:
        return _only(self._ids.get(_letters(name), []), name)

    def in_path(self, path: str) -> str | None:
        """Return the problem that the file's name holds, else that of the nearest folder."""
        *folders, file = path.split("/")
        folders = [each for each in folders if not self.is_a_persons_folder(each, file)]
        for name in (file.rsplit(".", 1)[0], *reversed(folders)):
            if found := self._mentions(name):
                return _only([problem for problem, _, _ in found], name)
        return None

    def is_a_persons_folder(self, folder: str, file: str) -> bool:
        """`Anna Sum/q3.py` is one of several answers by Anna Sum, and need not answer sum."""
        is_a_name = " " in folder and folder.istitle() and not re.search(r"[\d_]", folder)
        return is_a_name and bool(re.search(r"\d\.", file)) and not self.named_exactly(folder)

    def without_problem(self, name: str) -> str:
        """Return what is left of a name such as `ada_grand-line`: the student."""
        for _, start, end in self._mentions(name)[:1]:
            return f"{name[:start].strip(' _-.')} {name[end:].strip(' _-.')}".strip()
        return name

    def _mentions(self, name: str) -> list[tuple[str, int, int]]:
        """Return each id that is a run of whole words, unless it lies inside a longer one."""
        words = list(_WORD.finditer(name))
        found = []
        reach = 0
        for first, opening in enumerate(words):
            letters, longest = "", []
            for word in words[first : first + self._longest]:
                letters += word[0].casefold()
                if letters in self._ids and word.end() > reach:
                    reach = word.end()
                    longest = [(problem, opening.start(), reach) for problem in self._ids[letters]]
            found += longest
        return found


def _letters(name: str) -> str:
    return "".join(_WORD.findall(name)).casefold()


def _only(problems: list[str], name: str) -> str | None:
    if len(set(problems)) > 1:
        problems = [problem for problem in problems if problem == name]
    return problems[0] if problems else None
