"""Follow docs/tutorial.md: write its files, run its commands, and expect the output it shows."""

import re
import shlex

from support import REPO

BLOCK = re.compile(r"(?ms)^(?:(Replace|Add to the end of) `([^`]+)`:\n\n)?```(\w+)\n(.*?)^```$")


def test_tutorial(tmp_path, judge):
    written, commands = set(), []
    for action, file, kind, text in BLOCK.findall((REPO / "docs/tutorial.md").read_text("utf-8")):
        if kind != "console":
            path = tmp_path / file
            before = path.read_text("utf-8")  # `judge new` must have made it
            path.write_text(text if action == "Replace" else before + text, "utf-8")
            written.add(file)
            continue
        for line, shown in re.findall(r"(?m)^\$ judge (.*)\n((?:[^$].*\n)*)", text):
            arguments, _, status = line.partition("  # exits ")
            run = judge(*shlex.split(arguments), cwd=tmp_path)
            said = run.stdout + run.stderr
            assert run.returncode == int(status or 0), f"judge {line}\n{said}"
            pieces = (re.escape(piece.strip("\n")) for piece in shown.split("…"))
            assert re.search("(?s)" + ".*".join(pieces), said), f"judge {line}\n{said}"
            commands.append(arguments.split()[0])
    assert len(written) == 3
    assert {"new", "gen", "check", "audit", "grade"} <= set(commands)
