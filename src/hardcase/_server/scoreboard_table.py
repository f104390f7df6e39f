"""A scoreboard's rows as HTML."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from hardcase._contest.scoreboard import ScoreCell, Standing
from hardcase._report.html.pages import one_line, points
from hardcase._server.db.tables import SiteContest
from hardcase._server.db.teams import Lineup
from hardcase._server.scoreboard import Scoreboard


def rows_html(
    contest: SiteContest,
    board: Scoreboard,
    rows: Iterable[tuple[int, Lineup, Standing]],
    marked: int | None,
) -> Markup:
    """The row of the team `marked` stands out. Not a template, as a large one would be slow."""
    names, icpc, html = contest.problem_names, contest.kind == "icpc", list[str]()
    for rank, team, row in rows:
        totals = (row.solved, row.penalty) if icpc else (points(row.points),)
        html += (
            f'<tr id="team-{team.id}"' + ' class="me"' * (team.id == marked) + ">",
            f'<td class="number">{rank}</td><th scope="row">{_escaped(team.name)}</th>',
            *(f'<td class="number total">{each}</td>' for each in totals),
            *(_cell(row.cells.get(name), board.first_solves.get(name), icpc) for name in names),
            "</tr>\n",
        )
    return Markup("".join(html))


@lru_cache(4096)
def _escaped(name: str) -> str:
    return str(Markup.escape(one_line(name)))


def _cell(cell: ScoreCell | None, first_s: float | None, icpc: bool) -> str:
    if cell is None or not (cell.tries or cell.pending):
        return "<td></td>"
    is_solved, tries = (
        cell.solved_s is not None,
        f"{cell.tries} tries" if cell.tries != 1 else "1 try",
    )
    score = "" if icpc else points(cell.points)
    if is_solved and (icpc or not cell.pending):
        is_first = cell.solved_s == first_s
        kind, sign = ("AC first", "\u2605") if is_first else ("AC", "\u2713")
        figure, note = score or cell.solved_minute, f"{sign} try {cell.tries}"
    elif cell.pending:
        kind, figure, note = "wait", f"{score}?", f"{cell.tries} + {cell.pending} tries"
    else:
        kind, figure, note = "TLE" if cell.points and not icpc else "WA", score or "\u2717", tries
    return f'<td class="cell {kind}">{figure}<small>{note}</small></td>'
