import hardcase
from hardcase import Submission


def test_output_is_the_programs_alone_and_the_figures_go_to_stderr(desk):
    done = desk("run", "sum.py", input="20 22")
    assert (done.returncode, done.stdout) == (0, "42\n")
    assert "time" in done.stderr and "MiB" in done.stderr


def test_an_input_file_and_arguments(desk):
    code = "import sys\nprint(repr(sys.stdin.buffer.read()), sys.argv[1:])\nsys.exit('oh')"
    done = desk(
        "run",
        "a.py",
        "--input",
        "x",
        "--json",
        "--",
        "-n",
        "5",
        files={"a.py": code, "x": b"1\r\n"},
    )
    assert (done.returncode, done.json["verdict"], done.json["exit_code"]) == (1, "RTE", 1)
    assert (done.json["output"], done.json["stderr"]) == ("b'1\\n' ['-n', '5']\n", "oh\n")


def test_an_input_file_given_as_an_argument_gets_a_hint(desk):
    assert "try --input tests/1.in" in desk("run", "sum.py", "tests/1.in").stderr


def test_a_compile_error_is_shown(desk):
    done = desk("run", "a.py", files={"a.py": "print("})
    assert (done.returncode, done.stdout) == (1, "")
    assert "SyntaxError" in done.stderr and "CE" in done.stderr


def test_the_api_runs_under_limits():
    done = hardcase.run(Submission("print(input()[::-1])", "python"), "abc")
    assert (done.verdict, done.output, done.exit_code) == ("AC", b"cba\n", 0)
    assert done.memory_kib > 1000
    assert hardcase.run(Submission("while True: pass", "python"), time_limit_s=0.1).verdict == "TLE"


def test_an_input_with_no_answer_is_shown_and_blocks_nothing(desk):
    done = desk("grade", "tests", "sum.py", "--json", files={"tests/mine.in": "30 12\n"})
    assert (done.returncode, done.json["total_cases"], done.json["unjudged"]) == (0, 1, [])
    assert "mine.in" in done.stderr
    both = desk("grade", "tests", "sum.py", "--unanswered", "--json").json
    assert [case["name"] for case in both["cases"]] == ["1"]
    assert [case["evidence"]["output"] for case in both["unjudged"]] == ["42"]
    alone = desk("grade", "tests", "sum.py", "--case", "mine")
    assert alone.returncode == 0
    assert "  42" in alone.stdout and "nothing was judged" in alone.stdout
    assert "accepted" not in alone.stdout
