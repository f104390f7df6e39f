"""The rules for programs that talk to their user, and code that is not in a source file."""

import json

import pytest
from batch.week import LEAP, PROBLEMS, notebook
from support import needs, write_tree

from hardcase import problem_from_tests
from hardcase._blob import MemoryBlob
from hardcase._formats.load import load_problem
from hardcase._intake.embedded_code import code_in_document
from hardcase._intake.hand_in import UnreadableError
from hardcase._judging.grade import grade
from hardcase._judging.prompts.text import without_prompts
from hardcase._judging.tasks import runner_for
from hardcase._problem.rules import RuleOverrides
from hardcase._problem.source import source_from_text

SUM = problem_from_tests([("4\n6\n", "10\n")], time_limit_s=5)
PROMPTS = RuleOverrides(allow_prompts=True)
READ = "a = int(input())\nb = int(input())\n"
IN_C = (
    '#include <stdio.h>\nint main(void) { int a, b; %s scanf("%%d", &a); %s scanf("%%d", &b); %s }'
)
IN_JAVA = """class Main { public static void main(String[] x) {
  var in = new java.util.Scanner(System.in);
  System.out.print("a = "); int a = in.nextInt(); System.out.println("And b"); int b = in.nextInt();
  System.out.println(a + b); System.out.println("Press Enter"); in.nextLine(); in.nextLine(); } }"""


def graded(engine, code, language="python", problem=SUM, rules=PROMPTS):
    needs(language)
    return grade(engine, rules.applied_to(problem), source_from_text(code, language=language))


@pytest.mark.parametrize(
    ("language", "code", "verdict"),
    [
        ("python", 'print("Enter a number")\n' + READ + "print(a + b)", "AC"),
        ("python", 'print(int(input("1st ")) + int(input("2nd ")))', "AC"),
        ("python", READ + 'print(a + b)\ninput("Press Enter")', "AC"),
        (
            "python",
            READ + 'print(a + b)\ninput("Zum Beenden die Eingabetaste")\nprint("Bye")',
            "AC",
        ),
        ("python", 'import sys\nprint("Two numbers")\nprint(sum(map(int, sys.stdin)))', "AC"),
        ("python", READ + 'print("The sum is", a + b)', "WA"),
        ("python", READ + 'print("Done")\nprint(a + b)', "WA"),
        ("python", READ + "print(9)\nprint(a + b)", "WA"),
        ("python", 'print("10 it is")\n' + READ + "print(9)", "WA"),
        ("python", READ + "print(a + b)\nint(input())", "RTE"),
        ("c", IN_C % ('printf("a ");', 'printf("b ");', 'printf("%d", a + b);'), "AC"),
        ("c", IN_C % ('puts("Two");', "", 'printf("%d\\nPress any key", a + b); getchar();'), "AC"),
        ("c", IN_C % ('puts("Two");', "", 'printf("The sum is %d", a + b);'), "WA"),
        ("ruby", 'puts "First"\na = gets.to_i\nputs "Second"\nputs a + gets.to_i', "AC"),
        pytest.param("java", IN_JAVA, "AC", marks=pytest.mark.slow),
    ],
)
def test_what_is_printed_before_the_input_is_read_is_a_prompt(engine, language, code, verdict):
    assert graded(engine, code, language).verdict == verdict


def test_without_the_rule_a_prompt_is_output(engine):
    code = 'print("Enter a number")\n' + READ + "print(a + b)"
    assert graded(engine, code, rules=RuleOverrides()).verdict == "WA"


@pytest.mark.parametrize("asking", ['input("Next ")', 'print("Next") or input()'])
def test_a_program_may_answer_each_line_before_it_asks_for_the_next(engine, asking):
    doubles = problem_from_tests([("4\n6\n", "8\n12\n")], time_limit_s=5)
    code = f"for _ in range(2):\n    print(2 * int({asking}))"
    assert graded(engine, code, problem=doubles).verdict == "AC"


def test_long_lines_and_many_lines_reach_the_terminal_whole(engine):
    given = "7 " * 6000 + "\n" + "1\n" * 3000
    problem = problem_from_tests([(given, "45000\n")], time_limit_s=5)
    code = 'n = sum(map(int, input("All ").split()))\n'
    code += 'print(n + sum(int(input("One ")) for _ in range(3000)))'
    assert graded(engine, code, problem=problem).verdict == "AC"


def test_a_failure_is_told_without_the_prompts_and_a_traceback_has_the_student_s_code(engine):
    wrong = graded(engine, 'print(int(input("First ")) * int(input("Second ")))')
    assert wrong.cases[0].message == "line 1: expected 10, got 24"
    crash = graded(engine, 'a = int(input("First ")) // 0')
    assert 'a = int(input("First ")) // 0' in crash.cases[0].evidence.stderr


