"""However a class names its files, each gets one fate, and no mark is lower without a question."""

import random
from collections import Counter

import pytest
from batch import week
from batch.week import Marked, notebook, zipped

# For each problem, programs with the share of its points that they earn when they are well named.
ANSWERS = {
    "average": [(week.AVERAGE, 1), (week.ROUNDED_AVERAGE, 0), (week.BROKEN, 0)],
    "leap": [(week.LEAP, 1), (week.NAIVE_LEAP, 0), ("def is_leap(year):\n    print(1)\n", 0)],
    "vowels": [(week.VOWELS, 1), (week.LOWER_VOWELS, 0.5), ("print(len(input()))\n", 0)],
}
STEMS = [
    *("1", "2", "3", "task1", "task2", "q1", "lab3", "main", "test_1", "a", "b", "c", "year"),
    *("Untitled", "final", "draft", "setup", "tests", "solution", "utils", "new (1)"),
    *(form.format(p) for p in ANSWERS for form in ("{}", "{}_v2", "{} (1)", "test_{}", "{}_old")),
]
EXTRAS = {
    "README.txt": "Week 3\n",
    "report.pdf": b"%PDF-\0",
    ".DS_Store": b"\0",
    "scratch.py": "x = 1\n",
    "empty.py": "",
    "unused.py": "def helper():\n    return 1\n",
}
COURSE = "problems: {average: {weight: 1}, leap: {weight: 1}, vowels: {weight: 1}}\n"


def careless_work(rng):
    """Return one student's files by name, and what they would earn under good names."""
    stems, files, due = rng.sample(STEMS, len(STEMS)), {}, Counter()
    chosen = [
        (p, *rng.choice(ANSWERS[p])) for p in ANSWERS for _ in range(rng.choice((0, 1, 1, 2)))
    ]
    for problem, _, share in chosen:
        due[problem] = max(due[problem], share)
    whole = {p: code for p, code, _ in chosen if code != week.BROKEN}
    if rng.random() < 0.25 and whole:
        files[f"{stems.pop()}.ipynb"] = notebook(*whole.values())
        chosen = [each for each in chosen if each[1] not in whole.values()]
    for number, (problem, code, _) in enumerate(chosen):
        if problem != "leap" and code != week.BROKEN and rng.random() < 0.25:
            files[f"reading{number}.py"] = "def line():\n    return input()\n"
            code = f"from reading{number} import line\n" + code.replace("input()", "line()")
            files[f"{stems.pop()}.py"] = code
        else:
            files[stems.pop() + rng.choice((".py", ".py", ".py", ".PY", ".py.txt", ".txt"))] = code
    files |= rng.sample(sorted(EXTRAS.items()), rng.randint(1, 2))
    return files, due.total()


def exported(system, rng, number, files):
    """Return the student's files as the system names them, and the end of each one's origin."""
    packed = rng.random() < 0.25
    handed_in = {"work.zip": zipped(files)} if packed else files
    download = {}
    for at, (name, content) in enumerate(handed_in.items()):
        stem, _, ending = name.rpartition(".")
        again = f"{stem}-{rng.randint(1, 7)}.{ending}" if stem and rng.random() < 0.5 else name
        path = {
            "plain": f"student{number}/{name}",
            "Moodle": f"student{number}_{number + 1}_assignsubmission_file/{name}",
            "Canvas": f"student{number}_{number + 1}_{9000 + 20 * number + at}_{again}",
            "Blackboard": f"Lab_3_student{number}_attempt_2026-03-01-10-11-12_{name}",
            "Brightspace": f"{number + 1}-7 - student{number} - Mar 1, 2026 1011 AM/{name}",
        }[system]
        download[path] = content
    origins = [f"{path}/{name}" for path in download for name in files] if packed else [*download]
    return download, origins


SYSTEMS = ("Moodle", "Canvas", "Blackboard", "Brightspace", "plain")


@pytest.mark.parametrize(
    ("system", "seed", "size"),
    [
        *((system, 0, 4) for system in SYSTEMS[:2]),
        *(pytest.param(system, 1, 10, marks=pytest.mark.slow) for system in SYSTEMS),
    ],
)
def test_no_file_lacks_a_fate_and_no_mark_is_lower_unless_it_needs_you(
    tmp_path, engine, system, seed, size
):
    rng, download, origins, due = random.Random(f"{system}{seed}"), {}, [], {}
    for number in range(size):
        files, due[f"student{number}"] = careless_work(rng)
        own, own_origins = exported(system, rng, number, files)
        download |= own
        origins += own_origins
    marked = Marked(tmp_path, engine, download, COURSE, roster="name\n" + "\n".join(due))

    assert sorted(file.origin for file in marked.files) == sorted(origins)
    assert all(file.detail for file in marked.files)
    assert marked.students.keys() == due.keys()
    asked = {question.student for question in marked.questions}
    for name, student in marked.students.items():
        # The marks of these programs are all known, so nothing that is asked about is lower either.
        assert student.total == pytest.approx(due[name]), (name, student.files)
        assert student.is_settled == (name not in asked)
