"""What was handed in: all of it as a zip, and the programs that resemble each other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from fastapi import APIRouter, Response

from hardcase._contest.gradebook import Cell, gradebook_csv
from hardcase._programs.driver import declarations
from hardcase._programs.outputs import OUTPUTS
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import SiteSubmission
from hardcase._server.downloads import zip_download
from hardcase._server.sources import named_files, stored_source
from hardcase._server.times import shown_time
from hardcase._server.visit import Organising
from hardcase._workflows.batch.similarity.pairs import SimilarSide, Work, similar_pairs, text_of

router = APIRouter(prefix="/organiser/contests/{slug}", include_in_schema=False)

_MOST_PAIRS, _LEAST_SIMILARITY = 30, 0.5
_COLUMNS = ("submission", "username", "name", "problem", "language", "time", "verdict", "points")


@router.get("/sources.zip")
def sources_zip(visit: Organising) -> Response:
    """A folder for each person, with one in it for each submission, and a table of them all."""
    contest = visit.access.contest

    def files() -> Iterator[tuple[str, Iterable[bytes]]]:
        rows: list[list[Cell]] = []
        for each in reversed(visit.db.submissions.latest(Selection(contest_ids=[contest.id]))):
            assert each.user
            verdict = "ignored" if each.ignored else each.judgement.verdict or "waiting"
            for name, content in named_files(stored_source(visit.db, each)).items():
                yield f"{each.user.name}/{each.problem}-{each.id}-{verdict}/{name}", [content]
            time = shown_time(each.submitted, contest.zone, "%Y-%m-%d %H:%M:%S%z")
            rows.append([each.id, each.user.name, each.user.full_name, each.problem, each.language])
            rows[-1] += [time, verdict, each.judgement.points]
        yield "submissions.csv", gradebook_csv(_COLUMNS, rows)

    return zip_download(f"{contest.slug}-sources", files())


@router.get("/similar")
def similar_work_page(visit: Organising) -> Response:
    """Compares each team's best submission to each problem: the latest, of several as good."""
    contest, service = visit.access.contest, visit.service
    teams = {m.id: team for team in service.scoreboards.teams(contest) for m in team.members}
    pairs = []
    for name in contest.problem_names:
        best: dict[int, SiteSubmission] = {}
        which = Selection(contest_ids=[contest.id], problem=name, without_ignored=True)
        for each in sorted(visit.db.submissions.latest(which), key=lambda s: -s.judgement.points):
            if each.user_id in teams and each.language != OUTPUTS:
                best.setdefault(teams[each.user_id].id, each)
        works = [
            Work(
                str(s.id), str(team), s.language, text_of(visit.db.submissions.files(s.id).values())
            )
            for team, s in best.items()
        ]
        problem = service.problem_set.get(name).problem
        starters = list(declarations(problem.judging.task).values()) if problem else []
        pairs += similar_pairs(name, works, starters, _MOST_PAIRS, _LEAST_SIMILARITY)
    return visit.page(
        "organiser/similar",
        pairs=sorted(pairs, key=lambda pair: -pair.similarity)[:_MOST_PAIRS],
        team_names={str(team.id): team.name for team in teams.values()},
        pieces=_pieces,
    )


def _pieces(side: SimilarSide) -> Iterator[tuple[str, str]]:
    """The text, as what is its own and what is shared in turn."""
    text, done = side.works[0].text, 0
    for start, end in side.shared:
        yield text[done:start], text[start:end]
        done = end
    yield text[done:], ""
