import tempfile
from contextlib import closing
from pathlib import Path

import pytest

pytest.importorskip("argon2")
from hardcase._contest.contest_rules import ContestRules
from hardcase._server.accounts import User
from hardcase._server.scoreboard import Scoreboard
from hardcase._server.store import Store

START = 6000.0
USERS = [
    User(n, name, "", name == "jury") for n, name in enumerate(("ann", "bob", "cy", "jury"), 1)
]
RULES = ContestRules(start=START, end=START + 300 * 60, freeze_minutes=60)


@pytest.fixture
def board(tmp_path):
    def board(*attempts, frozen=False):
        ids = {user.name: user.id for user in USERS}
        with closing(Store(Path(tempfile.mkdtemp(dir=tmp_path)))) as store:
            for number, (name, problem, minute, verdict) in enumerate(attempts):
                store.write(
                    "INSERT INTO submissions VALUES (NULL, ?, ?, ?, 'c', ?, 0, ?, ?, 0, NULL)",
                    *(number, ids[name], problem, START + 60 * minute, verdict, verdict == "AC"),
                )
            ranked = Scoreboard(store, {}).ranked(RULES, USERS, ["a", "b"], frozen=frozen)
        return [(rank, user.name, row.solved, row.penalty) for rank, user, row in ranked]

    return board


def test_penalty_counts_only_failed_tries_before_the_first_success(board):
    assert board(
        *(("ann", "a", 1, verdict) for verdict in ("WA", "CE", "JE", "TLE")),
        ("ann", "a", 10.9, "AC"),
        ("ann", "a", 11, "WA"),
        ("ann", "b", 12, "WA"),
        ("bob", "b", 49, "AC"),
    ) == [(1, "bob", 1, 49), (2, "ann", 1, 50), (3, "cy", 0, 0)]


def test_a_tie_goes_to_the_earlier_last_success_or_is_shared(board):
    attempts = [("ann", "a", 0, "WA"), ("ann", "a", 10, "AC"), ("bob", "a", 30, "AC")]
    assert board(*attempts, ("cy", "b", 30, "AC")) == [
        (1, "ann", 1, 30),
        (2, "bob", 1, 30),
        (2, "cy", 1, 30),
    ]


def test_organisers_and_submissions_outside_the_contest_do_not_count(board):
    rows = board(("ann", "a", -1, "AC"), ("jury", "a", 1, "AC"), ("bob", "a", 300, "AC"))
    assert [solved for _, _, solved, _ in rows] == [0, 0, 0]


def test_the_freeze_hides_results_from_its_first_moment(board):
    attempts = [("ann", "a", 239.9, "AC"), ("bob", "a", 240, "AC")]
    assert [row[2] for row in board(*attempts, frozen=True)] == [1, 0, 0]
    assert [row[2] for row in board(*attempts)] == [1, 1, 0]
