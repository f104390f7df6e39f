"""Judge0's submissions: what a request may ask, and running and storing one."""

from __future__ import annotations

import base64
import io
import math
import re
import shlex
import signal
import time
import uuid
from concurrent.futures import Future
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any

import msgspec
from pydantic import BaseModel, Field, ValidationInfo, field_validator

from hardcase._errors import HardcaseError, UsageError
from hardcase._files.zips import files_in_zip
from hardcase._judging.results import Verdict
from hardcase._programs.languages import languages
from hardcase._server.execution import Executed, ExecutionRequest, checked_names, execute
from hardcase._server.grading import API, MOST_WAITING_BY_API
from hardcase._server.service import Service

LANGUAGE_IDS = {
    46: "bash",
    **dict.fromkeys((48, 49, 50, 75), "c"),
    **dict.fromkeys((52, 53, 54, 76), "cpp"),
    51: "csharp",
    56: "d",
    60: "go",
    61: "haskell",
    62: "java",
    63: "javascript",
    64: "lua",
    65: "ocaml",
    67: "pascal",
    68: "php",
    71: "python",
    72: "ruby",
    73: "rust",
    74: "typescript",
    78: "kotlin",
    85: "perl",
}
_SIGNALS = {signal.SIGSEGV: 7, signal.SIGXFSZ: 8, signal.SIGFPE: 9, signal.SIGABRT: 10}
STATUSES = dict(
    enumerate(
        [
            *("In Queue", "Processing", "Accepted", "Wrong Answer", "Time Limit Exceeded"),
            "Compilation Error",
            *(
                f"Runtime Error ({cause})"
                for cause in (*(s.name for s in _SIGNALS), "NZEC", "Other")
            ),
            *("Internal Error", "Exec Format Error"),
        ],
        1,
    )
)
# The default and the most, in seconds and kB.
LIMITS = {
    "cpu_time_limit": (5.0, 15.0),
    "cpu_extra_time": (1.0, 5.0),
    "wall_time_limit": (10.0, 20.0),
    "memory_limit": (128_000, 512_000),
    "stack_limit": (64_000, 128_000),
    "max_processes_and_or_threads": (60, 120),
    "max_file_size": (1024, 4096),
    "number_of_runs": (1, 20),
}
OPTION_LANGUAGES = ("c", "cpp")
MOST_EXTRACTED_KB = 10_240
# None of these names a file, a plug-in or another program.
_SAFE_OPTION = (
    r"-O[0-3sg]?|-Ofast|-g|-w|-s|-lm|-static|-pthread|-pedantic(-errors)?|-W[a-z][a-z0-9+-]*(=[a-z0-9-]+)?"
    r"|--?std=(c|gnu)(\+\+)?\d[0-9a-z]|-D[A-Za-z_]\w*(=[\w.+-]*)?|-U[A-Za-z_]\w*"
    r"|-f(no-)?(wrapv|trapv|exceptions|rtti|strict-aliasing|unroll-loops|signed-char|unsigned-char)"
)
_Options = Annotated[str | None, Field(max_length=512)]


