import pytest
from support import write_tree

from hardcase._formats.load import load_problem
from hardcase._workflows.generate import generate

FILES = {
    "problems/double.yaml": """\
format: 1
title: Double
statement: Double a number up to {n.max}.
input: |
  n: int 0..10^10
samples: [{input: 2, output: 4}]
tests:
  - {name: random, generator: "number.py {seed}", count: 2}
  - {name: largest, draw: {n: max}}
""",
    "generators/number.py": "import sys, offset\nprint(int(sys.argv[1]) + offset.OFFSET)\n",
    "generators/offset.py": "OFFSET = 10\n",
    "reference/double/accepted/double.py": "print(2 * int(input()))\n",
}


class ProblemSet:
    """A small set whose files a test changes one at a time."""

    def __init__(self, root, engine):
        self.root, self.engine = root, engine
        self.data = root / "testdata" / "double"
        write_tree(root, FILES)

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def write(self, name, text):
        write_tree(self.root, {name: text})

    def load(self, with_data=True):
        return load_problem("double", root=self.root, with_data=with_data)

    def generate(self, **options):
        return generate(self.engine, self.load(with_data=False), **options)

    def snapshot(self, folder="testdata"):
        paths = sorted((self.root / folder).rglob("*"))
        return {str(p.relative_to(self.root)): p.is_file() and p.read_bytes() for p in paths}


@pytest.fixture
def fresh(tmp_path, engine):
    return ProblemSet(tmp_path / "my set", engine)


@pytest.fixture(scope="session")
def _generated_data(tmp_path_factory, engine):
    problems = ProblemSet(tmp_path_factory.mktemp("set"), engine)
    problems.generate()
    return {path.name: path.read_text() for path in problems.data.iterdir()}


@pytest.fixture
def made(fresh, _generated_data):
    write_tree(fresh.data, _generated_data)
    return fresh
