"""Which workers there are, which of them are fit for a job, and which have its problem."""

from __future__ import annotations

import time
import uuid
from collections.abc import Callable, Iterable
from typing import Any

from distributed import Client

from hardcase._version import __version__
from hardcase._workflows.batch.cluster import worker
from hardcase._workflows.batch.cluster.parcel import Parcel
from hardcase._workflows.batch.cluster.worker import Offer, Sandbox

POLL_S = 0.5


class Workforce:
    def __init__(
        self, client: Client, sandbox: Sandbox, patience_s: float, warn: Callable[[str], None]
    ) -> None:
        self._client = client
        self._sandbox = sandbox
        self._patience_s = patience_s
        self._warn = warn
        self._warned: set[str] = set()
        self._threads: dict[str, int] = {}
        self._polled_at = -POLL_S
        self._offers: dict[tuple[str, tuple[str, ...]], Offer] = {}
        self._holders: set[tuple[str, str]] = set()
        self._undeliverable: dict[str, str] = {}  # by worker: why a problem did not reach it
        self._waiting_since: dict[tuple[str, ...], float] = {}

    def threads(self) -> dict[str, int]:
        """Return the live workers' thread counts, by address."""
        if time.monotonic() - self._polled_at >= POLL_S:
            if self._client.status != "running":
                raise ConnectionError("the connection closed")
            self._threads = self._client.nthreads()
            self._polled_at = time.monotonic()
        return self._threads

    def fit(self, languages: tuple[str, ...]) -> dict[str, Offer]:
        """Return the workers that have the sandbox and the toolchains, waiting for a first one."""
        while not (offers := self._fit_now(languages)):
            since = self._waiting_since.setdefault(languages, time.monotonic())
            if time.monotonic() - since >= self._patience_s:
                return {}
            self._warn_once(
                f"waiting up to {self._patience_s:g} s for a worker that can grade {languages[0]}"
            )
            time.sleep(POLL_S)
        self._waiting_since.pop(languages, None)
        return offers

    def why_none(self, languages: tuple[str, ...]) -> str:
        offers = (self._offers.get((address, languages)) for address in self._threads)
        reasons = [*(offer.refusal for offer in offers if offer), *self._undeliverable.values()]
        reason = next(filter(None, reasons), "the cluster has no worker")
        return f"no worker can grade {languages[0]}: {reason}"

    def _fit_now(self, languages: tuple[str, ...]) -> dict[str, Offer]:
        live = [address for address in self.threads() if address not in self._undeliverable]
        if new := [address for address in live if (address, languages) not in self._offers]:
            answers = self._ask(new, worker.offer, __version__, self._sandbox, languages)
            for address, answer in answers.items():
                if isinstance(answer, Exception):
                    answer = Offer(name=address, refusal=f"hardcase fails there: {answer!r}")
                self._offers[address, languages] = answer
                if answer.refusal:
                    self._warn_once(
                        f"worker {answer.name} gets no {languages[0]} submissions: {answer.refusal}"
                    )
                elif answer.isolation == "none":
                    self._warn_once(f"worker {answer.name} grades without a sandbox")
        offers = {address: self._offers.get((address, languages)) for address in live}
        return {address: offer for address, offer in offers.items() if offer and not offer.refusal}

    def supplied(self, addresses: Iterable[str], parcel: Parcel) -> list[str]:
        """Send a problem to those of the workers that lack it; return the ones that have it."""
        addresses = list(addresses)
        if new := [address for address in addresses if (address, parcel.key) not in self._holders]:
            answers = self._ask(new, worker.has_parcel, parcel.key)
            holders = [address for address, answer in answers.items() if answer is True]
            if lacking := [address for address in answers if address not in holders]:
                holders += self._send(lacking, parcel)
            self._holders.update((address, parcel.key) for address in holders)
        return [address for address in addresses if (address, parcel.key) in self._holders]

    def forget(self, parcel: Parcel) -> None:
        self._holders = {holder for holder in self._holders if holder[1] != parcel.key}

    def _send(self, addresses: list[str], parcel: Parcel) -> list[str]:
        transfer = f"hardcase-{uuid.uuid4().hex}"
        for shipment in parcel.shipments():
            addresses = self._succeeded(self._ask(addresses, worker.receive, transfer, shipment))
        return self._succeeded(self._ask(addresses, worker.shelve, transfer, parcel.key))

    def _succeeded(self, answers: dict[str, Any]) -> list[str]:
        for address, answer in answers.items():
            if isinstance(answer, Exception):
                self._undeliverable[address] = f"it cannot store the problem: {answer}"
                self._warn_once(f"worker {address} is left out: {self._undeliverable[address]}")
        return [address for address in answers if address not in self._undeliverable]

    def _ask(self, addresses: list[str], call: Callable[..., object], *args: object) -> Any:
        """Return each worker's answer or exception."""
        if not addresses:
            return {}
        return self._client.run(call, *args, workers=addresses, on_error="return")

    def _warn_once(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._warn(warning)