class Judge0Request(BaseModel):
    """With `base64_encoded=true`, the source, the input and the expected output are in base64."""

    source_code: str
    language_id: int
    stdin: str | None = None
    expected_output: str | None = None
    compiler_options: _Options = None
    command_line_arguments: _Options = None
    additional_files: str | None = None
    cpu_time_limit: float | None = None
    cpu_extra_time: float | None = None
    wall_time_limit: float | None = None
    memory_limit: float | None = None
    stack_limit: int | None = None
    max_processes_and_or_threads: int | None = None
    max_file_size: int | None = None
    number_of_runs: int | None = None
    redirect_stderr_to_stdout: bool | None = None
    enable_per_process_and_thread_time_limit: bool | None = None
    enable_per_process_and_thread_memory_limit: bool | None = None
    enable_network: bool | None = None
    callback_url: str | None = None

    @field_validator("enable_network", "callback_url")
    @classmethod
    def _refused(cls, value: object, info: ValidationInfo) -> object:
        if value:
            raise ValueError(f"{info.field_name} is not allowed: this server opens no connections")
        return value

    @field_validator(*LIMITS)
    @classmethod
    def _within_limits(cls, value: float | None, info: ValidationInfo) -> float | None:
        most = LIMITS[info.field_name or ""][1]
        if value is not None and not 0 <= value <= most:
            raise ValueError(f"must be from 0 to {most:g}")
        return value

    @field_validator("language_id")
    @classmethod
    def _known(cls, value: int) -> int:
        if LANGUAGE_IDS.get(value) not in languages():
            raise ValueError(f"language with id {value} doesn't exist")
        return value

    @field_validator("source_code", "stdin", "expected_output")
    @classmethod
    def _as_base64(cls, text: str | None, info: ValidationInfo) -> str | None:
        """They are kept in base64, however they came."""
        if text is None:
            return None
        content = _from_base64(text) if info.context else text.encode("utf-8", "replace")
        if info.field_name == "source_code" and not content.strip():
            raise ValueError("can't be blank")
        return base64.b64encode(content).decode()

    @field_validator("command_line_arguments", "compiler_options")
    @classmethod
    def _words(cls, text: str | None, info: ValidationInfo) -> str | None:
        if "\0" in (text or ""):
            raise ValueError("must not hold a NUL")
        words = shlex.split(text or "")
        if words and info.field_name == "compiler_options":
            if LANGUAGE_IDS.get(info.data.get("language_id", 0)) not in OPTION_LANGUAGES:
                raise ValueError("compiler options are taken only for C and C++")
            for word in (word for word in words if not re.fullmatch(_SAFE_OPTION, word)):
                raise ValueError(f"{word} is not among the compiler options that are allowed")
        return text

    @field_validator("additional_files")
    @classmethod
    def _unpacks(cls, text: str | None) -> str | None:
        _unzipped(text)
        return text


def _from_base64(text: str) -> bytes:
    """Judge0 does not need the padding."""
    return base64.b64decode(text + "==")


def _unzipped(text: str | None) -> dict[str, bytes]:
    if not text:
        return {}
    try:
        files = files_in_zip(io.BytesIO(_from_base64(text)), MOST_EXTRACTED_KB)
    except UsageError as cause:
        raise ValueError(f"is not a usable zip: it {cause}") from cause
    try:
        return checked_names(files)
    except UsageError as cause:
        raise ValueError(f"is not a usable zip: {cause}") from cause


class Judge0Runs:
    """Runs are stored before they are acknowledged."""

    def __init__(self, service: Service) -> None:
        self._service, self._store = service, service.db.executions
        self._running: set[str] = set()
        for token in self._store.waiting():
            service.queue.add(API, partial(self._run, token))

    def create(self, requests: list[Judge0Request]) -> list[tuple[str, Future[None]]]:
        queue = self._service.queue
        queue.check_room(API, MOST_WAITING_BY_API, len(requests))
        stored = {str(uuid.uuid4()): msgspec.json.encode(_with_defaults(r)) for r in requests}
        self._store.add(stored)
        return [(token, queue.add(API, partial(self._run, token))) for token in stored]

    def get(self, token: str) -> dict[str, Any] | None:
        """Every field, with texts in base64."""
        if (row := self._store.get(token)) is None:
            return None
        request = msgspec.json.decode(row.request)
        waiting = _outcome(2 if token in self._running else 1) | {"finished_at": None}
        found: dict[str, Any] = request | (
            msgspec.json.decode(row.result) if row.result else waiting
        )
        name = languages()[LANGUAGE_IDS[found["language_id"]]].name
        return found | {
            "token": token,
            "created_at": _timestamp(row.created),
            "language": {"id": found["language_id"], "name": name},
            "status": {"id": found["status_id"], "description": STATUSES[found["status_id"]]},
        }

    def _run(self, token: str) -> None:
        stored = self._store.get(token)
        assert stored  # only finished ones make way for others
        fields = msgspec.json.decode(stored.request)
        language, request = languages()[LANGUAGE_IDS[fields["language_id"]]], _execution(fields)
        self._running.add(token)
        try:
            runs = [execute(self._service.engine, language, request)]
            while len(runs) < fields["number_of_runs"] and runs[-1].verdict is Verdict.AC:
                runs.append(execute(self._service.engine, language, request))
            result = _result(fields, runs)
        except (HardcaseError, OSError) as error:
            result = _outcome(13, message=str(error).encode("utf-8", "replace"))
        finish = partial(self._store.finish, token, msgspec.json.encode(result))
        self._service.queue.once_there_is_room(finish)
        self._running.discard(token)


