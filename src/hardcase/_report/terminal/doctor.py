"""A diagnosis as terminal text."""

from __future__ import annotations

from hardcase._report.terminal.style import Style
from hardcase._text import visible
from hardcase._workflows.doctor import Diagnosis, LanguageReport


def doctor_text(found: Diagnosis, style: Style) -> str:
    paint = style.red if found.isolation == "none" else style.green
    measured_by = " (measured by psutil)" if found.backend == "psutil" else ""
    lines = [f"sandbox: {paint(found.isolation)}{measured_by}"]
    sections = {
        "passed over": [f"{name}: {reason}" for name, reason in found.passed_over.items()],
        "not protected": found.not_protected,
        "for a better one": found.advice,
    }
    for title, items in sections.items():
        if items:
            lines += [style.dim(f"  {title}"), *(f"    {visible(item)}" for item in items)]
    lines += ["", "languages, each built and run just now"]
    width = max(len(language.id) for language in found.languages)
    lines += [_language_line(language, width, style) for language in found.languages]
    lines += ["", f"jobs: {found.jobs}", visible(f"cache: {found.cache}")]
    return "\n".join([*lines, visible(f"your own languages: {found.languages_file}")])


def _language_line(language: LanguageReport, width: int, style: Style) -> str:
    paint = {"ok": style.green, "missing": style.yellow}.get(language.status, style.red)
    allowance = f"time x{language.time_factor:g}, memory +{language.extra_memory_mib} MiB"
    said = language.message or f"{allowance:25} {language.version[:60] or language.tool}"
    said += f" (each run starts cold: {language.why_cold})" if language.why_cold else ""
    return f"  {paint(f'{language.status:7}')} {visible(language.id):{width}}  {visible(said)}"
