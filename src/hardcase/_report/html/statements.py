"""Statements as one page, or as a part of the site's."""

from __future__ import annotations

from collections.abc import Sequence

from markupsafe import Markup

from hardcase._problem.contest import Contest
from hardcase._report.html.pages import template
from hardcase._statements.handout import Handout
from hardcase._statements.write.html import html_of


def statement_part(handout: Handout, number: int = 1) -> Markup:
    part = template("statement_part.html")
    return Markup(part.render(statement=handout, number=number, html=html_of))


def booklet_page(contest: Contest, handouts: Sequence[Handout]) -> bytes:
    page = template("statement.html")
    html = page.render(contest=contest, statements=handouts, statement_part=statement_part)
    return html.encode("utf-8", "replace")
