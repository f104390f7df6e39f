"""Files that come with tests as code."""

import pytest
from functions.plain_python import problem
from support import graded, write_tree

from hardcase import ProblemError, problem_from_record

FILES = {
    "units.py": "K = 2",
    "cases.py": "from units import K\ndef check(got, n): assert got == K * n",
    "n.txt": "21",
}
KEYS = "test_files: [cases.py, n.txt]\nshared_files: units.py\n"
TEST = "from cases import check\ncheck(f(1), 1)\nn = int(open('n.txt').read())\ncheck(f(21), n)"
RIGHT = "from units import K\ndef f(n): return K * n"


@pytest.mark.parametrize("reference", [None, RIGHT])
@pytest.mark.parametrize(
    ("code", "verdict"),
    [
        (RIGHT, "AC"),
        ("def f(n): return 2", "WA"),
        ("def f(n):\n    open('n.txt', 'w').write('1')\n    return 2", "WA"),
        ("def f(n):\n    import cases\n    return 2 * n", "RTE"),
        ("def f(n): return 2 * min(n, int(open('n.txt').read()))", "RTE"),
    ],
)
def test_only_shared_files_reach_the_submission(grade_on, tmp_path, code, verdict, reference):
    write_tree(tmp_path, FILES)
    result = grade_on(KEYS + problem(TEST), code, reference=reference)
    assert result.verdict == verdict, result.cases[0].message


def test_a_signature_takes_no_files(grade_on):
    with pytest.raises(ProblemError, match="goes with tests as code"):
        grade_on(f'{KEYS}function: "f() -> int"\ntests: [{{args: [], returns: 1}}]', "")


def test_a_record_carries_files(warm_engine):
    private = {name: FILES[name] for name in ("cases.py", "n.txt")}
    record = {
        "test": f"{TEST}\nassert n",
        "test_files": private,
        "shared_files": '{"units.py": "K = 2"}',
    }
    codes = RIGHT, "def f(n):\n    import cases\n    return 2 * n"
    results = [graded(warm_engine, "python", x, problem=problem_from_record(record)) for x in codes]
    assert [each.verdict for each in results] == ["AC", "RTE"]
    for files, cause in (({"../a": ""}, "not a plain name"), (["a.py"], "must map the names")):
        with pytest.raises(ProblemError, match=cause):
            problem_from_record({**record, "test_files": files})
