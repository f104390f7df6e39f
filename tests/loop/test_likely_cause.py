import pytest
from support import graded

C = "#include <stdio.h>\n"


@pytest.mark.parametrize(
    ("language", "code", "answer", "words"),
    [
        (
            "c",
            C + 'int main() { freopen("s.out", "w", stdout); puts("3"); }',
            "3",
            "--files - s.out",
        ),
        ("python", "print(open('input.txt').read())", "3", "reads the file input.txt"),
        ("c", C + 'int main() { printf("%I64d", 5000000000LL); }', "5000000000", "%lld"),
        ("c", C + 'void main() { printf("3\\n"); }', "3", "int main"),
        ("cpp", "void main() {}", "3", "int main"),
        ("python", "input('Enter two numbers: '); print(3)", "3", "'Enter two numbers:'"),
        ("python", "print(5000000000 % 2**32)", "5000000000", "32-bit overflow"),
        ("python", "print(-1294967296)", "3000000000", "32-bit overflow"),
        ("python", "print(1, 2)", "1 2\n3", "cut short"),
        ("python", "print('1 2 3', end='')", "1 2 345", "cut short"),
    ],
)
def test_plain_evidence_is_named(engine, language, code, answer, words):
    result = graded(engine, language, code, answer=answer, diagnose=True)
    assert words in result.likely_cause, result


@pytest.mark.parametrize(
    ("language", "code", "answer"),
    [
        ("python", "print(4)", "3"),
        ("python", "print(1)", "12"),
        ("python", "print('Case #1: 4')", "Case #1: 3"),
        ("python", "print(705032705)", "5000000000"),
        ("python", "# print(3, file=open('o.txt', 'w'))\npass", "3"),
        (
            "c",
            C + 'int main() {\n#ifndef ONLINE_JUDGE\nfreopen("o.txt", "w", stdout);\n#endif\n}',
            "3",
        ),
    ],
)
def test_nothing_is_guessed(engine, language, code, answer):
    result = graded(engine, language, code, answer=answer, diagnose=True)
    assert (result.verdict, result.likely_cause) == ("WA", "")


@pytest.mark.parametrize(
    ("given", "answer", "words"),
    [
        ("1\xa02\n", "3\n", "input of test 1 has a no-break space"),
        ("1 2\n", b"3\n\x1a", "answer of test 1 has a Ctrl-Z"),
        ("1 2\n", "\u22123\n", "typographic minus"),
    ],
)
def test_a_hidden_character_in_the_failed_test_is_named(engine, given, answer, words):
    code = "print(sum(map(int, input().split(' '))))"
    result = graded(engine, "python", code, given, answer, diagnose=True)
    assert words in result.warnings[-1]
