"""The toolchains of this machine, each tried once before anything is blamed on a submission."""

from __future__ import annotations

import os
import threading

import msgspec
from msgspec import Struct, structs

from hardcase import _cache
from hardcase._blob import EMPTY, MemoryBlob
from hardcase._errors import ToolchainError
from hardcase._problem.model import Limits
from hardcase._problem.programs import Source
from hardcase._programs import locate
from hardcase._programs.build import BuildError, build
from hardcase._programs.languages import Language, language_named, unknown_language
from hardcase._programs.toolchain import Toolchain, views
from hardcase._sandbox.facts import RunLimits
from hardcase._sandbox.sandbox import Sandbox
from hardcase._sandbox.worker import SupervisorError
from hardcase._text import decode
from hardcase._version import __version__

_TRIAL = RunLimits(20, 1024, 1 << 16)


class _TrialResult(Struct, frozen=True):
    chosen: dict[str, tuple[str, ...]]
    version: str


class Toolchains:
    """Finds each language's toolchain once, for any number of threads."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._found: dict[tuple[str, str | None], Toolchain | str] = {}
        self._locks: dict[tuple[str, str | None], threading.Lock] = {}

    def get(self, language: Language, environment: str | None = None) -> Toolchain:
        """With `environment`, the tool and the packages are that folder's."""
        key = (language.id, environment if language.packages else None)
        with self._locks.setdefault(key, threading.Lock()):
            if (found := self._found.get(key)) is None:
                try:
                    found = self._find(locate.in_environment(language, environment))
                except ToolchainError as error:
                    found = str(error)
                self._found[key] = found
        if isinstance(found, str):
            raise ToolchainError(found)
        return found

    def forget_missing(self) -> None:
        """Look again for what was absent or broken, as it may have been installed since."""
        self._found = {
            key: each for key, each in dict(self._found).items() if not isinstance(each, str)
        }

    def fault(
        self, toolchain: Toolchain, *, debug: bool = False, afresh: bool = False
    ) -> str | None:
        """Build and run the language's A+B program in each dialect, and say what went wrong."""
        faults = (self._fault(each, debug, afresh) for each in toolchain.in_each_dialect())
        return next(filter(None, faults), None)

    def _fault(self, toolchain: Toolchain, debug: bool, afresh: bool) -> str | None:
        language = toolchain.language
        if not language.self_test:
            return None
        if afresh:  # a cached build would not show that the compiler still works
            toolchain = structs.replace(toolchain, build_salt=os.urandom(8).hex())
        source = Source("self-test", {"main": language.self_test.encode()})
        try:
            program = build(self._sandbox, toolchain, source, Limits(), debug=debug)
            command = program.command(_TRIAL.memory_mib)
            run = self._sandbox.run(command, MemoryBlob(b"20 22\n"), _TRIAL)
        except BuildError as error:
            return error.output[:600]
        except SupervisorError as error:
            if error.is_about_storage:
                raise
            return str(error)
        if run.ok and run.stdout.read().split() == [b"42"]:
            return None
        said = decode(run.stderr + run.stdout.read(600))[:600].strip()
        return said or f"a trial program ended with {run.stopped or run.signal or run.exit_code}"

    def _find(self, language: Language) -> Toolchain:
        tool = locate.tool_on_path(language)
        base = self._runs_on(language)
        # Only real tools are remembered. A shim may lead elsewhere tomorrow, so it is asked again.
        real = os.path.realpath(tool) if language.locate else tool
        if _cache.lookup("toolchains", self._key(language, real, base)) is None:
            real = locate.behind_shim(language, tool)
        run_view, build_view = views(language, real, base)
        key = self._key(language, real, base)
        bare = Toolchain(
            language=language,
            tool=real,
            fingerprint=key,
            run_view=run_view,
            build_view=build_view,
            runtime=base.tool if base else "",
        )
        stored = _cache.remembered("toolchains", key, lambda: msgspec.json.encode(self._try(bare)))
        tried = msgspec.json.decode(stored, type=_TrialResult)
        return structs.replace(bare.choosing(tried.chosen), version=tried.version)

    def _runs_on(self, language: Language) -> Toolchain | None:
        if not language.runs_on:
            return None
        base = language_named(language.runs_on)
        if base is None or base.runs_on:
            cause = "it runs on another itself" if base else unknown_language(language.runs_on)
            raise ToolchainError(f"{language.name} cannot run on {language.runs_on}: {cause}")
        try:
            return self.get(base)
        except ToolchainError as error:
            raise ToolchainError(f"{language.name} runs on {base.name}. {error}") from error

    def _key(self, language: Language, tool: str, base: Toolchain | None) -> str:
        return _cache.content_key(
            __version__,
            msgspec.json.encode(language),
            tool,
            locate.identity(tool),
            base.fingerprint if base else "",
            # What was built with no isolation is not to be trusted with it.
            self._sandbox.isolation,
        )

    def _try(self, bare: Toolchain) -> _TrialResult:
        choices = {name: options or ((),) for name, options in bare.language.choices.items()}
        chosen = {name: options[0] for name, options in choices.items()}
        if fault := self.fault(bare.choosing(chosen)):
            chosen = {}
            for name, options in choices.items():
                trials = (chosen | {name: option} for option in options)
                chosen = next((t for t in trials if not self.fault(bare.choosing(t))), chosen)
            if not choices or (fault := self.fault(bare.choosing(chosen))):
                raise ToolchainError(
                    f"{bare.language.name} does not work with {bare.tool}"
                    f" (isolation: {self._sandbox.isolation}): {fault}"
                )
        return _TrialResult(chosen, self._version(bare))

    def _version(self, toolchain: Toolchain) -> str:
        argv = ("{tool}", *toolchain.language.version)
        command = toolchain.command(argv, toolchain.build_view, _TRIAL.memory_mib, {})
        run = self._sandbox.run(command, EMPTY, _TRIAL)
        lines = decode(run.stdout.read(4096) + run.stderr).strip().splitlines()
        return lines[0] if run.ok and lines else ""
