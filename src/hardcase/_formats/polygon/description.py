"""Reading Polygon's XML files."""

from __future__ import annotations

import math
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError, fromstring

from hardcase._files.package_folder import PackageFolder
from hardcase._formats.foreign import package_program
from hardcase._problem.programs import Source

PROBLEM_XML = "problem.xml"


def read_xml(folder: PackageFolder, name: str) -> Element:
    text = folder.text(name).lstrip()
    if "<!ENTITY" in text:
        raise folder.error(name, "it defines entities, which Polygon never does")
    try:
        return fromstring(text)
    except ParseError as cause:
        raise folder.error(name, f"it is not XML: {cause}") from cause


def number(folder: PackageFolder, text: str | None, what: str, most: float = 1e15) -> float:
    with suppress(TypeError, ValueError):
        if math.isfinite(value := float(text or "")) and 0 <= value <= most:
            return value
    raise folder.error(PROBLEM_XML, f"{what} must be a number from 0 to {most:g}, not {text!r:.40}")


def source_of(parent: Element) -> tuple[str, str | None]:
    """A program's path, and its language where the ending does not tell."""
    source = parent.find("source")
    path, kind = (
        (source.get("path", ""), source.get("type", "")) if source is not None else ("", "")
    )
    if not kind.startswith("python"):
        return path, None
    if kind.startswith(("python.2", "python.pypy2")):
        return path, "python2"
    return path, "pypy" if "pypy" in kind else "python"


def program_of(folder: PackageFolder, parent: Element) -> Source:
    path, language = source_of(parent)
    if not path:
        raise folder.error(PROBLEM_XML, f"the {parent.tag} has no source, and binaries are not run")
    return package_program(folder, path, language)
