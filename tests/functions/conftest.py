import pytest
from support import graded

from hardcase import load_problem


@pytest.fixture
def grade_on(tmp_path, engine):
    """Grade source text against the text of a problem file."""

    def run(problem, code, language="python", **options):
        (tmp_path / "p.yaml").write_text(f"format: 1\nlimits: {{time: 2}}\n{problem}")
        return graded(engine, language, code, problem=load_problem(tmp_path / "p.yaml"), **options)

    return run
