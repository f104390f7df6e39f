"""The schema. A change here needs a new format number and a migration.

Times are seconds since the epoch. An id that is shown or sent anywhere is never used again.
"""

# Annotations are evaluated at once here, as SQLAlchemy reads the columns from them.
from typing import Annotated, Any, Literal

from sqlalchemy import JSON, Float, ForeignKey, Index, String, Text, text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from hardcase._contest.contest_rules import ContestRules

ContestKind = Literal["icpc", "points", "assignment"]
Audience = Literal["public", "participants", "organisers"]
EventKind = Literal["contest", "teams", "submissions", "judgements", "clarifications"]

_Id = Annotated[int, mapped_column(primary_key=True)]
_NEW_IDS = {"sqlite_autoincrement": True}


def _part_of(table: str, **options: Any) -> Any:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class StoredRow(DeclarativeBase):
    type_annotation_map = {str: Text, float: Float, Literal: String}  # noqa: RUF012


class Secret(StoredRow):
    __tablename__ = "secrets"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(StoredRow):
    __tablename__, __table_args__ = "users", _NEW_IDS
    id: Mapped[_Id]
    name: Mapped[str]
    folded: Mapped[str] = mapped_column(unique=True)  # the name, as it is compared
    full_name: Mapped[str]
    password_hash: Mapped[str]
    organiser: Mapped[bool]
    hidden: Mapped[bool] = mapped_column(default=False)  # from scoreboards and marks

    @property
    def shown_name(self) -> str:
        return self.full_name or self.name


class SignIn(StoredRow):
    __tablename__ = "sessions"
    digest: Mapped[bytes] = mapped_column(primary_key=True)  # of the cookie
    user_id: Mapped[int] = _part_of("users", index=True)
    expires: Mapped[float]


class ContestProblem(StoredRow):
    __tablename__ = "contest_problems"
    contest_id: Mapped[int] = _part_of("contests", primary_key=True)
    problem: Mapped[str] = mapped_column(primary_key=True)  # its id in the problem set
    position: Mapped[int]
    weight: Mapped[float | None]  # in an assignment's marks; None: its own points


class SiteContest(StoredRow):
    __tablename__, __table_args__ = "contests", _NEW_IDS
    id: Mapped[_Id]
    slug: Mapped[str] = mapped_column(unique=True)  # its name in addresses
    title: Mapped[str]
    kind: Mapped[ContestKind] = mapped_column(default="icpc")
    created: Mapped[float]  # the clock runs from here, if there is no start
    starts: Mapped[float | None]
    ends: Mapped[float | None]  # an assignment's deadline
    zone: Mapped[str] = mapped_column(default="")  # in which times are shown; "": the server's
    own_minutes: Mapped[int | None]
    penalty_minutes: Mapped[int] = mapped_column(default=20)
    freeze_minutes: Mapped[int] = mapped_column(default=0)
    thawed: Mapped[float | None]
    finalized: Mapped[float | None]
    counterexamples: Mapped[bool] = mapped_column(default=False)
    for_everyone: Mapped[bool] = mapped_column(default=True)  # every account takes part
    audience: Mapped[Audience] = mapped_column(default="participants")  # of the scoreboard
    join_code: Mapped[str | None] = mapped_column(unique=True)
    late_days: Mapped[int] = mapped_column(default=0)
    late_percent: Mapped[float] = mapped_column(default=0)
    late_percent_per_day: Mapped[float] = mapped_column(default=0)
    late_at_most: Mapped[float] = mapped_column(default=100)
    attempt: Mapped[Literal["best", "last", "first"]] = mapped_column(default="best")
    takes_every_problem: Mapped[bool] = mapped_column(default=False)  # nobody has chosen them
    # The settings that contest.yaml gives, with spaces between. None: not that file's contest.
    from_file: Mapped[str | None]
    # The file's times that were set aside in format 1; "" until they are first read.
    overridden_times: Mapped[str | None]
    version: Mapped[int] = mapped_column(default=0)  # rises with each change of the settings
    is_configured: Mapped[bool] = mapped_column(default=False)  # an organiser has saved it
    problems: Mapped[list[ContestProblem]] = relationship(
        lazy="selectin", order_by=ContestProblem.position, cascade="all, delete-orphan"
    )

    @property
    def problem_names(self) -> list[str]:
        return [each.problem for each in self.problems]

    @property
    def is_assignment(self) -> bool:
        return self.kind == "assignment"

    @property
    def rules(self) -> ContestRules:
        return ContestRules(
            start=self.created if self.starts is None else self.starts,
            end=self.ends,
            by_points=self.kind != "icpc",
            penalty_minutes=self.penalty_minutes,
            freeze_minutes=self.freeze_minutes,
            own_minutes=self.own_minutes,
            # A deadline lasts to the end of its minute.
            late_s=60 + self.late_days * 86400 if self.is_assignment else 0,
        )


class Team(StoredRow):
    """A row of one contest's scoreboard. Someone who takes part alone is a team with no name."""

    __tablename__, __table_args__ = "teams", _NEW_IDS
    id: Mapped[_Id]
    contest_id: Mapped[int] = _part_of("contests", index=True)
    name: Mapped[str] = mapped_column(default="")
    hidden: Mapped[bool] = mapped_column(default=False)
    started: Mapped[float | None]  # its own clock
    extra_minutes: Mapped[int] = mapped_column(default=0)


class Participation(StoredRow):
    __tablename__ = "participations"
    contest_id: Mapped[int] = _part_of("contests", primary_key=True)
    user_id: Mapped[int] = _part_of("users", primary_key=True, index=True)
    team_id: Mapped[int] = _part_of("teams", index=True)


