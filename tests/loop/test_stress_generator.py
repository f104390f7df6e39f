"""`stress` with no problem file: a generator as a command, --debug, and --save."""

import pytest

WRONG = "a, b = map(int, input().split())\nprint(a + b if a < 50 else 0)\n"
PRINTS = "print(random.randrange(100), random.randrange(100))\n"
FILES = {
    "wrong.py": WRONG,
    "free.py": f"import random\n{PRINTS}",
    "seeded.py": f"import random, sys\nrandom.seed(int(sys.argv[-1]))\n{PRINTS}",
    "gen.sh": 'echo "$(($1 % 100)) 1"\n',
}
STRESS = ("stress", "tests", "wrong.py", "--against", "sum.py", "--budget", "20", "--json")


@pytest.mark.parametrize(
    "command", ["free.py", "python3 seeded.py", "seeded.py 7 {seed}", "sh gen.sh"]
)
@pytest.mark.slow
def test_a_generator_seeded_or_not(desk, command):
    done = desk(*STRESS, "--generator", command, "--budget", "2", files=FILES)
    assert done.returncode == 1, done.stderr
    a, b = map(int, done.json["input"].split())
    assert (a >= 50, done.json["expected"], done.json["got"]) == (True, f"{a + b}\n", "0\n")


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("free.py | head", 2, "not a shell's |"),
        ("seeded.py $RANDOM", 2, "write {seed}"),
        ("absent.py 3", 2, "names no file"),
        ("wrong.py", 3, "the generator `wrong.py` failed"),
    ],
)
def test_a_command_that_cannot_serve_is_named(desk, command, status, words):
    done = desk(*STRESS, "--generator", command, files=FILES)
    assert (done.returncode, words in done.stderr) == (status, True), done.stderr


@pytest.mark.slow
def test_a_finding_is_saved_into_a_plain_folder_even_an_empty_one(desk, tmp_path):
    (tmp_path / "empty").mkdir()
    for folder, names in (("tests", ("2.in", "2.out")), ("empty", ("1.in", "1.ans"))):
        stress = ("stress", folder, *STRESS[2:], "--budget", "2")
        found = desk(*stress, "--generator", "seeded.py", "--save", files=FILES).json
        saved = [(tmp_path / folder / name).read_text() for name in names]
        assert saved == [found["input"], found["expected"]]
        assert desk("grade", folder, "wrong.py").returncode == 1


def test_debug_builds_reach_stress_and_shrink(desk):
    code = (
        '#include <stdio.h>\nint main() { int a, b; scanf("%d%d", &a, &b);'
        ' int big = 2147483647; big += a; printf("%d\\n", a + b + (big == 5)); }'
    )
    assert desk("grade", "tests", "a.c", files={"a.c": code}).returncode == 0
    found = desk(
        "stress", "tests", "a.c", "--against", "sum.py", "--debug", "--budget", "1", "--json"
    )
    assert "signed integer overflow" in found.json["message"]
    shrunk = desk("grade", "tests", "a.c", "--debug", "--shrink", "--json").json["shrunk"]
    assert "signed integer overflow" in shrunk["message"]


def test_stderr_names_the_users_file(desk):
    found = desk(*STRESS, "--budget", "1", files={"wrong.py": "1 / 0"}).json
    assert 'File "wrong.py"' in found["stderr"]


def test_the_trusted_solution_gets_a_tests_arguments_too(desk):
    files = {
        "p/problem.yaml": "problem_format_version: 2025-09\nname: p\nuuid: 1\n"
        "limits: {time_limit: 5}",
        "p/data/secret/1.in": "1\n",
        "p/data/secret/1.ans": "x\n",
        "p/data/secret/1.yaml": "args: [x]",
        "ok.py": "import sys\nprint(*sys.argv[1:])",
    }
    done = desk(
        "stress", "p", "ok.py", "--against", "ok.py", "--budget", "1", "--json", files=files
    )
    assert (done.returncode, done.json["input"]) == (0, None)
    assert done.json["tried"] >= 1
