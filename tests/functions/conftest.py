import pytest
from msgspec.structs import replace
from support import engine_on, graded

from hardcase import load_problem
from hardcase._problem.source import source_from_text


@pytest.fixture(scope="module")
def warm_engine(engine):
    """Hundreds of short runs are several times quicker as forks."""
    if engine.isolation == "none":
        yield engine
        return
    with engine_on(engine.isolation, warm="always") as own:
        yield own


@pytest.fixture
def grade_on(tmp_path, warm_engine):
    """Grade source text against the text of a problem file."""

    def run(problem, code, language="python", reference=None, **options):
        (tmp_path / "p.yaml").write_text(f"format: 1\nlimits: {{time: 2}}\n{problem}")
        loaded = load_problem(tmp_path / "p.yaml")
        if reference:
            source = source_from_text(reference, language="python")
            loaded = loaded.with_judging(task=replace(loaded.judging.task, reference=source))
        return graded(warm_engine, language, code, problem=loaded, **options)

    return run