def test_a_function_is_judged_although_its_file_goes_on_to_read(engine, tmp_path):
    leap = load_problem(write_tree(tmp_path, PROBLEMS) / "problems/leap.yaml")
    script = "def main():\n    print(is_leap(int(input())))\nwhile True:\n    main()\n"
    assert graded(engine, LEAP + script, problem=leap).verdict == "AC"
    code = "year = int(input())\ntext = str(year)\nN = 0\ndef is_leap(year):\n    return year % N"
    failure = graded(engine, code, problem=leap).cases[0]
    assert "line 5, in is_leap\n    return year % N" in failure.evidence.stderr


@pytest.mark.parametrize(
    ("output", "answer", "rest"),
    [
        (b"How many? Number 1: >>> 5\n", b"5\n", b"5\n"),
        (b"Enter n:\n5\n", b"5\n", b"5\n"),
        (b"n? Case #2: 5\n", b"Case #1: 5\n", b"Case #2: 5\n"),
        (b"12:30\n", b"30\n", b"12:30\n"),
        (b"7 Again? 5\n", b"5\n", b"7 Again? 5\n"),
    ],
)
def test_only_prompts_are_dropped(output, answer, rest):
    assert without_prompts(output, answer) == rest


@pytest.mark.parametrize(
    ("answers", "output", "verdict"),
    [
        (["5.0"], "The average is 5.0.", "AC"),
        (["5.0"], "The average of 4 and 6 is 5.0", "AC"),
        (["5.0"], "5.0 is the average of 4 and 6", "AC"),
        (["5.0"], "The average is -5.0", "WA"),
        (["5.0"], "The average is 15.0", "WA"),
        (["5.0"], "The average is 4.0 or 5.0", "WA"),
        (["5.0"], "The average is 4.0\nThe average is 5.0", "WA"),
        (["5.0"], "The average is not 5.0", "WA"),
        (["6"], "The greatest is 4, 6", "WA"),
        (["4 6"], "Least 4, greatest 6", "AC"),
        (["4\n6"], "Least = 4\nGreatest = 6", "AC"),
        (["YES"], "YES, it is", "AC"),
        (["No"], "No, 4 is not odd", "AC"),
        (["No"], "No, or maybe it isn't", "WA"),
        (["No"], "It is not No", "WA"),
        (["Yes"], "Yes, it is not", "WA"),
        (["YES"], "It is NO and YES", "WA"),
        (["prime", "not prime"], "The number is prime", "AC"),
        (["prime", "not prime"], "The number is not prime", "WA"),
        (["not prime", "prime"], "The number is not prime", "AC"),
        (["not prime", "prime"], "It is prime; it is not prime", "WA"),
        (["olleh", "cba"], "Backwards it is olleh", "AC"),
        (["olleh", "cba"], "olleh hello", "WA"),
    ],
)
def test_an_answer_is_taken_from_a_sentence_unless_it_hedges(engine, answers, output, verdict):
    problem = problem_from_tests([("4\n6\n", answer) for answer in answers])
    problem = RuleOverrides(allow_sentences=True).applied_to(problem)
    case = problem.judging.cases[0]
    found = runner_for(engine, problem).check_output(case, MemoryBlob(output.encode()))
    assert found.verdict == verdict


def test_a_sentence_may_follow_prompts(engine):
    code = 'print("Sum is", int(input("Number 1 ")) + int(input("Number 2 ")))'
    both = RuleOverrides(allow_prompts=True, allow_sentences=True)
    assert graded(engine, code, rules=both).verdict == "AC"


def test_a_notebook_gives_its_code_cells_without_ipythons_commands():
    document = json.loads(notebook("!pip install x\n", "%%time\na = (7\n%divisor)", "%%bash\nls"))
    document["cells"].append({"cell_type": "markdown", "source": ["Words"]})
    found = code_in_document(json.dumps(document).encode(), "a.ipynb", None)
    assert found.readings[0][0] == "pass  # !pip install x\n\na = (7\n%divisor)\n\n# %%bash\n# ls\n"
    assert (found.file_name, found.language.id) == ("a.py", "python")
    with pytest.raises(UnreadableError, match="not a Jupyter notebook"):
        code_in_document(b"[]", "a.ipynb", None)


def test_online_text_gives_its_code_block_and_a_message_gives_nothing():
    page = b'<p>Mine:</p><pre class="language-cpp"><code>int a;\n  b&lt;c;</code></pre>'
    found = code_in_document(page, "onlinetext.html", None)
    assert (found.readings[0][0], found.language.id) == ("int a;\n  b<c;\n", "cpp")
    assert code_in_document(b"<p>Sorry, I was ill.</p>", "onlinetext.html", None) is None
