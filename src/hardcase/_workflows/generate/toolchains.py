"""Noticing that a compiler or its flags have changed since the data was last generated here.

The manifest is the same on every machine, so this is remembered in the user's cache instead.
"""

from __future__ import annotations

from contextlib import suppress

from hardcase import _cache
from hardcase._errors import HardcaseError
from hardcase._formats.native.manifest import Manifest
from hardcase._judging.engine import Engine
from hardcase._judging.generators import generator_source
from hardcase._problem.model import Problem
from hardcase._problem.plan import Plan
from hardcase._programs.languages import language_of
from hardcase._programs.references import reference_source

_KIND = "generated"


def fingerprints(engine: Engine, problem: Problem, plan: Plan) -> dict[str, str]:
    """By language. One that is absent is left out: it is missed only if something must be run."""
    paths = {recipe.generator for recipe in plan.recipes if recipe.generator}
    sources = [generator_source(problem, path) for path in paths if path.exists()]
    if problem.authoring.main_reference:
        sources.append(reference_source(problem.authoring.main_reference))
    found = {}
    for source in sources:
        with suppress(HardcaseError):
            language = language_of(source).id
            found[language] = engine.fingerprint(language)
    return found


def have_changed(manifest: Manifest, toolchains: dict[str, str]) -> bool:
    content = manifest.encode()
    return any(
        _cache.lookup(_KIND, _cache.content_key(content, language))
        and not _cache.lookup(_KIND, _cache.content_key(content, language, fingerprint))
        for language, fingerprint in toolchains.items()
    )


def remember(manifest: Manifest, toolchains: dict[str, str]) -> None:
    content = manifest.encode()
    for language, fingerprint in toolchains.items():
        for parts in ((language, fingerprint), (language,)):
            _cache.obtain(_KIND, _cache.content_key(content, *parts), lambda folder: None)
