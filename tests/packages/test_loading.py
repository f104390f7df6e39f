import os

import pytest
from msgspec.structs import replace
from packages.building import DOUBLE, MODERN, cases, package, write_package

from hardcase._errors import ProblemError
from hardcase._formats.icpc.load import load_package
from hardcase._formats.load import load_problem
from hardcase._problem.model import Comparison, Margins


def names(problem):
    return [case.name for case in problem.judging.cases]


def test_tests_come_in_the_order_of_their_base_names(tmp_path):
    files = cases(secret__10=1, secret__9=1, secret__a=1, secret__b__x=1, secret__c=1, sample__z=1)
    files |= {"data/secret/a-1.in": "1\n", "data/secret/a-1.ans": "2\n"}
    problem = package(tmp_path, files)
    assert names(problem) == [
        *("sample/z", "secret/10", "secret/9", "secret/a", "secret/a-1", "secret/b/x", "secret/c")
    ]
    assert [case.public for case in problem.judging.cases] == [True] + [False] * 6


@pytest.mark.parametrize(
    ("files", "seconds", "origin"),
    [
        ({".timelimit": "2.5\r\n"}, 2.5, ".timelimit"),
        ({"domjudge-problem.ini": "name = X\nTimeLimit='3'\n"}, 3, "domjudge-problem.ini"),
        ({"domjudge-problem.ini": 'timelimit = "4" ; why\n'}, 4, "domjudge-problem.ini"),
        ({"domjudge-problem.ini": "; timelimit = 9\n"}, 5, ".timelimit"),
        ({"problem.yaml": None, "domjudge-problem.ini": "timelimit=7"}, 7, "domjudge-problem.ini"),
        ({"problem.yaml": MODERN + "limits: {time_limit: 5e-1}"}, 0.5, "problem.yaml"),
        ({".timelimit": None}, None, ""),
    ],
)
def test_where_the_time_limit_comes_from(tmp_path, files, seconds, origin):
    problem = load_problem(write_package(tmp_path, files))
    assert (problem.judging.limits.time_s, problem.authoring.time_limit_origin) == (seconds, origin)


@pytest.mark.parametrize(("text", "memory_mib"), [("", 300), ("limits: {memory: 70}", 70)])
def test_memlimit_counts_unless_problem_yaml_has_a_limit(tmp_path, text, memory_mib):
    problem = package(tmp_path, {"problem.yaml": text, ".memlimit": "300\n"})
    assert problem.judging.limits.memory_mib == memory_mib


@pytest.mark.parametrize(
    ("text", "version", "margins"),
    [
        ("", "legacy", Margins(accepted=5, too_slow=2)),
        ("limits: {time_multiplier: 3.5}", "legacy", Margins(accepted=3.5, too_slow=2)),
        ("problem_format_version: 2023-07-draft", "2023-07-draft", Margins()),
        (
            MODERN + "limits: {time_resolution: 0.5, time_multipliers: {time_limit_to_tle: 4}}",
            "2025-09",
            Margins(too_slow=4, resolution_s=0.5),
        ),
    ],
)
def test_each_version_has_its_own_margins(tmp_path, text, version, margins):
    problem = package(tmp_path, {"problem.yaml": text})
    assert problem.authoring.margins == replace(
        margins, finest_resolution_s=None, advisory=version == "legacy"
    )


def test_legacy_flags_are_the_problems_and_then_the_nearest_groups(tmp_path):
    problem = package(
        tmp_path,
        {
            "problem.yaml": "validator_flags: case_sensitive\n",
            "data/secret/testdata.yaml": "output_validator_flags: float_tolerance 1E-6\n",
            "data/secret/c/testdata.yaml": "output_validator_flags: space_change_sensitive\n",
            **cases(sample__a=1, secret__b__x=1, secret__c__x=1),
        },
    )
    assert [case.comparison for case in problem.judging.cases] == [
        Comparison(),
        Comparison(absolute_tolerance=1e-6, relative_tolerance=1e-6),
        Comparison(rule="exact"),
    ]


