"""Asking and answering questions, and who may read which."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from hardcase._server.access import ContestAccess
from hardcase._server.db import Database
from hardcase._server.db.tables import Clarification
from hardcase._server.refusals import RefusedError
from hardcase._server.service import Service
from hardcase._text import storable

_MOST_CHARACTERS = 5000


def visible_to(db: Database, access: ContestAccess, after: int = 0) -> Sequence[Clarification]:
    """A message about a problem is hidden for as long as the problems are."""
    if access.is_organiser:
        return db.clarifications.all(access.contest.id, after)
    if not access.may_enter:
        return []
    messages = db.clarifications.for_team(access.contest.id, access.team_id, after)
    return [each for each in messages if access.sees_problems or each.problem is None]


def threads_of(messages: Sequence[Clarification]) -> list[list[Clarification]]:
    """Each question with its answers, and each announcement alone. Open questions come first."""
    threads: dict[int | None, list[Clarification]] = {}
    for each in messages:
        threads.setdefault(each.reply_to_id if each.reply_to_id in threads else each.id, []).append(
            each
        )
    return sorted(threads.values(), key=lambda each: (not each[-1].is_question, -each[-1].id))


def ask(
    service: Service, access: ContestAccess, user_id: int, text: str, problem: str | None
) -> Clarification:
    if access.team is None:
        raise RefusedError(403, "only those who take part can ask")
    question = _message(access, text, problem)
    service.limit_rate("6 per minute", "questions", user_id)
    question.is_question, question.user_id = True, user_id
    service.db.clarifications.add(question)
    return question


def tell(
    db: Database,
    access: ContestAccess,
    text: str,
    problem: str | None,
    *,
    reply_to_id: int | None = None,
    to_user_id: int | None = None,
    to_all: bool = False,
) -> Clarification:
    """An answer goes to the team that asked. If it goes `to_all`, it quotes the question."""
    message = _message(access, text, problem)
    message.user_id, message.reply_to_id = to_user_id, reply_to_id
    if reply_to_id is not None:
        question = next((each for each in visible_to(db, access) if each.id == reply_to_id), None)
        if question is None:
            raise RefusedError(404, "there is no such question")
        message.problem = question.problem
        message.user_id = None if to_all else to_user_id or question.user_id
        if to_all:
            message.text = f"{textwrap.indent(question.text, '> ')}\n\n{message.text}"
    db.clarifications.add(message)
    return message


def _message(access: ContestAccess, text: str, problem: str | None) -> Clarification:
    text = storable(text).replace("\r\n", "\n").strip()
    if not 0 < len(text) <= _MOST_CHARACTERS:
        raise RefusedError(422, f"a message has 1 to {_MOST_CHARACTERS:,} characters")
    if problem is not None and problem not in access.problem_names:
        raise RefusedError(422, "the contest has no such problem")
    return Clarification(
        contest_id=access.contest.id, is_question=False, problem=problem, text=text
    )
