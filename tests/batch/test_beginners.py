"""Prompts in output, and code that is not in a source file."""

import json

import pytest

from hardcase._blob import MemoryBlob
from hardcase._intake.embedded_code import code_in_notebook, code_in_online_text
from hardcase._intake.hand_in import UnreadableError
from hardcase._judging.prompts import with_silent_input_calls, without_prompts
from hardcase._problem.model import Source


@pytest.mark.parametrize(
    ("output", "answer", "rest"),
    [
        (b"How many? Number 1: >>> 5\n", b"5\n", b"5\n"),
        (b"Enter n:\n5\n", b"5\n", b"5\n"),
        (b"n? Case #2: 5\n", b"Case #1: 5\n", b"Case #2: 5\n"),
        (b"12:30\n", b"30\n", None),
        (b"7 Again? 5\n", b"5\n", None),
    ],
)
def test_only_prompts_are_dropped(output, answer, rest):
    found = without_prompts(MemoryBlob(output), MemoryBlob(answer))
    assert (found and found.read()) == rest


def test_pythons_input_prints_nothing_and_strings_stay():
    code = b'seen = [input(f"No {input(7)} "), input(), "input(1)"]'
    silent = with_silent_input_calls(Source("a.py", {"a.py": code})).files["a.py"]
    prompts = []
    scope = {"input": lambda prompt="": prompts.append(prompt)}
    exec(silent, scope)
    assert (prompts, scope["seen"][2]) == (["", "", ""], "input(1)")


def test_a_notebook_gives_its_code_cells_without_ipythons_commands():
    cells = ["!pip install x\n", "%%time\na = (7\n%divisor)", "%%bash\nls"]
    notebook = [{"cell_type": "code", "source": cell} for cell in cells]
    notebook.append({"cell_type": "markdown", "source": ["Words"]})
    code, language = code_in_notebook(json.dumps({"cells": notebook}).encode(), "a.ipynb")
    assert code == "pass  # !pip install x\n\n\na = (7\n%divisor)\n\n# %%bash\n# ls\n"
    assert language.id == "python"
    with pytest.raises(UnreadableError, match="not a Jupyter notebook"):
        code_in_notebook(b"[]", "a.ipynb")


def test_online_text_gives_its_code_block_and_a_message_gives_nothing():
    page = b'<p>Mine:</p><pre class="language-cpp"><code>int a;\n  b&lt;c;</code></pre>'
    code, language = code_in_online_text(page, None)
    assert (code, language.id) == ("int a;\n  b<c;\n", "cpp")
    assert code_in_online_text(b"<p>Sorry, I was ill.</p>", None) is None
