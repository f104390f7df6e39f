"""Compiles the supervisor into the wheel. Without it hardcase still works, with no sandbox."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SANDBOX = Path("src/hardcase/_sandbox")
_BUNDLED = ("problems", "reference", "generators", "testdata")


class CustomBuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        self._staging = tempfile.TemporaryDirectory()
        built = Path(self._staging.name, "supervisor")
        if sys.platform == "linux" and not _compile(root / _SANDBOX / "native", built):
            self.app.display_warning("hardcase: no working C compiler, so there will be no sandbox")
        if version == "editable":
            if built.exists():  # by renaming, as a judge may be running the old one
                draft = shutil.copy(built, root / _SANDBOX / f"supervisor.{os.getpid()}")
                os.replace(draft, root / _SANDBOX / "supervisor")
            return
        included = build_data["force_include"]
        included |= {str(root / name): f"hardcase/_bundled/{name}" for name in _BUNDLED}
        if built.exists():
            included[str(built)] = "hardcase/_sandbox/supervisor"
            build_data["pure_python"] = False
            build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()


def _compile(sources: Path, target: Path) -> bool:
    chosen = os.environ.get("CC")
    compilers = [shlex.split(chosen)] if chosen else [["cc"], ["gcc"], ["clang"]]
    for compiler in compilers:
        # A run's peak memory starts from the supervisor's size, which static linking halves.
        for linking in (["-static"], []):
            command = [*compiler, "-std=gnu11", "-O2", "-s", *linking, "-o", str(target)]
            try:
                subprocess.run([*command, *sorted(sources.glob("*.c"))], check=True)
            except (OSError, subprocess.CalledProcessError):
                continue
            return True
    return False
