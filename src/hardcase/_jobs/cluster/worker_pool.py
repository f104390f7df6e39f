"""Which workers there are, which of them can grade a job, and which have its problem."""

from __future__ import annotations

import asyncio
import threading
import time
import uuid
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from typing import Any

from distributed import Client

from hardcase._jobs.cluster import worker
from hardcase._jobs.cluster.packed_problem import PackedProblem
from hardcase._jobs.cluster.worker import WorkerCapability
from hardcase._version import __version__

POLL_S = 0.5
# Dask itself waits five minutes for a worker's heartbeat, which comes every few seconds at most.
_SILENCE_S = 10.0


class WorkerPool:
    """The cluster's workers, as the client knows them. Threads may share it."""

    def __init__(
        self, client: Client, sandbox: str, patience_s: float, warn: Callable[[str], None]
    ) -> None:
        self._client = client
        self._sandbox = sandbox
        self._patience_s = patience_s
        self._warn = warn
        self._warned: set[str] = set()
        self._threads: dict[str, int] = {}
        self.stranded: set[str] = set()  # the keys of the tasks that silent workers hold
        self._asking = threading.Lock()
        self._polled_at = -POLL_S
        self._capabilities: dict[tuple[str, tuple[str, ...]], WorkerCapability] = {}
        self._holders: set[tuple[str, str]] = set()
        self._send_failures: dict[str, str] = {}  # by worker: why a problem did not reach it
        self._waiting_since: dict[tuple[str, ...], float] = {}

    def threads(self) -> dict[str, int]:
        """Return the live workers' thread counts, by address."""
        if time.monotonic() - self._polled_at >= POLL_S:
            if self._client.status != "running":
                raise ConnectionError("the connection closed")
            self._threads, self.stranded = self._client.run_on_scheduler(
                worker.worker_states, _SILENCE_S
            )
            self._polled_at = time.monotonic()
        return self._threads

    def capable(self, languages: tuple[str, ...]) -> dict[str, WorkerCapability]:
        """Return the workers that have the sandbox and the toolchains, waiting for a first one."""
        while not (capabilities := self._capable_now(languages)):
            since = self._waiting_since.setdefault(languages, time.monotonic())
            if time.monotonic() - since >= self._patience_s:
                return {}
            self._warn_once(
                f"waiting up to {self._patience_s:g} s for a worker that can grade {languages[0]}"
            )
            time.sleep(POLL_S)
        self._waiting_since.pop(languages, None)
        return capabilities

    def why_none(self, languages: tuple[str, ...]) -> str:
        capabilities = (self._capabilities.get((address, languages)) for address in self._threads)
        reasons = [
            *(capability.refusal for capability in capabilities if capability),
            *self._send_failures.values(),
        ]
        reason = next(filter(None, reasons), "the cluster has no worker")
        return f"no worker can grade {languages[0]}: {reason}"

    def _capable_now(self, languages: tuple[str, ...]) -> dict[str, WorkerCapability]:
        with self._asking:
            self._examine_newcomers(languages)
        known = {
            address: self._capabilities.get((address, languages)) for address in self._usable()
        }
        return {address: each for address, each in known.items() if each and not each.refusal}

    def _usable(self) -> list[str]:
        return [address for address in self.threads() if address not in self._send_failures]

    def _examine_newcomers(self, languages: tuple[str, ...]) -> None:
        while new := [a for a in self._usable() if (a, languages) not in self._capabilities]:
            answers = self._ask(
                new, worker.report_capability, __version__, self._sandbox, languages
            )
            for address, answer in answers.items():
                if isinstance(answer, Exception):
                    answer = WorkerCapability(
                        name=address, refusal=f"hardcase fails there: {answer!r}"
                    )
                self._capabilities[address, languages] = answer
                if answer.refusal:
                    self._warn_once(
                        f"worker {answer.name} gets no {languages[0]} submissions: {answer.refusal}"
                    )
                elif answer.isolation == "none":
                    self._warn_once(f"worker {answer.name} grades without a sandbox")

    def with_problem(self, addresses: Iterable[str], packed: PackedProblem) -> list[str]:
        """Send a problem to those of the workers that lack it; return the ones that have it."""
        addresses = list(addresses)
        with self._asking:
            new = [address for address in addresses if (address, packed.key) not in self._holders]
            answers = self._ask(new, worker.has_problem, packed.key)
            holders = [address for address, answer in answers.items() if answer is True]
            if lacking := [address for address in answers if address not in holders]:
                holders += self._send(lacking, packed)
            self._holders.update((address, packed.key) for address in holders)
        return [address for address in addresses if (address, packed.key) in self._holders]

    def forget(self, packed: PackedProblem) -> None:
        with self._asking:
            self._holders = {holder for holder in self._holders if holder[1] != packed.key}

    def _send(self, addresses: list[str], packed: PackedProblem) -> list[str]:
        transfer = f"hardcase-{uuid.uuid4().hex}"
        for message in packed.messages():
            addresses = self._succeeded(self._ask(addresses, worker.receive, transfer, message))
        return self._succeeded(self._ask(addresses, worker.move_to_cache, transfer, packed.key))

    def _succeeded(self, answers: dict[str, Any]) -> list[str]:
        for address, answer in answers.items():
            if isinstance(answer, Exception):
                self._send_failures[address] = f"it cannot store the problem: {answer}"
                self._warn_once(f"worker {address} is left out: {self._send_failures[address]}")
        return [address for address in answers if address not in self._send_failures]

    def _ask(self, addresses: list[str], call: Callable[..., object], *args: object) -> Any:
        """Return each worker's answer or exception; or none at all, if one of them falls silent."""
        if not addresses:
            return {}

        async def ask() -> Any:
            return await self._client.run(call, *args, workers=addresses, on_error="return")

        loop: Any = self._client.loop
        asked = asyncio.run_coroutine_threadsafe(ask(), loop.asyncio_loop)
        while self.threads().keys() >= set(addresses):
            if wait([asked], POLL_S).done:
                return asked.result()
        asked.cancel()
        return {}

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._warn(warning)
