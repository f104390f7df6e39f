import pytest
from support import write_tree

SUM = "print(sum(map(int, input().split())))\n"


@pytest.fixture
def desk(tmp_path, judge):
    """A contestant's folder with one sample, and `judge` run in it."""

    def run(*args, files=None, **more):
        write_tree(tmp_path, files or {})
        return judge(*args, cwd=tmp_path, **more)

    write_tree(tmp_path, {"tests/1.in": "1 2\n", "tests/1.out": "3\n", "sum.py": SUM})
    return run
