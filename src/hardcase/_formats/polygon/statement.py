"""A package's statement and samples, in English if it has that."""

from __future__ import annotations

from xml.etree.ElementTree import Element

from hardcase._files.package_folder import PackageFolder
from hardcase._problem.model import Problem, Sample

_SECTIONS = ("legend", "input", "output", "interaction", "scoring", "notes")


def with_statement(problem: Problem, folder: PackageFolder, document: Element) -> Problem:
    titles = {n.get("language", ""): n.get("value", "") for n in document.iterfind("names/name")}
    language = "english" if "english" in titles else next(iter(titles), "")
    if not language.isalpha():
        return problem
    home, parts = f"statement-sections/{language}", []
    for section in _SECTIONS:
        if folder.find(f"{home}/{section}.tex") and (text := folder.text(f"{home}/{section}.tex")):
            heading = f"\\section*{{{section.capitalize()}}}\n" * (section != "legend")
            parts.append(heading + text.replace("$$$", "$").strip())
    samples = (
        Sample(folder.text(name.removesuffix(".a")), folder.text(name))
        for name in folder.names(f"{home}/example.*.a")
        if folder.find(name.removesuffix(".a"))
    )
    return problem.with_presentation(
        title=titles[language],
        statement="\n\n".join(parts),
        markup="latex",
        samples=tuple(samples),
        image_folders=(folder.root / home, folder.root / "statements" / language, folder.root),
    )