class Rejudge(StoredRow):
    __tablename__, __table_args__ = "rejudges", _NEW_IDS
    id: Mapped[_Id]
    contest_id: Mapped[int] = _part_of("contests")
    description: Mapped[str]
    created: Mapped[float]
    state: Mapped[Literal["open", "applied", "dropped"]] = mapped_column(default="open")


class Judgement(StoredRow):
    """One grading of a submission. It is stored when it is asked for, and filled in later."""

    __tablename__ = "judgements"
    __table_args__ = (
        Index("current_judgements", "submission_id", unique=True, sqlite_where=text("is_current")),
        _NEW_IDS,
    )
    id: Mapped[_Id]
    submission_id: Mapped[int] = _part_of("submissions", index=True)
    rejudge_id: Mapped[int | None] = _part_of("rejudges", index=True)
    replaces_id: Mapped[int | None]  # in a rejudge: the judgement that was current
    is_current: Mapped[bool]
    has_held: Mapped[bool]  # it is current, or once was
    verdict: Mapped[str | None] = mapped_column(index=True)  # None: it is waiting
    solved: Mapped[bool] = mapped_column(default=False)
    points: Mapped[float] = mapped_column(default=0)
    group_points: Mapped[dict[str, float] | None] = mapped_column(JSON(none_as_null=True))
    most_cpu_s: Mapped[float | None]
    started: Mapped[float | None]
    ended: Mapped[float | None]


class SiteSubmission(StoredRow):
    """One that came by the grading API has neither contest nor user."""

    __tablename__ = "submissions"
    __table_args__ = (Index("own_submissions", "user_id", "contest_id"), _NEW_IDS)
    id: Mapped[_Id]
    token: Mapped[str] = mapped_column(unique=True)
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"), index=True)
    user_id: Mapped[int | None] = _part_of("users")
    problem: Mapped[str]
    language: Mapped[str]
    entry: Mapped[str | None]
    submitted: Mapped[float]
    ignored: Mapped[bool] = mapped_column(default=False)
    user: Mapped[User | None] = relationship(lazy="joined", viewonly=True)
    judgement: Mapped[Judgement] = relationship(
        primaryjoin="and_(SiteSubmission.id == Judgement.submission_id, Judgement.is_current)",
        lazy="joined",
        viewonly=True,
    )


# The next three are apart from the rest, so that lists and scoreboards read little.
class SubmittedFile(StoredRow):
    __tablename__ = "files"
    submission_id: Mapped[int] = _part_of("submissions", primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class JudgementReport(StoredRow):
    __tablename__ = "reports"
    judgement_id: Mapped[int] = _part_of("judgements", primary_key=True)
    document: Mapped[bytes]  # see report.py


class Explanation(StoredRow):
    """Why a submission fails: a small input, or how its time grows."""

    __tablename__ = "explanations"
    judgement_id: Mapped[int] = _part_of("judgements", primary_key=True)
    message: Mapped[str]
    verdict: Mapped[str | None]
    input: Mapped[str | None]
    expected: Mapped[str] = mapped_column(default="")
    got: Mapped[str] = mapped_column(default="")
    validated: Mapped[bool] = mapped_column(default=True)


class Draft(StoredRow):
    """What a learner has in the editor."""

    __tablename__ = "drafts"
    user_id: Mapped[int] = _part_of("users", primary_key=True)
    contest_id: Mapped[int] = _part_of("contests", primary_key=True)
    problem: Mapped[str] = mapped_column(primary_key=True)
    language: Mapped[str]
    code: Mapped[str]
    input: Mapped[str]
    edited: Mapped[float]


class Clarification(StoredRow):
    """A team's question, or a message of the organisers to one team or to all."""

    __tablename__, __table_args__ = "clarifications", _NEW_IDS
    id: Mapped[_Id]
    contest_id: Mapped[int] = _part_of("contests", index=True)
    user_id: Mapped[int | None] = _part_of("users")  # who asks, or is told; None: everyone
    is_question: Mapped[bool]
    reply_to_id: Mapped[int | None] = mapped_column(
        ForeignKey("clarifications.id", ondelete="SET NULL")
    )
    problem: Mapped[str | None]
    text: Mapped[str]
    sent: Mapped[float]


class Event(StoredRow):
    """That something of a contest has changed. Its present state is in its own table."""

    __tablename__, __table_args__ = "events", _NEW_IDS
    id: Mapped[_Id]
    contest_id: Mapped[int] = _part_of("contests", index=True)
    kind: Mapped[EventKind]
    subject_id: Mapped[int | None]
    user_id: Mapped[int | None]  # whose score it may change. They may have been removed since
    may_withdraw: Mapped[bool] = mapped_column(default=False)  # those who saw it may no longer
    time: Mapped[float]


class DoneAction(StoredRow):
    """A form that has had its effect, and the answer to give if it is sent again."""

    __tablename__ = "actions"
    key: Mapped[str] = mapped_column(primary_key=True)
    location: Mapped[str]
    message: Mapped[str]
    time: Mapped[float] = mapped_column(index=True)


class StoredExecution(StoredRow):
    """One of Judge0's submissions. Request and result are JSON, with Judge0's own fields."""

    __tablename__ = "runs"
    token: Mapped[str] = mapped_column(primary_key=True)
    created: Mapped[float] = mapped_column(index=True)
    size: Mapped[int]  # in bytes; before the two large columns, so that it is quick to read
    request: Mapped[bytes]
    result: Mapped[bytes | None]
