#!/usr/bin/env python3
"""Runs `judge` from a clone, setting up .venv on first use."""

from __future__ import annotations

import os
import sys
import zlib

ROOT = os.path.dirname(os.path.realpath(__file__))
VENV = os.path.join(ROOT, ".venv")
PYTHON = os.path.join(VENV, "bin", "python")
STAMP = os.path.join(VENV, "hardcase.stamp")
NATIVE = os.path.join(ROOT, "src", "hardcase", "_sandbox", "native")
# The extra that a command needs, and a package that shows it to be installed.
EXTRAS = {"serve": ("serve", "django_ace"), "statement": ("pdf", "typst")}


def wanted_stamp() -> str:
    """Covers all that the installation depends on; Python sources are used in place."""
    checksum = zlib.crc32(os.fsencode(ROOT))
    native = [os.path.join(NATIVE, name) for name in sorted(os.listdir(NATIVE))]
    for path in [os.path.join(ROOT, "pyproject.toml"), *native]:
        with open(path, "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    built = os.path.exists(os.path.join(NATIVE, "..", "supervisor"))
    return str((checksum, built))


def is_ready() -> bool:
    if not (os.path.exists(STAMP) and os.path.exists(PYTHON)):
        return False
    with open(STAMP) as file:
        return file.read() == wanted_stamp()


def missing_extra() -> str | None:
    command = next((word for word in sys.argv[1:4] if word in EXTRAS), None)
    if command is None or sys.argv[1] not in (command, "--root"):
        return None
    import glob

    extra, package = EXTRAS[command]
    found = glob.glob(os.path.join(glob.escape(VENV), "lib", "*", "site-packages", package))
    return None if found else extra


def install(extras: str = "") -> None:
    import fcntl
    import shutil
    import subprocess

    os.makedirs(VENV, exist_ok=True)
    fcntl.flock(os.open(VENV, os.O_RDONLY), fcntl.LOCK_EX)  # until exec or exit
    if is_ready() and not extras:
        return
    print("judge: setting up " + VENV + " (once)", file=sys.stderr)
    target = ["--quiet", "--editable", ROOT + extras]
    ways = [
        [
            [sys.executable, "-m", "venv", VENV],
            [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", *target],
        ]
    ]
    if shutil.which("uv"):  # first; pip may still succeed where only it knows of a mirror
        make = ["uv", "venv", "--quiet", "--allow-existing", "--python", sys.executable, VENV]
        ways.insert(
            0, [make, ["uv", "pip", "install", "--compile-bytecode", "-p", PYTHON, *target]]
        )
    for steps in ways:
        for step in steps:
            done = subprocess.run(step, stdin=subprocess.DEVNULL, capture_output=True)
            if done.returncode:
                break
        else:
            # Where PYTHONDONTWRITEBYTECODE is set, every start would otherwise compile them anew.
            subprocess.run([PYTHON, "-m", "compileall", "-qq", os.path.join(ROOT, "src")])
            with open(STAMP, "w") as file:
                file.write(wanted_stamp())
            return
    raise OSError((done.stdout + done.stderr).decode(errors="replace").strip())


def main() -> int:  # noqa: RET503 (exec does not return)
    if sys.version_info[:2] < (3, 11):  # noqa: UP036
        print("judge: Python 3.11 or newer is needed", file=sys.stderr)
        return 2
    try:
        if sys.argv[1:2] == ["--install-extras"]:  # for the Makefile
            install("[" + sys.argv[2] + "]")
            return 0
        if extra := missing_extra():
            install("[" + extra + "]")
        elif not is_ready():
            install()
    except OSError as error:
        print("judge: cannot set up " + VENV + ": " + str(error), file=sys.stderr)
        return 3
    except KeyboardInterrupt:
        return 130
    # -P keeps the current folder's files from standing in for modules.
    start = "import sys; del sys.argv[0]; from hardcase._cli.main import main; main()"
    os.execv(PYTHON, [PYTHON, "-P", "-c", start, *sys.argv])


if __name__ == "__main__":
    sys.exit(main())
