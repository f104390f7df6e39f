"""Finding and running the test functions and classes that a test's code has defined."""

from __future__ import annotations

import os
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PYTEST_FILE = ".tests/test_submission.py"
_PYTEST_OPTIONS = (
    *("-c", os.devnull, "--rootdir", ".tests", "--noconftest", "--capture", "no"),
    *("--assert", "plain", "-p", "no:cacheprovider", "-p", "no:faulthandler"),
    *("-W", "ignore::pytest.PytestUnknownMarkWarning", "--tb", "no", "-qq", "--no-summary"),
)


class TestFault(Exception):  # noqa: N818 (it is not an error of the code that runs)
    """The tests cannot be run as they are written."""


def run_tests(module: types.ModuleType, started: set[str], tally: Any) -> None:
    """Run each, except functions that the code has `started` itself. `tally` gets the outcomes."""
    members = {
        name: each
        for name, each in vars(module).items()
        if type(each) in (types.FunctionType, type) or type(type(each)).__name__ == "ABCMeta"
        if each.__module__ == module.__name__ and name not in started
    }
    unittest: Any = sys.modules.get("unittest")
    classes = [x for x in members.values() if isinstance(x, type)]
    cases = [x for x in classes if unittest and issubclass(x, unittest.TestCase)]
    functions = [x for name, x in members.items() if name[:4] == "test" and x not in classes]
    for_pytest = [x for x in classes if x not in cases and x.__name__.startswith("Test")]
    for_pytest += [x for x in functions if x.__code__.co_argcount > len(x.__defaults__ or ())]
    has_set_up = any(name.startswith(("setup_", "teardown_")) for name in members)
    if for_pytest or ((functions or cases) and (has_set_up or "pytest" in sys.modules)):
        _run_with_pytest(module, started, tally)
        return
    suites = [unittest.defaultTestLoader.loadTestsFromTestCase(each) for each in cases]
    tally.expect(len(functions) + sum(each.countTestCases() for each in suites))
    for function in functions:
        tally.running = function.__name__
        with tally:
            _call(function)
    if suites:
        unittest.TestSuite(suites).run(_unittest_result(unittest, tally))


def _call(function: Callable[..., Any], **arguments: Any) -> None:
    if isinstance(outcome := function(**arguments), types.CoroutineType):
        __import__("asyncio").run(outcome)


def _unittest_result(unittest: Any, tally: Any) -> Any:
    class Result(unittest.TestResult):  # type: ignore[misc]
        def startTest(self, test: Any) -> None:  # noqa: N802
            tally.running = getattr(test, "_testMethodName", "")

        def addSuccess(self, test: Any, *_: Any) -> None:  # noqa: N802
            tally.passed()

        def addError(self, test: Any, error: Any) -> None:  # noqa: N802
            self.shouldStop = not tally.failed(error[1])

        def addSubTest(self, test: Any, _: Any, error: Any) -> None:  # noqa: N802
            if error:
                self.addError(test, error)

        def addUnexpectedSuccess(self, test: Any) -> None:  # noqa: N802
            self.addError(test, (None, AssertionError("it was expected to fail")))

        def addSkip(self, test: Any, reason: str) -> None:  # noqa: N802
            tally.expect(-1)

        addFailure, addExpectedFailure = addError, addSuccess  # noqa: N815

    return Result()


def _run_with_pytest(module: types.ModuleType, started: set[str], tally: Any) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    import pytest

    faults: list[str] = []
    failing: set[str] = set()

    class LoadedModule(pytest.Module):
        def _getobj(self) -> types.ModuleType:
            return module

    class Plugin:
        def pytest_pycollect_makemodule(self, module_path: Any, parent: Any) -> Any:
            return LoadedModule.from_parent(parent, path=module_path)

        def pytest_collectreport(self, report: Any) -> None:
            faults.extend([report.longreprtext.strip().splitlines()[-1]] if report.failed else [])

        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = [each for each in items if each.cls or each.originalname not in started]
            tally.expect(len(items))

        def pytest_runtest_setup(self, item: Any) -> None:
            tally.running = item.name

        @pytest.hookimpl(tryfirst=True)
        def pytest_pyfunc_call(self, pyfuncitem: Any) -> bool:
            wanted = pyfuncitem._fixtureinfo.argnames
            _call(pyfuncitem.obj, **{name: pyfuncitem.funcargs[name] for name in wanted})
            return True

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
            report = (yield).get_result()
            error = call.excinfo and call.excinfo.value
            if isinstance(error, pytest.FixtureLookupError):
                faults.append(
                    f"{item.name} asks for the fixture {error.argname}, and there is none"
                )
            elif report.failed:
                failing.add(item.nodeid)
                if not tally.failed(error or AssertionError(report.longreprtext)):
                    item.session.shouldstop = "a test failed"
            elif report.skipped:
                failing.add(item.nodeid)
                tally.expect(-1)
            elif call.when == "teardown" and item.nodeid not in failing:
                tally.passed()

    os.mkdir(os.path.dirname(_PYTEST_FILE))
    os.close(os.open(_PYTEST_FILE, os.O_CREAT))
    status = pytest.main([*_PYTEST_OPTIONS, _PYTEST_FILE], [Plugin()])
    if faults or not (status in (0, 5) or failing):
        raise TestFault(faults[0] if faults else f"pytest ended with status {status}")
