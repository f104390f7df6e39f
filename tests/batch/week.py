"""A beginners' week of three problems, and a way to mark a class on it within this process."""

import contextlib
import io
import json
import zipfile

from support import write_tree

from hardcase._jobs.local import LocalExecutor
from hardcase._workflows.batch.class_inputs import ClassInputs
from hardcase._workflows.batch.class_review import review_class
from hardcase._workflows.batch.request import Request
from hardcase._workflows.batch.results_folder import open_store
from hardcase._workflows.batch.run import Batch

PROBLEMS = {
    "problems/average.yaml": """\
format: 1
title: Average
samples:
  - {input: "4\\n6\\n", output: "5.0"}
tests:
  - {name: odd, input: "1\\n2\\n", output: "1.5"}
""",
    "problems/leap.yaml": """\
format: 1
title: Leap years
function: "is_leap(year: int) -> bool"
samples:
  - {args: [2024], returns: true}
  - {args: [2023], returns: false}
tests:
  - {name: century, args: [1900], returns: false}
""",
    "problems/vowels.yaml": """\
format: 1
title: Vowels
samples:
  - {input: "hello world", output: 3}
groups: [{name: lower, points: 50}, {name: upper, points: 50}]
tests:
  - {name: lower-1, input: "queue", output: 4}
  - {name: upper-1, input: "Ate", output: 2}
""",
}
AVERAGE = "a = int(input())\nb = int(input())\nprint((a + b) / 2)\n"
ROUNDED_AVERAGE = AVERAGE.replace("(a + b) / 2", "float((a + b) // 2)")  # passes the sample alone
LEAP = "def is_leap(year):\n    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)\n"
NAIVE_LEAP = "def is_leap(year):\n    return year % 4 == 0\n"
VOWELS = "print(sum(c in 'aeiou' for c in input().lower()))\n"
LOWER_VOWELS = VOWELS.replace(".lower()", "")  # half the points
FIRST_WORD_VOWELS = VOWELS.replace(".lower()", ".lower().split()[0]")  # all but the sample
BROKEN = "total = 0\nprint(total\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


class Marked:
    """A class after one run. `download` has its files by path."""

    def __init__(self, folder, engine, download, course="", roster=None, problem="auto", **files):
        write_tree(folder, PROBLEMS | files)
        (folder / "class.zip").write_bytes(zipped(download))
        listed = "[average, leap, vowels]" if problem == "auto" else f"[{problem}]"
        listed = f"problems: {listed}\n" * ("problems:" not in course)
        (folder / "course.yaml").write_text(f"format: 1\n{listed}{course}")
        if roster:
            (folder / "roster.csv").write_text(roster)
        request = Request(
            problem=problem,
            submissions=folder / "class.zip",
            out=folder / "out",
            root=folder,
            course_file=folder / "course.yaml",
            roster_file=folder / "roster.csv" if roster else None,
        )
        inputs = ClassInputs(request, print)
        with open_store(request.out, on_wait=print) as store:
            batch = Batch(inputs, LocalExecutor(engine), print)
            summary = batch.run(store, lambda *_: contextlib.nullcontext(int))
            self.review = review_class(store, summary, inputs.course, inputs.roster, False, print)
            self.rows = {row.submission.id: row for row in store.rows(summary.problems)}
            self.files = list(store.files())
        self.students = {student.name: student for student in self.review.marks.students}
        self.questions = self.review.questions

    def fates(self):
        return {file.path: (file.fate, file.detail) for file in self.files}

    def points(self, name):
        return {problem: mark.points for problem, mark in self.students[name].problems.items()}