def test_a_tests_own_settings_override_its_groups(tmp_path):
    problem = package(
        tmp_path,
        {
            "problem.yaml": MODERN + "constants: {eps: 1e-3, top: {value: 9, tex: nine}}\n",
            "input_validators/range.py": "raise SystemExit(42)\n",
            "data/secret/test_group.yaml": (
                "output_validator_args: [float_absolute_tolerance, {{eps}}]\n"
                "args: [007, no, {{top.tex}}]\n"
                "input_validator_args: {range: [--max, {{top}}]}\n"
            ),
            "data/secret/b.yaml": "output_validator_args: []\nargs: []\nfull_feedback: true\n",
            **cases(secret__a=1, secret__b=2),
        },
    )
    first, second = problem.judging.cases
    assert first.comparison == Comparison(ignore_case=True, absolute_tolerance=1e-3)
    assert first.args == ("007", "no", "nine")
    assert first.validator_args["input_validators/range.py"] == ("--max", "9", *first.args)
    assert (second.comparison, second.args, second.public) == (
        Comparison(ignore_case=True),
        (),
        True,
    )


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"problem.yaml": "problem_format_version: 2031-01"}, "2031-01.*not supported"),
        ({"problem.yaml": MODERN + "type: interactive submit-answer"}, "submit-answer"),
        ({"problem.yaml": MODERN + "type: interactiv"}, "did you mean interactive"),
        ({"problem.yaml": MODERN + "type: [pass-fail, scoring]"}, "both"),
        ({"problem.yaml": "validation: custom"}, "output_validators.*there is none"),
        ({"problem.yaml": "validator_flags: float_tolerence 1"}, "did you mean float_tolerance"),
        ({"problem.yaml": "validator_flags: float_tolerance"}, "followed by a number"),
        ({"problem.yaml": "name: X\nlimits: {memory: 2GB}"}, r"problem.yaml:2: memory"),
        ({"problem.yaml": "limits: {memory: 0}"}, "problem.yaml:1: memory cannot be 0"),
        ({"problem.yaml": "- a list"}, "must be a mapping"),
        ({".memlimit": "1 GB"}, r"\.memlimit.*'1 GB'"),
        ({".timelimit": "soon"}, r"\.timelimit.*'soon'"),
        ({"domjudge-problem.ini": "special_compare = float"}, "special_compare"),
        ({"static_validator/check.py": "pass"}, "static validators"),
        ({"data/secret/testdata.yaml": "grader_flags: mini"}, "did you mean min"),
        ({"data/secret/testdata.yaml": "range: 5"}, "lowest and the highest"),
        ({"data/secret/testdata.yaml": "grading: custom"}, "needs one program"),
        ({"data/secret/a.in": None}, "there is no test"),
        (
            {
                "problem.yaml": MODERN,
                "data/secret/test_group.yaml": "output_validator_args:"
                " [float_tolerance, 1, float_absolute_tolerance, 2]",
            },
            "test_group.yaml.*already set",
        ),
        (
            {
                "problem.yaml": MODERN + "type: scoring",
                "data/secret/g/test_group.yaml": "max_score: 5\nrequire_pass: secret/h",
                **cases(secret__g__a=1),
            },
            "secret/h, which is no earlier group",
        ),
        (
            {
                "submissions/submissions.yaml": "accepted: {permitted: [OK]}",
                "submissions/accepted/a.py": DOUBLE,
            },
            "'OK'",
        ),
    ],
)
def test_what_would_change_a_verdict_is_refused_by_name(tmp_path, files, cause):
    with pytest.raises(ProblemError, match=cause):
        package(tmp_path, files)


def test_an_untidy_package_opens_with_warnings(tmp_path):
    folder = write_package(
        tmp_path,
        {
            "problem.yaml": "name: A\nname: B\nauther: me\n",
            "data/secret/lonely.in": "1\n",
            "data/secret/orphan.ans": "1\n",
            "data/secret/a (copy).in": "1\n",
            "data/secret/._a.in": "\0",
            "data/secret/gen.py": "",
            "input_validators/README.md": "",
            "output_validators/unused.py": "raise SystemExit(43)",
            "submissions/notes.txt": "",
            **cases(secret__a=1),
        },
    )
    (folder / "data/secret/gone.in").symlink_to("nowhere.in")
    problem = load_package(folder)
    assert (names(problem), problem.title, problem.judging.checkers) == (["secret/a"], "B", ())
    said = "\n".join(problem.warnings + problem.authoring.remarks)
    for word in ("author", "lonely.in", "orphan.ans", "(copy)", "gone.in", "README", "notes.txt"):
        assert word in said
    assert "output_validators: not used" in said
    assert "._a" not in said


