"""The pages of someone who solves problems."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query, Response, UploadFile
from markupsafe import Markup
from msgspec.structs import replace
from starlette.concurrency import run_in_threadpool

from hardcase._blob import EMPTY
from hardcase._errors import HardcaseError
from hardcase._files.decoding import decode_text
from hardcase._files.zips import is_zip
from hardcase._judging.grade import GradeOptions, grade
from hardcase._judging.results import Result, Verdict
from hardcase._problem.in_memory import input_blob
from hardcase._problem.model import Case, Problem, Source
from hardcase._programs.languages import language_for_file
from hardcase._programs.outputs import OUTPUTS
from hardcase._report.html.feedback import learners_view
from hardcase._report.html.grade import result_values
from hardcase._server.pages import template
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service, installed_languages, languages_for, source_for
from hardcase._server.submissions import MOST_WAITING_BY_USER
from hardcase._server.visit import FormText, SignedIn, SignedInForm, Visit

router = APIRouter(include_in_schema=False)

Number = Annotated[int, Path(ge=0, lt=2**62)]
_PAGE_ROWS = 50
_OUTPUT_BYTES_SHOWN = 1000
_CELLS = template("scoreboard_cells.html")
_LISTING = "SELECT submissions.*, users.name FROM submissions JOIN users ON users.id = user"


@router.get("/")
def problems_page(visit: SignedIn) -> Response:
    best = visit.service.store.rows(
        "SELECT problem, max(solved) FROM submissions WHERE user = ? AND verdict IS NOT NULL"
        " GROUP BY problem",
        visit.user.id,
    )
    problems = visit.service.problems(privileged=visit.user.organiser).values()
    return visit.page("problems", problems=problems, solved=dict(map(tuple, best)))


@router.get("/problems/{name}")
def problem_page(visit: SignedIn, name: str) -> Response:
    return _problem_page(visit, name)


@router.post("/problems/{name}")
async def run_or_submit(
    visit: SignedInForm,
    name: str,
    action: FormText = "submit",
    language: FormText = "",
    code: FormText = "",
    given: FormText = "",
    file: UploadFile | None = None,
) -> Response:
    """Whatever goes wrong, the page comes back with the learner's code in it."""
    service, user = visit.service, visit.user
    _, problem = await run_in_threadpool(service.problem, name, privileged=user.organiser)
    content = code.replace("\r\n", "\n").encode("utf-8", "replace")
    if file and file.filename:
        content, named = await file.read(), language_for_file(file.filename)
        chosen = next((each for each in installed_languages() if each.id == language), None)
        language = named.id if named and not (chosen and chosen.owns(file.filename)) else language
    text = code if is_zip(content) else decode_text(content).text
    page = partial(_problem_page, visit, name, code=text, language=language, given=given)
    try:
        source = await run_in_threadpool(source_for, problem, content, language)
        if action == "submit":
            service.limit_rate("10 per minute", "submissions", user.id)
            row, _ = await run_in_threadpool(service.submissions.submit, user.id, name, source)
            return visit.redirect(f"/my/{row['id']}")
        if source.language == OUTPUTS:
            raise RefusedError(422, "outputs cannot be run: submit them")
        service.limit_rate("20 per minute", "runs", user.id)
        service.queue.check_room(user.id, MOST_WAITING_BY_USER)
        own = given if action == "input" else None
        done = service.queue.add(user.id, lambda: _trial(service, problem, source, own))
        return await run_in_threadpool(page, trial=await asyncio.wrap_future(done))
    except RefusedError as refusal:
        return await run_in_threadpool(page, refusal)


def _trial(service: Service, problem: Problem, source: Source, own_input: str | None) -> Result:
    """Run on the samples, or on the learner's own input. No secret test is in reach."""
    samples = tuple(case for case in problem.judging.cases if case.public)
    if own_input is None and not samples:
        raise RefusedError(422, "this problem has no samples to run")
    own = () if own_input is None else (Case("your input", input_blob(own_input), EMPTY, True),)
    limits = replace(problem.judging.limits, time_s=problem.judging.limits.time_s or 10.0)
    public = problem.with_judging(
        cases=() if own else samples, scoring=None, limits=limits
    ).with_authoring(unanswered=own)
    options = GradeOptions(run_all=True, unanswered=True, evidence="all", diagnose=True)
    service.engine.toolchains.forget_missing()
    try:
        result = grade(service.engine, public, source, options)
    except HardcaseError as cause:
        raise RefusedError(422, str(cause)) from cause
    if result.verdict is Verdict.JE:  # its message may quote the problem's own programs
        raise RefusedError(
            422, "the judge could not run this; if the input is yours, write it as the samples are"
        )
    return result


