"""Noticing that a compiler or its flags have changed since the data was last generated here.

The manifest is the same on every machine, so this is remembered in the user's cache instead.
"""

from __future__ import annotations

from collections.abc import Mapping

from hardcase import _cache
from hardcase._formats.native.manifest import Manifest

_KIND = "generated"


def have_changed(manifest: Manifest, toolchains: Mapping[str, str]) -> bool:
    content = manifest.encode()
    return any(
        _cache.lookup(_KIND, _cache.content_key(content, language))
        and not _cache.lookup(_KIND, _cache.content_key(content, language, fingerprint))
        for language, fingerprint in toolchains.items()
    )


def remember(manifest: Manifest, toolchains: Mapping[str, str]) -> None:
    content = manifest.encode()
    for language, fingerprint in toolchains.items():
        for parts in ((language, fingerprint), (language,)):
            _cache.obtain(_KIND, _cache.content_key(content, *parts), lambda folder: None)
