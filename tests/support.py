"""What tests in several folders share."""

import functools
import os
from pathlib import Path

import pytest

from hardcase._errors import ToolchainError
from hardcase._judging.engine import Engine
from hardcase._judging.grade import GradeOptions, grade
from hardcase._problem.in_memory import problem_from_tests
from hardcase._problem.source import source_from_text
from hardcase._programs import locate
from hardcase._programs.languages import languages

REPO = Path(__file__).resolve().parent.parent
# Large to install, slow to build with, or gone from distributions.
HEAVY_LANGUAGES = ("kotlin", "csharp", "mono", "typescript", "haskell", "ocaml", "d", "python2")


def write_tree(folder, files):
    """Write text or bytes by relative path, and return the folder."""
    for name, content in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def unavailable(reason):
    """Skip the test, or fail it where everything is meant to be installed."""
    if os.environ.get("HARDCASE_TEST_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


@functools.cache
def _absence(language_id):
    language = languages()[language_id]
    try:
        locate.behind_shim(language, locate.tool_on_path(language))
    except ToolchainError as error:
        return str(error)
    return None


def needs(language_id):
    """Call this at the start of a test."""
    asked_for = os.environ.get("HARDCASE_TEST_LANGUAGES", "").split(",")
    if language_id in HEAVY_LANGUAGES and not {language_id, "all"} & {*asked_for}:
        pytest.skip(f"HARDCASE_TEST_LANGUAGES={language_id} (or all) tests this language")
    if reason := _absence(language_id):
        unavailable(reason)


def engine_on(backend, jobs=2, warm=None):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HARDCASE_BACKEND", backend)
        if warm:
            patch.setenv("HARDCASE_WARM", warm)
        engine = Engine(jobs)
    if engine.sandbox.passed_over:
        engine.close()
        unavailable(f"no {backend} here: {engine.sandbox.passed_over[backend]}")
    return engine


def graded(engine, language, code, given="1 2\n", answer="3\n", problem=None, **options):
    """Grade source text on one test, or on `problem`."""
    needs(language)
    source = source_from_text(code, language=language)
    problem = problem or problem_from_tests([(given, answer)], time_limit_s=5)
    return grade(engine, problem, source, GradeOptions(**options))
