import json
import os
import signal

import pytest
from batch.classroom import (
    corpus,
    grades_stored,
    make_problem,
    start_judge,
    verdicts_of,
    wait_until,
    write_records,
)

COUNT = 15
SLOWLY = "import time; time.sleep(0.05)\n"


@pytest.fixture
def batch(tmp_path):
    sources, verdicts = corpus(COUNT, SLOWLY)
    records = write_records(tmp_path / "in.jsonl", sources)
    out = tmp_path / "out"
    return ("batch", make_problem(tmp_path), records, "--out", out, "--jobs", "2"), out, verdicts


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
@pytest.mark.slow
def test_the_same_command_goes_on_where_it_was_stopped(judge, batch, stop, status):
    command, out, verdicts = batch
    with start_judge(*command) as first:
        wait_until(lambda: len(grades_stored(out)) >= 2, "the first grades")
        os.killpg(first.pid, stop)  # to the group, as a terminal sends Ctrl-C
        _, stderr = first.communicate()
    assert (first.returncode, "Traceback" in stderr) == (status, False)
    kept = len(grades_stored(out))
    assert 2 <= kept < COUNT

    second = judge(*command, "--json")
    assert (second.json["reused"], second.json["graded"]) == (kept, COUNT - kept)
    assert (second.returncode, verdicts_of(out)) == (0, verdicts)


@pytest.mark.slow
def test_two_runs_on_one_folder_take_turns(batch):
    command, out, verdicts = batch
    with start_judge(*command, "--json") as first, start_judge(*command, "--json") as second:
        outputs = [first.communicate()[0], second.communicate()[0]]
    assert (first.returncode, second.returncode) == (0, 0)
    assert sorted(json.loads(output)["graded"] for output in outputs) == [0, COUNT]
    assert verdicts_of(out) == verdicts
