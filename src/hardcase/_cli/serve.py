"""judge serve"""

from __future__ import annotations

import contextlib
import gc
import re
import socket
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hardcase._cli import options, output
from hardcase._cli.cluster_options import cluster_options
from hardcase._errors import UsageError
from hardcase._formats.load import problem_set
from hardcase._jobs.cluster import ClusterAddress
from hardcase._text import counted, shown_path, visible

if TYPE_CHECKING:
    from hardcase._jobs.job import Executor
    from hardcase._server.service import Service

_CLUSTER_THREADS = 16


@click.command("serve", short_help="Run the site and the HTTP API.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    default=".hardcase-data",
    show_default=True,
    metavar="DIR",
    help="Where accounts and submissions are kept.",
)
@click.option(
    "--token", envvar="HARDCASE_TOKEN", metavar="T", help="What callers of the API must show."
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which browsers reach it. Repeatable.",
)
@click.option("--reset-organiser", is_flag=True, help="Give the first organiser a new password.")
@cluster_options
@click.option(
    "--jobs", "-j", type=click.IntRange(1, 1024), metavar="N", help="Submissions to grade at once."
)
@options.root_option
def command(
    host: str,
    port: int,
    data: Path,
    token: str | None,
    hosts: tuple[str, ...],
    reset_organiser: bool,
    cluster: ClusterAddress | None,
    jobs: int | None,
    root: Path | None,
) -> None:
    """Serve the problem set as an online judge, with the APIs of the field's tools beside it.

    It does not start without a sandbox.
    """
    try:
        import uvicorn

        from hardcase._jobs.executors import open_executor
        from hardcase._jobs.local import LocalExecutor
        from hardcase._server.app import make_app
        from hardcase._server.guard import is_loopback
        from hardcase._server.pages import assets
        from hardcase._server.service import Service

        assets()
    except ModuleNotFoundError as error:
        raise UsageError(f"serve needs {error.name}: install hardcase's `serve` extra") from error
    if token is not None and not re.fullmatch(r"[\w.~+=-]+", token, re.ASCII):
        raise UsageError("--token takes letters, digits and . _ ~ + = -, as it may stand in a path")
    # A --root that is no problem set may hold a package or a folder of tests for each problem.
    folder = root.resolve() if root and root.is_dir() else problem_set(root)[0].resolve()
    if root is None and not Path.cwd().resolve().is_relative_to(folder):
        output.warn(
            "no problem set here, so the bundled one is served; for packages, give --root ."
        )
    with contextlib.ExitStack() as stack:
        engine = stack.enter_context(options.open_engine(None if cluster else jobs, "required"))
        listener = stack.enter_context(_listen(host, port))
        executor: Executor = LocalExecutor(engine)
        if cluster:
            remote = open_executor(
                cluster, jobs=None, sandbox="required", patience_s=60, warn=output.warn
            )
            executor, jobs = stack.enter_context(remote), jobs or _CLUSTER_THREADS
        service = Service(engine, folder, data.resolve(), executor, jobs)
        stack.callback(service.close)
        made_up = token is None and (hosts or not is_loopback(host))
        token = service.db.users.secret("api_token") if made_up else token
        names = (host, socket.gethostname(), *hosts)
        app = make_app(service, token, (host,) if is_loopback(host) and not hosts else names)
        shown = f"[{host}]" if ":" in host else host
        problems = [service.problem_set.get(name) for name in service.problem_set.paths]
        for fault in filter(None, (service.contest_file_error, *(each.error for each in problems))):
            output.warn(fault)
        output.emit(
            visible(
                f"{counted(len(problems), 'problem')} from {shown_path(folder)}; data in {data}"
            )
        )
        _introduce_organiser(service, reset_organiser)
        if made_up:
            output.emit(f"The API's token is {token}")
        output.emit(f"Serving at http://{shown}:{listener.getsockname()[1]}/ (the API: /docs)")
        config = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            server_header=False,
            timeout_keep_alive=2,  # less than a poll's pause, or each open page would hold a socket
            timeout_graceful_shutdown=5,
        )
        gc.freeze()  # or each full collection would walk all that is imported, and stall pages
        gc.set_threshold(10_000, 10, 50)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(
            host, port, type=socket.SOCK_STREAM
        )[0]
        listener = socket.socket(family, kind, protocol)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(address)
        listener.listen(2048)
    except (OSError, UnicodeError) as cause:
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from cause
    return listener


def _introduce_organiser(service: Service, reset: bool) -> None:
    from hardcase._server.accounts import FIRST_ORGANISER, Slip, hashed, made_up_code, new_user

    users, password = service.db.users, made_up_code()
    organisers = sorted((each for each in users.all() if each.organiser), key=lambda each: each.id)
    if not organisers:
        organisers = [new_user(Slip(FIRST_ORGANISER, "", password), organiser=True)]
        users.add(organisers)
    elif reset:
        users.set_password(organisers[0].id, hashed(password))
    else:
        return
    output.emit(f"Sign in as {organisers[0].name} with the password {password} (shown only now)")
