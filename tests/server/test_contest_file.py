"""contest.yaml beside the site: each setting has one source, and nothing opens early."""

import pytest
from batch.classroom import RIGHT, SUM_YAML
from server.running import Server, fields_of, in_minutes, make_problem_set, text_of
from support import write_tree


@pytest.mark.slow
def test_the_file_decides_what_it_states_and_a_new_contest_leaves_the_old_one(tmp_path):
    def describe(problems, start, title="Weekly"):
        text = (
            f"format: 1\ntitle: {title}\nproblems: {problems}\nstart: {start}\nduration: '5:00'\n"
        )
        write_tree(tmp_path, {"contest.yaml": text})

    first, start = "/contests/weekly", in_minutes(-30)
    describe("[sum]", start)
    with Server(make_problem_set(tmp_path)) as server:
        organiser = server.organiser()
        (ann,) = server.learners(organiser, "ann")
        ann.solve(first, "sum", RIGHT)
        assert organiser.get(f"/organiser{first}/settings").text.count("From contest.yaml") == 4
        page = organiser.change(
            first, start=-500, title="Other", problems="pair", penalty_minutes=7
        )
        assert "Weekly is saved" in text_of(page)
        assert "ann 1 30" in text_of(ann.get("/scoreboard"))

        describe("[sum]", start := in_minutes(-19.5))  # a correction
        organiser.get("/organiser")
        assert "ann 1 19" in text_of(ann.get("/scoreboard"))
        describe("[sum]", in_minutes(30))  # it is put off
        assert "weekly-2" not in organiser.get("/organiser").text
        assert ann.get("/problems/sum").status_code == 404
        describe("[sum]", start)
        organiser.get("/organiser")
        describe("[pair]", in_minutes(10**6))  # a slip, and its undoing
        assert "/organiser/contests/weekly-2" in organiser.get("/organiser").text
        describe("[sum]", start)
        assert "weekly-2" not in organiser.get("/organiser").text

        describe("[pair]", in_minutes(7 * 24 * 60), "Second week")
        assert "Second week Upcoming" in text_of(organiser.get("/contests"))
        assert "ann 1 19" in text_of(ann.get(f"{first}/scoreboard"))
        assert "Pair" not in ann.get("/contests/second-week").text
        assert ann.get("/problems/pair").status_code == 404
        assert [each["id"] for each in server.client().get("/api/problems").json()] == ["sum"]
        address = f"/organiser{first}/settings"
        assert "From contest.yaml" not in (page := organiser.get(address)).text
        assert fields_of(page, address)["penalty_minutes"] == ["7"]

        write_tree(tmp_path, {"contest.yaml": "format: 1\nstart: soon\n"})
        assert "contest.yaml cannot be used" in organiser.get("/organiser").text
        assert ann.get("/problems/pair").status_code == 404


def test_a_contest_that_takes_every_problem_gives_up_those_of_a_later_one(tmp_path):
    def statuses():
        return [ann.get(f"/problems/{n}").status_code for n in ("sum", "pair", "third", "next")]

    write_tree(tmp_path, {"problems/third.yaml": SUM_YAML})
    with Server(make_problem_set(tmp_path)) as server:
        organiser = server.organiser()
        (ann,) = server.learners(organiser, "ann")
        assert ann.get("/problems/pair").status_code == 200
        organiser.make_contest(start=60, end=120, problems=["pair"])
        write_tree(tmp_path, {"problems/next.yaml": SUM_YAML})
        organiser.change("/contests/practice", counterexamples="true")
        ann.solve("/contests/practice", "sum", RIGHT)
        assert statuses() == [200, 404, 200, 404]
        later = organiser.make_contest(start=60, end=120, problems=["sum", "third"])
        assert statuses() == [200, 404, 404, 404]  # what has results stays, with a warning
        assert "Sum can be read before this starts" in organiser.get(f"/organiser{later}").text
