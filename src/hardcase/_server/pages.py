"""Where the site's templates and static files are."""

from pathlib import Path

from hardcase._report.html.pages import environment

STATIC = Path(__file__).with_name("static")
template = environment(Path(__file__).with_name("templates"), STATIC).get_template
