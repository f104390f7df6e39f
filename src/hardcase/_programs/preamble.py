"""The preprocessor lines that a C++ source opens with, which can be precompiled with its header."""

from __future__ import annotations

import posixpath
import re

from msgspec import Struct

from hardcase._programs.arrange import Arranged

_GAP = rb"(?:\s|//[^\n\\]*+(?:\\(?![ \t\r]*\n)[^\n\\]*+)*+\n|/\*(?:[^*]|\*(?!/))*+\*/)*+"
# One whole line, with its continuations. A comment that runs on past it would not match.
_DIRECTIVE = (
    _GAP + rb"(?P<line>#[ \t]*(?P<kind>\w+)[ \t]*"
    rb"(?P<rest>(?:\\\r?\n|\\(?![ \t]+\r?\n)|/\*(?:[^*\n]|\*(?!/))*+\*/|/(?!\*)|[^\n/\\])*+))\n"
)
_KINDS = {b"define", b"undef", b"include", b"pragma", b"elif", b"else", b"endif"}
_CONDITIONS = {b"if", b"ifdef", b"ifndef"}
# Saying one of these again changes nothing, and compilers ignore the last four.
_REPEATABLE_PRAGMA = (
    rb"(?:GCC|clang)\s+(?:optimize|target|diagnostic\s+(?:ignored|warning))"
    rb"|comment|warning|(?:end)?region|optimize"
)
_DEPENDS_ON_ITS_FILE = rb'__has_include|__INCLUDE_LEVEL__|__BASE_FILE__|R"|#\s*(?:el)?if.*__LINE__'


class Preamble(Struct, frozen=True):
    """A source, split after the last library header that its opening directives include."""

    directives: bytes  # for the precompiled header
    pragmas: bytes  # to follow it, as g++ does not restore their effect from one
    rest: bytes  # with blank lines in place of the directives
    opens_plainly: bool  # only standard includes come before the header, so it means the usual
    is_plain: bool  # and the directives add nothing to it


def preamble_of(source: Arranged, unit: str, header: str) -> Preamble | None:
    """None unless the file includes the library's `header` before any of its code."""
    content, own = source.files[unit], {posixpath.basename(name).encode() for name in source.files}
    if posixpath.basename(header).encode() in own:
        return None
    wanted, directive = rb'[<"]%s[>"]' % re.escape(header.encode()), re.compile(_DIRECTIVE)
    directives, pragmas, at, depth = b"", b"", 0, 0
    plain, has_header, opens_plainly, adds_library, found = True, False, False, False, None
    while (line := directive.match(content, at)) and _can_be_precompiled(line, own):
        at, kind, rest = line.end(), line["kind"], line["rest"]
        directives += line["line"] + b"\n"
        depth += (kind in _CONDITIONS) - (kind == b"endif")
        if kind == b"pragma":  # the mark shows whether a condition left this one out
            mark = b"__hardcase_pragma_%d" % len(pragmas)
            directives += b"#define %s\n" % mark
            pragmas += b"#ifdef %s\n%s\n#endif\n" % (mark, line["line"])
        if kind == b"include" and re.match(wanted, rest) and not has_header:
            has_header, opens_plainly, adds_library = True, plain, True
        elif kind != b"include" or not re.match(rb"<[a-z_]+>", rest):
            plain = False
            adds_library |= kind == b"include" and bool(re.match(rb"<\w+/", rest))
        if has_header and adds_library and depth == 0:
            blanked = b"\n" * content.count(b"\n", 0, at) + content[at:]
            found, adds_library = (
                Preamble(directives, pragmas, blanked, opens_plainly, plain),
                False,
            )
    return found


def _can_be_precompiled(line: re.Match[bytes], own_files: set[bytes]) -> bool:
    if line["kind"] not in _KINDS | _CONDITIONS or re.search(_DEPENDS_ON_ITS_FILE, line["line"]):
        return False
    if line["kind"] == b"pragma":
        return bool(re.match(_REPEATABLE_PRAGMA, line["rest"]))
    if line["kind"] == b"include":
        named = re.match(rb'[<"](?:[^>"]*/)?([^>"]+)[>"]', line["rest"])
        return named is not None and named[1] not in own_files
    return True