def _problem_page(
    visit: Visit, name: str, refusal: RefusedError | None = None, **shown: object
) -> Response:
    served, problem = visit.service.problem(name, privileged=visit.user.organiser)
    history = visit.service.store.rows(
        f"{_LISTING} WHERE user = ? AND problem = ? ORDER BY submissions.id DESC LIMIT 10",
        visit.user.id,
        name,
    )
    latest = visit.service.store.row(
        "SELECT language FROM submissions WHERE user = ? AND (language != ? OR problem = ?)"
        " ORDER BY id DESC LIMIT 1",
        visit.user.id,
        OUTPUTS,
        name,
    )
    values = {"code": "", "given": "", "language": latest[0] if latest else "python", "trial": None}
    return visit.page(
        "problem",
        refusal.status if refusal else 200,
        served=served,
        languages=languages_for(problem),
        takes_outputs=problem.judging.task.takes_outputs,
        submissions=history,
        error=str(refusal or ""),
        **(values | shown),
    )


@router.get("/my")
def history_page(
    visit: SignedIn,
    before: Annotated[int, Query(ge=0, lt=2**62)] = 2**62 - 1,
    problem: str = "",
    name: str = "",
) -> Response:
    """An organiser sees everyone's, and may narrow them to a name."""
    name = name if visit.user.organiser else visit.user.name
    named = visit.service.accounts.named(name) if name else None
    rows = visit.service.store.rows(
        f"{_LISTING} WHERE submissions.id < ? AND {'user = ?' if name else '? = 0'}"
        f" AND ? IN ('', problem) ORDER BY submissions.id DESC LIMIT {_PAGE_ROWS + 1}",
        before,
        named.id if named else 0,
        problem,
    )
    older = rows[_PAGE_ROWS - 1]["id"] if len(rows) > _PAGE_ROWS else None
    return visit.page(
        "history", submissions=rows[:_PAGE_ROWS], older=older, problem=problem, name=name
    )


@router.get("/my/{number}")
def submission_page(visit: SignedIn, number: Number) -> Response:
    service, row = visit.service, _own_submission(visit, number)
    searching = number in service.submissions.searching.values()  # first, lest it end in between
    source, result, counterexample = service.submissions.contents(row)
    served = service.problem_set.current().problems.get(row["problem"])
    title = served.title if served else row["problem"]
    if result is None:
        total = len(served.problem.judging.cases) if served and served.problem else 0
        progress = service.submissions.progress.get(number)
        return visit.page("waiting", row=row, title=title, progress=progress, total=total)
    deciding = next((case for case in result.cases if case.verdict is result.verdict), None)
    cause = result.likely_cause if visit.user.organiser or not deciding or deciding.public else ""
    secret = [case.verdict for case in result.cases if not case.public]
    view, fault = (result, "") if visit.user.organiser else learners_view(result)
    values = result_values(
        name=f"Submission {number}" + f" by {row['name']}" * (row["user"] != visit.user.id),
        problem=title,
        verdict=result.verdict,
        result=view,
        files=_listings(source),
        fault=fault,
        notes=[f"likely cause: {cause}"] * bool(cause),
        secret_verdicts=secret if view and view is not result else (),
    )
    return visit.page(
        "submission",
        row=row,
        counterexample=counterexample if _may_ask(visit, row) else None,
        may_ask=_may_ask(visit, row),
        searching=searching,
        **values,
    )


@router.post("/my/{number}/counterexample")
def ask_for_counterexample(visit: SignedInForm, number: Number) -> Response:
    row = _own_submission(visit, number)
    if not _may_ask(visit, row):
        raise RefusedError(403, "the organiser does not allow that here")
    visit.service.limit_rate("5 per minute", "searches", visit.user.id)
    visit.service.submissions.ask_for_counterexample(visit.user.id, row)
    return visit.redirect(f"/my/{number}")


@router.get("/scoreboard")
def scoreboard_page(visit: SignedIn) -> Response:
    organiser = visit.user.organiser
    problems = list(visit.service.problems(privileged=organiser).values())
    rows = visit.service.scoreboard(frozen=not organiser) if problems else []
    icpc = visit.service.rules().scoreboard == "icpc"
    for _, _, row in rows:
        row.cells_html = row.cells_html or Markup(_CELLS.render(row=row, icpc=icpc))
    return visit.page("scoreboard", problems=problems, standings=rows)


def _listings(source: Source) -> dict[str, bytes]:
    if list(source.files) == ["main"]:
        return {source.language or "": source.files["main"]}
    most = _OUTPUT_BYTES_SHOWN
    return {
        name + " (its beginning)" * (len(content) > most): content[:most]
        for name, content in source.files.items()
    }


def _own_submission(visit: Visit, number: int) -> Any:
    """Another's submission looks like none at all. So does one of a problem that is hidden."""
    row = visit.service.store.row(f"{_LISTING} WHERE submissions.id = ?", number)
    own = row and row["user"] == visit.user.id and visit.service.rules().has_started
    if not row or not (own or visit.user.organiser):
        raise RefusedError(404, "there is no such submission")
    return row


def _may_ask(visit: Visit, row: Any) -> bool:
    allowed = visit.user.organiser or visit.service.rules().counterexamples
    return allowed and row["language"] != OUTPUTS and row["verdict"] in (Verdict.WA, Verdict.RTE)
