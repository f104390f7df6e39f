"""How the similar-work tab ranks disguised copies, and how long a thousand programs take.

    python benchmarks/similarity.py FOLDER

FOLDER holds ICPC packages, at any depth. The accepted solutions of one problem in one language
are taken for a class, if there are at least three. Of files whose names share a word, as ann.cpp
and ann_fast.cpp do, only the first is kept: they are one author's. In turn each solution gets a
disguised copy, and the pair of original and copy is ranked among all pairs of that class.
Exits 1 if a thousand programs take a minute.
"""

import argparse
import random
import re
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Name

from hardcase._workflows.batch.similarity.pairs import Work, similar_pairs, text_of

LANGUAGES = {".py": "python", ".cpp": "cpp", ".cc": "cpp", ".java": "java"}
SHOWN_FROM = 0.3


def renamed(text, language, rng):
    """Give every name a new one, replace the comments, and change the layout."""
    names, parts = {}, []
    for kind, piece in get_lexer_by_name(language).get_tokens(text):
        if kind in Name and kind not in Name.Builtin and piece.isidentifier():
            piece = names.setdefault(piece, f"v{len(names)}_{rng.randrange(99)}")
        elif kind in Comment.Single or kind in Comment.Multiline:
            piece = "\n" * piece.endswith("\n")
        elif piece == ",":
            piece = ",  "
        elif piece == "{" and language != "python":
            piece = "\n{ // begin\n"
        parts.append(piece)
    return ("# mine\n\n" if language == "python" else "// mine\n\n") + "".join(parts)


def padded(text, language, rng, every):
    """Rename, and put a useless statement before one line in `every`."""
    lines = []
    for line in renamed(text, language, rng).split("\n"):
        if line.strip() and rng.randrange(every) == 0:
            indent, number = re.match(r"\s*", line)[0], rng.randrange(99)
            statement = f"pad = {number}" if language == "python" else f"int pad = {number};"
            lines.append(indent + statement)
        lines.append(line)
    return "\n".join(lines)


def reordered(text, language, rng):
    """Pad, and swap one pair of neighbouring lines in five."""
    lines = padded(text, language, rng, 5).split("\n")
    for at in range(0, len(lines) - 1, 2):
        if rng.randrange(5) == 0:
            lines[at], lines[at + 1] = lines[at + 1], lines[at]
    return "\n".join(lines)


DISGUISES = {
    "names, comments, layout": renamed,
    "and 1 line in 5 added": lambda *given: padded(*given, 5),
    "and lines swapped": reordered,
    "1 line in 2 added": lambda *given: padded(*given, 2),
}


def classes_in(folder):
    classes = defaultdict(list)
    authors = defaultdict(set)
    for path in sorted(folder.glob("**/submissions/accepted/*")):
        if path.suffix in LANGUAGES and path.is_file():
            language = LANGUAGES[path.suffix]
            words = set(re.findall("[a-z]{2,}", path.stem.lower())) - {path.parents[2].name}
            if not words.isdisjoint(authors[path.parent, language]):
                continue
            authors[path.parent, language] |= words
            work = Work(path.name, path.name, language, text_of([path.read_bytes()]))
            classes[path.parent, language].append(work)
    return [works for works in classes.values() if len(works) >= 3]


def ranked(works):
    pairs = similar_pairs("", works, (), len(works) ** 2, 0)
    return [(p.similarity, {w.id for w in (*p.left.works, *p.right.works)}) for p in pairs]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    classes, rng = classes_in(parser.parse_args().folder), random.Random(1)
    everyone = [work for works in classes for work in works]
    if not everyone:
        parser.error("no problem there has three accepted solutions in one language")
    pairs = sum(len(works) * (len(works) - 1) // 2 for works in classes)
    real = [score for works in classes for score, _ in ranked(works)]
    print(f"{len(everyone)} solutions in {len(classes)} classes; of their {pairs} pairs,", end=" ")
    print(
        *(f"{sum(s >= bar for s in real)} reach {bar:.0%}" for bar in (SHOWN_FROM, 0.6)), sep=", "
    )
    for name, disguise in DISGUISES.items():
        scores, first = [], 0
        for works, original in ((each, work) for each in classes for work in each):
            copy = disguise(original.text, original.language, rng)
            found = ranked([*works, Work("copy", "copy", original.language, copy)])
            score = max((s for s, ids in found if {"copy", original.id} <= ids), default=0)
            scores.append(score)
            first += score > 0 and score == found[0][0]
        shown = sum(score >= SHOWN_FROM for score in scores)
        print(
            f"{name}: first {first / len(scores):.1%}, listed {shown / len(scores):.1%},"
            f" median similarity {statistics.median(scores):.0%}"
        )
    models = [work for work in everyone if work.language == "cpp"] or everyone
    crowd = [
        Work(str(n), str(n), model.language, padded(model.text, model.language, rng, 10))
        for n, model in enumerate(rng.choices(models, k=1000))
    ]
    started = time.process_time()
    similar_pairs("", crowd, (), 30, SHOWN_FROM)
    spent_s = time.process_time() - started
    lines = statistics.mean(work.text.count("\n") for work in crowd)
    print(f"1,000 programs of {lines:.0f} lines on average: {spent_s:.1f} s of CPU")
    return int(spent_s >= 60)


if __name__ == "__main__":
    sys.exit(main())
