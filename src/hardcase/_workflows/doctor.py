"""What this machine gives the judge, and whether each language works on it."""

from __future__ import annotations

import os
import sys

from msgspec import Struct

from hardcase._cache import cache_root
from hardcase._errors import ToolchainError
from hardcase._judging.engine import Engine
from hardcase._programs import locate
from hardcase._programs.languages import Language, languages, user_file

_GAPS_OF_BOTH = (
    "a flaw in the kernel itself",
    "signals through timing or counters, between runs that cooperate",
)
_GAPS = {
    "namespaces": _GAPS_OF_BOTH,
    "landlock": (
        "a program that races its own threads can learn that a path exists, though not its size",
        "scratch files are measured every few milliseconds rather than capped",
        *_GAPS_OF_BOTH,
    ),
    "none": (
        "programs can read the answers and all your files, change them, and use the network",
        "a program can signal your other processes, and hide time or memory in its children",
    ),
}
_APPARMOR_SWITCH = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"


class LanguageReport(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    status: str  # "ok", "missing" or "broken"
    tool: str = ""
    version: str = ""
    message: str = ""
    why_cold: str = ""  # if its runs should be warm, and cannot be
    time_factor: float
    extra_memory_mib: int


class Diagnosis(Struct, frozen=True, kw_only=True):
    isolation: str
    backend: str
    passed_over: dict[str, str]
    not_protected: tuple[str, ...]
    advice: tuple[str, ...]
    jobs: int
    cache: str
    languages_file: str
    languages: tuple[LanguageReport, ...]


def diagnose(engine: Engine) -> Diagnosis:
    passed_over = engine.sandbox.passed_over
    return Diagnosis(
        isolation=engine.isolation,
        backend=engine.sandbox.pool.backend.name,
        passed_over=passed_over,
        not_protected=_GAPS[engine.isolation],
        advice=_advice(passed_over),
        jobs=engine.jobs,
        cache=str(cache_root()),
        languages_file=user_file(),
        languages=tuple(engine.in_order(lambda each: _examine(engine, each), languages().values())),
    )


def _examine(engine: Engine, language: Language) -> LanguageReport:
    status, tool, version, message = "missing", "", "", ""
    why_cold = ""
    try:
        locate.behind_shim(language, locate.tool_on_path(language))
        status = "broken"
        toolchain = engine.toolchain(language)
        tool, version = toolchain.tool, toolchain.version
        if not (message := engine.toolchains.fault(toolchain, afresh=True) or ""):
            status = "ok"
            command = toolchain.run_command(language.run, toolchain.run_view, 256, "")
            why_cold = engine.sandbox.why_cold(command)
    except ToolchainError as error:
        message = str(error)
    return LanguageReport(
        id=language.id,
        name=language.name,
        status=status,
        tool=tool,
        version=version,
        message=message,
        why_cold=why_cold,
        time_factor=language.time_factor,
        extra_memory_mib=language.extra_memory,
    )


def _advice(passed_over: dict[str, str]) -> tuple[str, ...]:
    if not passed_over:
        return ("unset HARDCASE_BACKEND",) if os.environ.get("HARDCASE_BACKEND") else ()
    if sys.platform != "linux":
        return ("run the judge on Linux; a virtual machine or a container will do",)
    if any("not built" in reason for reason in passed_over.values()):
        return ("install a C compiler, then install hardcase again with --no-cache-dir",)
    if any("seccomp filter: Device or resource busy" in why for why in passed_over.values()):
        return (
            "something else supervises this process's system calls, and Linux allows only one;"
            " in WSL, turn mirrored networking off",
        )
    advice = []
    if os.path.exists("/.dockerenv") or os.path.exists("/run/.containerenv"):
        advice.append(
            "for namespaces, run on the host, or start the container with --security-opt"
            " seccomp=unconfined, apparmor=unconfined and systempaths=unconfined"
        )
    elif os.path.exists(_APPARMOR_SWITCH):
        advice.append(
            "for namespaces, an administrator can give the supervisor an AppArmor profile"
            " that allows `userns`"
        )
    elif "namespaces" in passed_over:
        advice.append("namespaces need Linux 5.12 or newer, with user.max_user_namespaces above 0")
    if "landlock" in passed_over:
        advice.append("Landlock needs Linux 5.13 or newer, with `landlock` among its lsm= modules")
    return tuple(advice)
