import pytest
from support import write_tree

# The greatest of some numbers. Each variant is the right program with one macro set.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int n, a[999], best = -1000;
int main(void) {
    if (scanf("%d", &n) != 1) return 9;
    for (int i = 0; i < n; i++) if (scanf("%d", a + i) == 1 && a[i] > best) best = a[i];
    FAULT;
    printf("%d\\n", best);
}
"""
FORMAT = "input: |\n  n: int 1..200\n  a: array n of int -1000..1000\n"
TESTS = 'tests:\n  - {name: one, input: "1\\n5\\n"}\n'


class Greatest:
    """A problem in a folder, with programs for it."""

    def __init__(self, folder, judge):
        self.folder, self._judge = folder, judge

    def make(self, body=FORMAT + TESTS, files=None, reference_fault=""):
        write_tree(
            self.folder,
            {
                "problems/greatest.yaml": f"format: 1\nlimits: {{time: 1}}\n{body}",
                "reference/greatest/accepted/right.c": PROGRAM.replace("FAULT", reference_fault),
                **(files or {}),
            },
        )
        made = self.judge("gen")
        assert made.returncode == 0, made.stderr
        return self

    def program(self, fault, name="mine.c"):
        write_tree(self.folder, {name: PROGRAM.replace("FAULT", fault)})
        return name

    def judge(self, *args):
        return self._judge(*args, cwd=self.folder)

    def stress(self, fault, *args):
        """With a budget so long that a busy machine changes nothing; a later one overrides it."""
        return self.judge("stress", "greatest", self.program(fault), "--budget", 9999, *args)


@pytest.fixture
def greatest(tmp_path, judge):
    return Greatest(tmp_path, judge)