def _with_defaults(request: Judge0Request) -> dict[str, Any]:
    fields = request.model_dump()
    switches = {
        name: bool(fields[name]) for name in fields if name.startswith(("enable", "redirect"))
    }
    return fields | switches | {name: fields[name] or usual for name, (usual, _) in LIMITS.items()}


def _execution(fields: dict[str, Any]) -> ExecutionRequest:
    options = shlex.split(fields["compiler_options"] or "")
    return ExecutionRequest(
        code=base64.b64decode(fields["source_code"]),
        stdin=base64.b64decode(fields["stdin"] or ""),
        cpu_s=fields["cpu_time_limit"],
        wall_s=fields["wall_time_limit"],
        memory_mib=math.ceil(fields["memory_limit"] / 1024),
        args=tuple(shlex.split(fields["command_line_arguments"] or "")),
        flags=tuple(options),
        files=_unzipped(fields["additional_files"]),
    )


def _result(fields: dict[str, Any], runs: list[Executed]) -> dict[str, Any]:
    done, facts = runs[-1], [each.run for each in runs if each.run]
    compiled = done.compiler_output.encode("utf-8", "replace")
    if (run := done.run) is None:
        return _outcome(6, compile_output=compiled)
    stdout, stderr = run.stdout.read(), run.stderr
    if fields["redirect_stderr_to_stdout"]:
        stdout, stderr = stdout + stderr, b""
    if done.verdict is Verdict.AC:
        expected = fields["expected_output"]
        status = (
            3 if expected is None or _trimmed(base64.b64decode(expected)) == _trimmed(stdout) else 4
        )
    elif done.verdict is Verdict.RTE:
        status = (
            11
            if run.signal is None
            else next((n for s, n in _SIGNALS.items() if s == run.signal), 12)
        )
    else:
        status = {Verdict.TLE: 5, Verdict.OLE: 8, Verdict.MLE: 12}.get(done.verdict, 13)
    texts = {"stdout": stdout, "stderr": stderr, "compile_output": compiled}
    return _outcome(status, message=done.message.encode("utf-8", "replace"), **texts) | {
        "exit_code": run.exit_code,
        "exit_signal": run.signal,
        "time": f"{sum(each.cpu_s for each in facts) / len(facts):.3f}",
        "wall_time": f"{sum(each.wall_s for each in facts) / len(facts):.3f}",
        "memory": sum(each.memory_kib for each in facts) // len(facts),
    }


def _outcome(status: int, **texts: bytes) -> dict[str, Any]:
    empty = dict.fromkeys(
        (
            "stdout",
            "stderr",
            "compile_output",
            "message",
            "exit_code",
            "exit_signal",
            "time",
            "wall_time",
            "memory",
        )
    )
    encoded = {name: base64.b64encode(text).decode() for name, text in texts.items() if text}
    return empty | encoded | {"status_id": status, "finished_at": _timestamp(time.time())}


def _trimmed(text: bytes) -> bytes:
    return b"\n".join(line.rstrip() for line in text.split(b"\n")).rstrip()


def _timestamp(seconds: float) -> str:
    return (
        datetime.fromtimestamp(seconds, UTC)
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
