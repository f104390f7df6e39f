"""A problem's page: its statement, the editor and its drafts, trial runs and submitting."""

from __future__ import annotations

import asyncio
import hmac
import time
from functools import partial
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from hardcase._errors import HardcaseError
from hardcase._files.decoding import decode_text
from hardcase._judging.limits import applied_limits
from hardcase._judging.pending_data import with_test_data
from hardcase._problem.model import Problem
from hardcase._problem.programs import Source
from hardcase._programs.driver import declarations
from hardcase._programs.language import Language
from hardcase._programs.languages import language_for_file, language_named
from hardcase._programs.outputs import OUTPUTS
from hardcase._server.db.submissions import Selection
from hardcase._server.db.tables import Draft
from hardcase._server.db.users import SESSION_S
from hardcase._server.downloads import zip_download
from hardcase._server.grading import MOST_WAITING_BY_USER
from hardcase._server.refusals import RefusedError
from hardcase._server.routes.submissions import readable_submission
from hardcase._server.sources import LONE_FILE, languages_for, source_for, stored_source
from hardcase._server.trials import error_line, trial_run
from hardcase._server.visit import Bare, Done, InContest, SignedIn, Visit
from hardcase._text import storable

router = APIRouter(include_in_schema=False)

_Copied = Annotated[int | None, Query(alias="from", ge=0, lt=2**62)]
_DraftText = Annotated[str, Field(max_length=1 << 20)]


class SentDraft(BaseModel):
    ticket: str
    age_s: Annotated[float, Field(ge=0)]  # since it was typed: the two clocks may differ
    language: Annotated[str, Field(max_length=100)]
    code: _DraftText
    given: _DraftText


@router.get("/problems/{name}")
def problem_page_of_any_contest(visit: SignedIn, name: str) -> Response:
    return problem_page(_in_contest_with(visit, name), name)


@router.post("/problems/{name}")
async def run_or_submit_in_any_contest(visit: SignedIn, name: str) -> Response:
    return await run_or_submit(await run_in_threadpool(_in_contest_with, visit, name), name)


@router.get("/contests/{slug}/problems/{name}")
def problem_page(visit: InContest, name: str, copied: _Copied = None) -> Response:
    return _page(visit, name, copied)


@router.post("/contests/{slug}/problems/{name}")
async def run_or_submit(visit: InContest, name: str) -> Response:
    service, user, sent = visit.service, visit.user, visit.sent
    problem, source = await run_in_threadpool(_sent_source, visit, name)
    if (action := sent.get("action", "submit")) == "submit":
        return await run_in_threadpool(visit.once, partial(_submit, visit, name, source))
    if source.language == OUTPUTS:
        raise RefusedError(422, "outputs cannot be run: submit them")
    service.limit_rate("20 per minute", "runs", user.id)
    service.queue.check_room(user.id, MOST_WAITING_BY_USER)
    own = str(sent.get("given", "")) if action == "input" else None
    run = service.queue.add(user.id, partial(trial_run, service.engine, problem, source, own))
    trial = await asyncio.wrap_future(run)
    shown = {"trial": trial, "error_line": error_line(trial)}
    if visit.wants_part:
        return await run_in_threadpool(partial(visit.page, "trial", **shown))
    visit.request.scope["filled_form"] = visit.request.scope["path"], sent
    return await run_in_threadpool(partial(_page, visit, name, None, **shown))


@router.get("/contests/{slug}/problems/{name}/inputs.zip")
def inputs_of_outputs_task(visit: InContest, name: str) -> Response:
    _, problem = visit.service.problem(visit.access, name)
    if not problem.judging.task.takes_outputs:
        raise RefusedError(404, "this problem's inputs are secret")
    visit.service.limit_rate("10 per minute", "downloads", visit.user.id)
    try:
        cases = with_test_data(visit.service.engine, problem).judging.cases
    except HardcaseError as cause:  # its words may quote the problem's own programs
        raise RefusedError(503, "the inputs could not be made; tell the organiser") from cause
    return zip_download(f"{name}-inputs", ((f"{c.name}.in", c.input.chunks()) for c in cases))


