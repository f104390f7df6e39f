"""What a class ten times as large costs `judge batch`, from the download to the upload.

    python benchmarks/class_size.py [--students 300] [--jobs 2]

Each student has a Moodle folder with three distinct Python programs. Every fourth gives them
careless names, every tenth adds a draft, and every fiftieth has a file that needs the teacher. The
command has a course file and a worksheet, starts from an empty results folder, and writes every
report, similar work included. Cost is the CPU time of the judge and of all that it runs.
Exits 1 if the target is missed.
"""

import argparse
import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parent.parent / "tests"))
sys.path.remove(str(Path(__file__).parent.resolve()))  # batch.py there would hide tests/batch

from batch import week
from support import write_tree

MOST_RATIO = 11
COURSE = """\
format: 1
problems: {average: {weight: 3}, leap: {weight: 3}, vowels: {weight: 4}}
deadline: 2026-03-01 23:59
"""


def files_of(number):
    names = ("q1", "q2", "q3") if number % 4 == 0 else ("average", "leap", "vowels")
    files = dict(zip(names, (week.AVERAGE, week.LEAP, week.VOWELS), strict=True))
    if number % 10 == 0:
        files["draft"] = week.ROUNDED_AVERAGE
    if number % 50 == 0:
        del files[names[2]]
        files["homework"] = week.BROKEN
    return {f"{name}.py": f"{code}student = {number}\n" for name, code in files.items()}


def cost(folder, students, jobs):
    """Return the CPU and wall-clock seconds of one run, whose marks must be right."""
    download, worksheet = (
        {},
        "Identifier,Full name,Grade,Maximum grade,Last modified (submission)\n",
    )
    for number in range(1, students + 1):
        worksheet += f"Participant {number},Ada No{number},,10.00,2026-03-01 09:00\n"
        for name, code in files_of(number).items():
            download[f"Ada No{number}_{number}_assignsubmission_file/{name}"] = code
    write_tree(folder, week.PROBLEMS | {"course.yaml": COURSE, "Grades.csv": worksheet})
    (folder / "class.zip").write_bytes(week.zipped(download))
    command = [Path(sys.executable).with_name("judge"), "batch", "auto", "class.zip"]
    command += ["--out", "out", "--course", "course.yaml", "--roster", "Grades.csv", "--similar"]
    before_s, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    subprocess.run([*command, "--jobs", str(jobs)], cwd=folder, check=True, capture_output=True)
    wall_s = time.monotonic() - started
    with open(folder / "out/upload/Grades.csv", newline="") as file:
        marks = [row["Grade"] for row in csv.DictReader(file)]
    assert marks == ["10.00" if number % 50 else "" for number in range(1, students + 1)]
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before_s, wall_s


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    costs = []
    with tempfile.TemporaryDirectory() as scratch:
        cost(Path(scratch, "warm-up"), 5, arguments.jobs)
        for students in (arguments.students, 10 * arguments.students):
            cpu_s, wall_s = cost(Path(scratch, str(students)), students, arguments.jobs)
            print(f"{students:6,} students: {cpu_s:6.1f} s of CPU, {wall_s:6.1f} s", flush=True)
            costs.append(cpu_s)
    ratio = costs[1] / costs[0]
    print(f"ratio {ratio:.1f}, at most {MOST_RATIO}: {'ok' if ratio <= MOST_RATIO else 'MISSED'}")
    sys.exit(ratio > MOST_RATIO)


if __name__ == "__main__":
    main()