@pytest.mark.parametrize("place", ["", "data/", "data/secret/"])
@pytest.mark.parametrize("ending", ["ans", "out"])
def test_the_layouts_of_old_domjudge_problems(tmp_path, place, ending):
    (tmp_path / place).mkdir(parents=True, exist_ok=True)
    (tmp_path / "domjudge-problem.ini").write_text("timelimit = 3")
    for name, text in (("a.1.in", "4\n"), (f"a.1.{ending}", "8\n"), ("gen.py", "")):
        (tmp_path / place / name).write_text(text)
    problem = load_problem(tmp_path)
    assert (names(problem), problem.judging.limits.time_s) == (["secret/a.1"], 3)
    assert problem.judging.cases[0].answer.read() == b"8\n"
    assert len(problem.warnings) == (place != "data/secret/")


def test_a_missing_problem_yaml_is_warned_of(tmp_path):
    (warning,) = package(tmp_path, {"problem.yaml": None}).warnings
    assert "problem.yaml: it is missing" in warning


def test_links_inside_are_followed(tmp_path):
    folder = write_package(tmp_path, cases(secret__easy__a=4))
    (folder / "data/secret/hard").mkdir()
    for ending in ("in", "ans"):
        (folder / f"data/secret/hard/a.{ending}").symlink_to(f"../easy/a.{ending}")
    (folder / "data/sample").symlink_to("secret/easy")
    problem = load_package(folder)
    assert names(problem) == ["sample/a", "secret/easy/a", "secret/hard/a"]
    assert {case.answer.read() for case in problem.judging.cases} == {b"8\n"}


@pytest.mark.parametrize(
    "link",
    [
        *("data/secret/a.in", "data/secret/a.ans", "data/secret/testdata.yaml", ".timelimit"),
        *("include/default/x", "output_validators/v/x.h"),
        *("problem_statement/problem.en.tex", "data/sample/", "submissions/"),
    ],
)
def test_a_link_out_of_the_package_is_refused(tmp_path, link):
    outside = write_package(tmp_path / "pkg-outside", {"file": "1\n"})
    files = {"problem.yaml": "validation: custom", "output_validators/v/v.py": "pass"}
    folder = write_package(tmp_path / "pkg", files)
    path = folder / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(outside if link.endswith("/") else outside / "file")
    with pytest.raises(ProblemError, match="points outside the package"):
        load_package(folder)


def test_a_program_that_grading_can_do_without_is_skipped_for_a_link_out(tmp_path):
    programs = ("input_validators/own.py", "input_validators/v/v.cpp", "submissions/accepted/a.py")
    folder = write_package(tmp_path / "pkg", dict.fromkeys(programs, "pass"))
    (tmp_path / "shared").write_text("private")
    for link in ("input_validators/v/shared.h", "submissions/accepted/b.py"):
        (folder / link).symlink_to(tmp_path / "shared")
    problem = load_package(folder)
    assert [each.source.name for each in problem.authoring.validators] == [
        "input_validators/own.py"
    ]
    assert [each.name for each in problem.authoring.references] == ["accepted/a.py"]
    assert [warning.removeprefix(f"{folder}/") for warning in problem.warnings] == [
        "input_validators/v: skipped, as shared.h is a link out of the package",
        "submissions/accepted/b.py: skipped, as it is a link out of the package",
    ]


def test_a_link_that_is_never_read_does_no_harm(tmp_path):
    folder = write_package(tmp_path / "pkg", {})
    (tmp_path / "shared").write_text("private")
    (folder / "problem.pdf").symlink_to("../shared")
    (folder / "data/secret/gen.sh").symlink_to("../../../shared")
    assert load_package(folder).statement == "The statement is in problem.pdf."


