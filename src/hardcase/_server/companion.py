"""A listener on loopback for the Competitive Companion browser extension."""

from __future__ import annotations

import re
import socketserver
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from hardcase._errors import ProblemError, UsageError

Sent = TypeVar("Sent")

MOST_BODY_MIB = 32
_EXTENSION_ORIGIN = r"(chrome|moz|safari-web)-extension://[\w-]+"
_LOOPBACK_HOST = r"(localhost|127\.0\.0\.1)(:\d+)?"


class CompanionListener(socketserver.ThreadingTCPServer, Generic[Sent]):
    """Puts each problem that arrives in `arrivals`, or the reason why it was refused."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 64  # a contest's problems come all at once

    def __init__(self, port: int, parse: Callable[[bytes], Sent]) -> None:
        self.parse = parse
        self.arrivals: SimpleQueue[Sent | str] = SimpleQueue()
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as cause:
            raise UsageError(
                f"cannot listen on port {port}: {cause.strerror}. The extension also sends to ports"
                " 1327, 4244, 6174, 10042, 10043, 10045 and 27121; choose one with --port"
            ) from cause

    def handle_error(self, request: Any, client_address: Any) -> None:
        """The extension hangs up without waiting for a reply, which is no error of ours."""


class _Handler(BaseHTTPRequestHandler):
    server: CompanionListener[object]
    timeout = 10

    def do_POST(self) -> None:
        status, arrival = self._read()
        self.server.arrivals.put(arrival)
        self.send_response(status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def _read(self) -> tuple[HTTPStatus, object]:
        # A browser names the page behind every POST as its Origin, and lets no page send JSON
        # elsewhere without asking first, which gets no consent here. A page whose own name has been
        # pointed at this machine is told by its Host.
        origin, host = self.headers.get("Origin"), self.headers.get("Host", "")
        if origin is not None and not re.fullmatch(_EXTENSION_ORIGIN, origin):
            return HTTPStatus.FORBIDDEN, f"refused a request from the web page {origin[:100]}"
        if not re.fullmatch(_LOOPBACK_HOST, host):
            return HTTPStatus.FORBIDDEN, f"refused a request addressed to {host[:100]}"
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "refused a request that is not JSON"
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,15}", length):
            return HTTPStatus.LENGTH_REQUIRED, "refused a request that states no length"
        if int(length) > MOST_BODY_MIB << 20:
            return HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"refused more than {MOST_BODY_MIB} MiB"
        try:
            return HTTPStatus.OK, self.server.parse(self.rfile.read(int(length)))
        except ProblemError as error:
            return HTTPStatus.BAD_REQUEST, str(error)

    def log_message(self, format: str, *args: Any) -> None:
        """Refusals reach the user through `arrivals`."""