@router.post("/drafts", status_code=204)
def keep_draft(visit: Bare, draft: SentDraft) -> None:
    """A ticket lets its holder write one draft and read nothing. It outlasts the session.

    So what was typed after a session had ended still reaches its owner, from whichever page that
    browser shows next, and need not stay in the browser for its next user to find.
    """
    signature, _, claim = storable(draft.ticket).partition(" ")
    if not hmac.compare_digest(signature.encode(), visit.signature(f"draft {claim}").encode()):
        raise RefusedError(403, "this ticket is not ours")
    user_id, contest_id, expires, problem = claim.split(" ", 3)
    if int(expires) < time.time():
        raise RefusedError(403, "this ticket has run out")
    visit.service.limit_rate("120 per minute", "drafts", user_id)
    visit.db.users.keep_draft(
        Draft(
            user_id=int(user_id),
            contest_id=int(contest_id),
            problem=problem,
            language=storable(draft.language),
            code=storable(draft.code),
            input=storable(draft.given),
            edited=time.time() - draft.age_s,
        )
    )


def _in_contest_with(visit: Visit, name: str) -> Visit:
    """For an address that names no contest: one in which it counts, else any that has it."""
    main = visit.service.main_contest()
    having = [
        a for a in visit.service.accesses(visit.user) if a.may_enter and name in a.problem_names
    ]
    if not having:
        raise RefusedError(404, "there is no such problem")
    visit.access = min(having, key=lambda each: (each.phase == "over", each.contest.id != main.id))
    return visit


def _sent_source(visit: Visit, name: str) -> tuple[Problem, Source]:
    """A file takes the place of the text, and its ending tells its language."""
    _, problem = visit.service.problem(visit.access, name)
    language, file = str(visit.sent.get("language", "")), visit.sent.get("file")
    content = str(visit.sent.get("code", "")).replace("\r\n", "\n").encode("utf-8", "replace")
    if file and not isinstance(file, str) and file.filename:
        content, named = file.file.read(), language_for_file(file.filename)
        chosen = language_named(language)
        language = named.id if named and not (chosen and chosen.owns(file.filename)) else language
    return problem, source_for(problem, content, language)


def _submit(visit: Visit, name: str, source: Source) -> Done:
    visit.service.limit_rate("10 per minute", "submissions", visit.user.id)
    submission, _ = visit.service.grading.submit(
        name, source, visit.access.contest.id, visit.user.id
    )
    return Done(f"/my/{submission.id}")


def _page(visit: Visit, name: str, copied: int | None, **shown: object) -> Response:
    db, access, user = visit.db, visit.access, visit.user
    served, problem = visit.service.problem(access, name)
    own = Selection(contest_ids=[access.contest.id], user_ids=visit.teammate_ids, problem=name)
    history = db.submissions.latest(own, 5)
    draft = db.users.draft(user.id, access.contest.id, name)
    if draft is None:
        latest = history or db.submissions.latest(Selection(user_ids=[user.id]), 5)
        language = next((s.language for s in latest if s.language != OUTPUTS), "python")
        draft = Draft(language=language, code="", input="")
    copy = None
    if copied is not None:
        source = stored_source(db, readable_submission(visit, copied)[0])
        if LONE_FILE not in source.files:
            raise RefusedError(422, "that submission has several files, and the editor holds one")
        copy = source.language, decode_text(source.files[LONE_FILE]).text
    languages, timed = languages_for(problem), visit.service.with_time_limit(served)
    claim = f"{user.id} {access.contest.id} {int(time.time()) + SESSION_S} {name}"
    return visit.page(
        "problem",
        served=served,
        address=f"{access.address}/problems/{quote(name)}",
        languages=languages,
        limits={each.id: _limits(timed, problem, each) for each in languages},
        starters=_starter_code(problem),
        takes_outputs=problem.judging.task.takes_outputs,
        submissions=history,
        draft=draft,
        copy=copy,
        draft_key=visit.signature(f"key {user.id} {access.contest.id} {name}")[:24],
        ticket=f"{visit.signature(f'draft {claim}')} {claim}",
        **({"trial": None} | shown),
    )


def _limits(timed: Problem | None, problem: Problem, language: Language) -> str:
    if language.id == OUTPUTS:
        return ""
    try:
        limits = applied_limits(timed or problem, language, None if timed else 1.0)
    except HardcaseError:  # grading says what is wrong
        return ""
    time_limit = f"{limits.time_s:g} s" if timed else "A time limit that is being measured,"
    return f"{time_limit} and {limits.memory_mib} MiB a test"


def _starter_code(problem: Problem) -> dict[str, str]:
    return {
        language: f"{text}\n    \n" if text.endswith(":") else f"{text} {{\n    \n}}\n"
        for language, text in declarations(problem.judging.task).items()
    }
