import json
from pathlib import Path

from hardcase._formats.companion import parse_problem, save_problem


def test_vowel_signs_stay_in_the_folders_name(tmp_path):
    sent = {"name": "যোগফল নির্ণয়", "tests": [{"input": "1", "output": "1"}]}
    received = save_problem(parse_problem(json.dumps(sent).encode()), tmp_path)
    assert Path(received.folder).name == sent["name"].replace(" ", "-")