def test_a_circle_of_links_is_refused(tmp_path):
    folder = write_package(tmp_path, {})
    for name in ("x", "y"):
        (folder / "data/secret" / name).symlink_to(".")
    with pytest.raises(ProblemError, match="circle"):
        load_package(folder)


def test_a_named_pipe_is_not_read(tmp_path):
    folder = write_package(tmp_path, {"problem.yaml": None})
    os.mkfifo(folder / "problem.yaml")
    with pytest.raises(ProblemError, match="not a file"):
        load_problem(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(tmp_path, encoding):
    files = {
        "problem.yaml": "name: Dubblé\nvalidator_flags: space_change_sensitive\n",
        ".timelimit": "2\n",
        **cases(secret__a=1),
    }
    saved = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()}
    problem = load_problem(write_package(tmp_path, saved))
    assert (problem.title, problem.judging.limits.time_s) == ("Dubblé", 2)
    assert (problem.judging.cases[0].input.read(), problem.judging.cases[0].answer.read()) == (
        b"1\n",
        b"2\n",
    )


@pytest.mark.parametrize(
    ("source", "legacy", "language"),
    [
        ("#!/usr/bin/env python2\nprint(1)\n", False, "python2"),
        ("#!/usr/bin/python\nprint 1\n", True, "python2"),
        ("if 1: print 'x'\n", True, "python2"),
        ("print(raw_input())\n", True, "python2"),
        ("read = raw_input\n", True, "python2"),
        ("raw_input = input\nprint(raw_input())\n", True, "python"),
        ('"""We\nprint the sum."""\n# print it\nprint (1)\n', True, "python"),
        ("print 1\n", False, "python"),
    ],
)
def test_python_2_is_told_from_python_3(tmp_path, source, legacy, language):
    files = {"problem.yaml": "" if legacy else MODERN, "submissions/accepted/a.py": source}
    assert package(tmp_path, files).authoring.references[0].language == language


def test_statement_and_samples(tmp_path):
    tex = "\\problemname{Twice $n$}\n%% plainproblemname: Twice n\n"
    tex += "\\section*{Input}\n\\emph{One} 5\\%"
    files = {"problem_statement/problem.en.tex": tex, "problem_statement/problem.de.tex": "Nein"}
    files |= {"problem.yaml": "", "data/sample/a.out": "two\n", **cases(sample__a=1, secret__a=2)}
    problem = package(tmp_path, files)
    assert (problem.title, problem.statement) == ("Twice n", tex)
    assert [(each.input, each.output) for each in problem.presentation.samples] == [
        ("1\n", "two\n")
    ]


def test_an_interactors_input_is_not_shown_as_a_sample(tmp_path):
    files = {"problem.yaml": MODERN + "type: interactive", "output_validator/v.py": "pass"}
    files |= {"data/sample/b.interaction": "<hi\n>ho\n", "data/secret/no-answer.in": "1\n"}
    problem = package(tmp_path, files | cases(sample__a=77))
    assert [sample.input for sample in problem.presentation.samples] == ["<hi\n>ho\n"]
    assert names(problem) == ["sample/a", "secret/no-answer"]


def test_our_own_problem_file_is_no_package(tmp_path):
    theirs = load_problem(write_package(tmp_path / "theirs", {}) / "problem.yaml")
    text = "format: 1\nsamples: [{input: 1, output: 2}]"
    ours = load_problem(write_package(tmp_path / "ours", {"problem.yaml": text}))
    assert (names(theirs), names(ours)) == (["secret/a"], ["sample-1"])


def test_a_folder_of_its_tests_is_judged_by_its_rules(tmp_path):
    files = {
        "problem.yaml": "validator_flags: float_tolerance 0.5",
        **cases(sample__a=1, secret__b=2),
    }
    write_package(tmp_path, files | {"mine/1.in": "", "mine/1.ans": ""})
    part = load_problem(tmp_path / "data/sample")
    assert [(case.name, case.comparison.absolute_tolerance) for case in part.judging.cases] == [
        ("sample/a", 0.5)
    ]
    assert part.judging.limits.time_s == 5
    assert names(load_problem(tmp_path / "data")) == ["sample/a", "secret/b"]
    assert names(load_problem(tmp_path / "mine")) == ["1"]
