from msgspec.structs import replace

from hardcase._contest.contest_rules import ContestRules
from hardcase._contest.scoreboard import (
    ScoredSubmission,
    first_solves,
    ranked,
    revealed,
    standing_of,
)

START = 6000.0
TEAMS = ("ann", "bob", "cy")
RULES = ContestRules(start=START, end=START + 300 * 60, freeze_minutes=60)


def standings(attempts, frozen=False, rules=RULES, **clocks):
    return {
        team: standing_of(
            rules,
            rules.clock(*clocks.get(team, ())),
            ["a", "b"],
            [
                ScoredSubmission(problem, START + 60 * minute, verdict, verdict == "AC")
                for name, problem, minute, verdict in attempts
                if name == team
            ],
            frozen,
        )
        for team in TEAMS
    }


def board(*attempts, **options):
    rows = ranked(standings(attempts, **options).items())
    return [(rank, name, row.solved, row.penalty) for rank, name, row in rows]


def test_penalty_counts_only_failed_tries_before_the_first_success():
    assert board(
        *(("ann", "a", 1, verdict) for verdict in ("WA", "CE", "JE", "TLE")),
        ("ann", "a", 10.9, "AC"),
        ("ann", "a", 11, "WA"),
        ("ann", "b", 12, "WA"),
        ("bob", "b", 49, "AC"),
    ) == [(1, "bob", 1, 49), (2, "ann", 1, 50), (3, "cy", 0, 0)]


def test_a_tie_goes_to_the_earlier_last_success_or_is_shared():
    attempts = [("ann", "a", 0, "WA"), ("ann", "a", 10, "AC"), ("bob", "a", 30, "AC")]
    assert board(*attempts, ("cy", "b", 30, "AC")) == [
        (1, "ann", 1, 30),
        (2, "bob", 1, 30),
        (2, "cy", 1, 30),
    ]


def test_only_extra_time_lets_a_submission_outside_the_contest_count():
    attempts = [("ann", "a", -1, "AC"), ("bob", "a", 300, "AC"), ("cy", "a", 309, "AC")]
    assert board(*attempts, cy=(None, 10)) == [
        (1, "cy", 1, 309),
        (2, "ann", 0, 0),
        (2, "bob", 0, 0),
    ]


def test_an_own_clock_runs_from_its_start_and_stops_at_the_contest_s_end():
    attempts = [("ann", "a", 159, "AC"), ("ann", "b", 160, "AC"), ("cy", "a", 5, "AC")]
    attempts += [("bob", "a", 299, "AC"), ("bob", "b", 300, "AC")]
    clocks = {"ann": (START + 100 * 60,), "bob": (START + 280 * 60,)}
    assert board(*attempts, rules=replace(RULES, own_minutes=60), **clocks) == [
        (1, "bob", 1, 19),
        (2, "ann", 1, 59),
        (3, "cy", 0, 0),
    ]


def test_the_freeze_hides_results_from_its_first_moment():
    attempts = [("ann", "a", 239.9, "AC"), ("bob", "a", 240, "AC")]
    assert [row[2] for row in board(*attempts, frozen=True)] == [1, 0, 0]
    assert [row[2] for row in board(*attempts)] == [1, 1, 0]


def test_nobody_is_first_while_an_earlier_try_has_no_verdict():
    attempts = [("ann", "a", 2, "AC"), ("bob", "a", 1, None), ("cy", "b", 3, "AC")]
    assert first_solves(standings([*attempts, ("bob", "b", 4, None)]).values()) == {"b": 180}


def test_the_reveal_works_up_from_the_lowest_team_and_ends_at_the_final_ranking():
    attempts = [("ann", "a", 9, "AC"), ("ann", "b", 250, "WA")]
    attempts += [("cy", "a", 250, "AC"), ("cy", "b", 251, "AC"), ("bob", "b", 260, "WA")]
    frozen, final = standings(attempts, frozen=True), standings(attempts)
    shown, steps = revealed(RULES, ["a", "b"], frozen, final, 3)
    assert steps == [("cy", "a"), ("bob", "b"), ("cy", "b"), ("ann", "b")]
    assert [name for _, name, _ in ranked(shown.items())] == ["cy", "ann", "bob"]
    assert shown["ann"].cells["b"].pending == 1
    assert revealed(RULES, ["a", "b"], frozen, final, 4)[0] == final
