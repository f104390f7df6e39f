"""Every language gets every verdict."""

from pathlib import Path

import pytest
import yaml
from support import engine_on, graded

from hardcase._programs.languages import languages

PROGRAMS = yaml.safe_load(Path(__file__).with_name("programs.yaml").read_text("utf-8"))


def having(kind):
    return [language for language in PROGRAMS if kind in PROGRAMS[language]]


@pytest.fixture(scope="module", params=["namespaces", "landlock"])
def isolated_engine(request):
    with engine_on(request.param) as engine:
        yield engine


def test_the_table_covers_every_language():
    assert set(PROGRAMS) == set(languages())


@pytest.mark.parametrize("language", PROGRAMS)
def test_customary_ways_work_on_each_back_end(isolated_engine, language):
    code = PROGRAMS[language]["customs"]
    result = graded(isolated_engine, language, code)
    assert result.verdict == "AC", result


@pytest.mark.parametrize(
    "restart",
    [
        'fork(__filename, ["again"], { execArgv: ["--stack-size=99900"] })',
        'execFileSync(process.execPath, [__filename, "again"], { stdio: "inherit" })',
    ],
)
def test_node_can_start_itself_again(isolated_engine, restart):
    code = f'if (process.argv[2]) console.log(3); else require("child_process").{restart};'
    result = graded(isolated_engine, "javascript", code)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_small_program_fits_in_exactly_64_mib(engine, language):
    result = graded(engine, language, languages()[language].self_test, memory_limit_mib=64)
    assert result.verdict == "AC", result


@pytest.mark.parametrize("verdict", ["WA", "CE", "RTE", "TLE", "MLE"])
@pytest.mark.parametrize("language", PROGRAMS)
def test_verdict(engine, language, verdict):
    limits = {"TLE": {"time_limit_s": 0.3}, "MLE": {"memory_limit_mib": 64}}.get(verdict, {})
    result = graded(engine, language, PROGRAMS[language][verdict], **limits)
    assert result.verdict == verdict, result
    if verdict == "RTE":
        assert PROGRAMS[language]["words"] in result.cases[0].message
    if verdict == "CE":
        assert "undeclared" in result.compiler_output or "SyntaxError" in result.compiler_output


@pytest.mark.parametrize("language", having("out of memory"))
def test_the_runtime_running_out_of_memory_is_mle(engine, language):
    assert graded(engine, language, PROGRAMS[language]["out of memory"]).verdict == "MLE"


@pytest.mark.parametrize("language", having("deep"))
def test_the_stack_may_use_the_memory_limit(engine, language):
    result = graded(engine, language, PROGRAMS[language]["deep"])
    assert result.verdict == "AC", result
