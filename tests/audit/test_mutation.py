import ast

import pytest
from support import REPO

from hardcase._problem.programs import Source
from hardcase._workflows.audit.mutation.mutants import mutants_of


def mutated(code, language, kind=None):
    content = code if isinstance(code, bytes) else code.encode()
    return [
        mutant.source().files["main"].decode("latin-1")
        for mutant in mutants_of(Source("main", {"main": content}), language)
        if kind in (None, mutant.edit.kind)
    ]


def in_function(statement):
    return f"void f() {{ {statement} }}"


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("comparison", "if (a < b) g();", "if (a <= b) g();"),
        ("comparison", "x = a != b;", "x = a == b;"),
        ("off-by-one", "for (i = k; i < n; i++) g();", "for (i = k; i < n - 1; i++) g();"),
        ("off-by-one", "for (; i < 1 << n;) g();", "for (; i < (1 << n) - 1;) g();"),
        ("off-by-one", "x = a-0;", "x = a-(-1);"),
        ("off-by-one", "x = 1'000;", "x = 999;"),
        ("off-by-one", "x = -1;", "x = 0;"),
        ("constant", "x = 0x3f3f3f3f;", "x = 100000;"),
        ("constant", "x = 1e18;", "x = 1000000000.0;"),
        ("constant", "x = -1e9;", "x = -1000;"),
        ("constant", "x = LLONG_MAX;", "x = 1000000000;"),
        ("constant", "x = std::numeric_limits<int>::max();", "x = 10000;"),
        ("constant", "x = d < 1e-9;", "x = d < 0.0;"),
        ("min-max", "x = std::min<int>(a, b);", "x = std::max<int>(a, b);"),
        ("min-max", "x = *max_element(a, b);", "x = *min_element(a, b);"),
        ("swapped-indices", "x = d[i + 1][j];", "x = d[j][i + 1];"),
        ("swapped-indices", "f(u, v);", "f(v, u);"),
        ("narrower-type", "long long sum;", "int sum;"),
        ("narrower-type", "vector<long long> sums;", "vector<int> sums;"),
        ("narrower-type", "int table[9];", "short table[9];"),
        ("narrower-type", "x = 1LL * a * b;", "x = 1 * a * b;"),
        ("narrower-type", "x = (long long)a * b;", "x = (int)a * b;"),
        ("arithmetic", "x = a*+b;", "x = a+ +b;"),
        ("logic", "if (!seen && a) g();", "if (seen && a) g();"),
        ("omission", "if (seen && a) g();", "if (seen) g();"),
        ("omission", "x = (a + b) % m;", "x = (a + b);"),
        ("omission", "seen.clear();", ";"),
        ("omission", "while (a) { if (seen) continue; }", "while (a) { ; }"),
    ],
)
def test_cpp_mistakes(kind, before, after):
    assert in_function(after) in mutated(in_function(before), "cpp", kind)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#define N 100\n", "#define N 99\n"),
        ("#define ll long long\n", "#define ll int\n"),
        ("#define LAST(n) (n - 1)\n", "#define LAST(n) (n + 1)\n"),
        ("typedef long long ll; ll a; ll b;", "typedef long long ll; ll a; int b;"),
        ("using ll = long long; ll a;", "using ll = int; ll a;"),
    ],
)
def test_macros_and_aliases_are_seen_through(before, after):
    assert after in mutated(before, "cpp")


@pytest.mark.parametrize(
    ("kind", "before", "after"),
    [
        ("comparison", "x = a < b <= c", "x = a < b < c"),
        ("off-by-one", "x = range(n)", "x = range(1, n)"),
        ("off-by-one", "x = range(a, len(b))", "x = range(a, len(b) - 1)"),
        ("off-by-one", "x = a[1:]", "x = a[0:]"),
        ("constant", "x = 10**18", "x = 1000000000"),
        ("constant", "x = 1 << 60", "x = 1000"),
        ("constant", "x = float('inf')", "x = 100000"),
        ("constant", "x = -math.inf", "x = -100"),
        ("min-max", "x = min(a)", "x = max(a)"),
        ("swapped-indices", "x = d[i][j]", "x = d[j][i]"),
        ("swapped-indices", "x = d[i, j]", "x = d[j, i]"),
        ("narrower-type", "x = a * b // 2", "x = int(a * b / 2)"),
        ("logic", "x = a not in b", "x = a in b"),
        ("omission", "x = sorted(a)", "x = list(a)"),
        ("omission", "a.sort()", "pass"),
    ],
)
def test_python_mistakes(kind, before, after):
    assert after in mutated(before, "python", kind)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("cpp", '#include <map>\n// a < 1\nint main() { puts("a < 1"); return 0; }'),
        ("cpp", "int main() { ios::sync_with_stdio(false); cin.tie(0); assert(n < 5); }"),
        ("cpp", 'int n; int main() { scanf("%d", &n); }'),
        ("cpp", "map<string, set<string>> names;"),
        ("python", '# a < 1\nif __name__ == "__main__":\n    print("a < 1")'),
        ("python", "sys.setrecursionlimit(10**6)\nassert n < 5\nx: Literal[1] = None"),
    ],
)
def test_text_that_only_looks_like_logic_is_left_alone(language, code):
    assert mutated(code, language) == []


def test_an_array_is_only_made_smaller():
    assert mutated("char s[10];", "cpp") == ["char s[9];"]


@pytest.mark.parametrize("path", sorted(REPO.glob("reference/*/*/*.py")), ids=lambda p: p.stem)
def test_python_mutants_are_distinct_programs(path):
    code = path.read_text()
    mutants = mutated(code, "python")
    assert len(mutants) > 10
    assert len({code, *mutants}) == len(mutants) + 1
    for mutant in mutants:
        assert ast.dump(ast.parse(mutant)) != ast.dump(ast.parse(code))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_mutates_the_same_however_it_was_saved(encoding, newline):
    content = "// café\nchar f() {\n  return a < b;\n}\n".replace("\n", newline).encode(encoding)
    (mutant,) = mutants_of(Source("a.cpp", {"a.cpp": content}), "cpp")
    assert mutant.line() == 3
    assert mutant.before_and_after() == ("return a < b;", "return a <= b;")


def test_only_the_main_file_is_changed():
    files = {"main.py": b"x = a < b", "library.py": b"y = c < d"}
    (mutant,) = mutants_of(Source("folder", files, entry="main.py"), "python")
    assert mutant.source().files == {**files, "main.py": b"x = a <= b"}


def test_deep_nesting_and_broken_syntax_do_no_harm():
    assert mutated("x = " + "(" * 3000 + "a < b" + ")" * 3000, "python", "comparison")
    assert mutated("int main() { rep(i, n) { if (a < b) g(); } @@", "cpp", "comparison")
