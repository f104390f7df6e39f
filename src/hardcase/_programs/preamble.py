"""The preprocessor lines that a C++ source opens with, which can be precompiled with its header."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping

from msgspec import Struct

from hardcase._programs.arrange import Arranged

_GAP = rb"(?:\s|//[^\n\\]*+(?:\\(?![ \t\r]*\n)[^\n\\]*+)*+\n|/\*(?:[^*]|\*(?!/))*+\*/)*+"
# One whole line, with its continuations. A comment that runs on past it would not match.
_DIRECTIVE = (
    _GAP + rb"(?P<line>using[ \t]+namespace[ \t]+[\w:]+;[ \t\r]*|#[ \t]*(?P<kind>\w+)[ \t]*"
    rb"(?P<rest>(?:\\\r?\n|\\(?![ \t]+\r?\n)|/\*(?:[^*\n]|\*(?!/))*+\*/|/(?!\*)|[^\n/\\])*+))\n"
)
_KINDS = {None, b"define", b"undef", b"include", b"pragma", b"elif", b"else", b"endif"}
_CONDITIONS = {b"if", b"ifdef", b"ifndef"}
# Saying one of these again changes nothing, and compilers ignore the last four.
_REPEATABLE_PRAGMA = (
    rb"(?:GCC|clang)\s+(?:optimize|target|diagnostic\s+(?:ignored|warning))"
    rb"|comment|warning|(?:end)?region|optimize"
)
_OTHER_PRAGMA = rb"#\s*pragma\s+(?!once)|_Pragma"  # in a header, where we could not repeat it
_INCLUDED = rb'[<"](?:[^>"]*/)?([^>"]+)[>"]'
_DEPENDS_ON_ITS_FILE = rb'__INCLUDE_LEVEL__|__BASE_FILE__|R"|#\s*(?:el)?if.*__LINE__'


class Preamble(Struct, frozen=True):
    """A source, split after the last library header that its opening directives include."""

    directives: bytes  # for the precompiled header
    pragmas: bytes  # to follow it, as g++ does not restore their effect from one
    headers: Mapping[str, bytes]  # the source's own, if the directives may use them
    rest: bytes  # with blank lines in place of the directives
    opens_plainly: bool  # only standard includes come before the header, so it means the usual
    is_plain: bool  # and the directives add nothing to it


def preamble_of(source: Arranged, unit: str, header: str) -> Preamble | None:
    """None unless the file includes the library's `header` before any of its code."""
    content = source.files[unit]
    others = {name: text for name, text in source.files.items() if name != unit}
    own_names = {posixpath.basename(name).encode() for name in source.files}
    if posixpath.basename(header).encode() in own_names:
        return None
    wanted, directive = rb'[<"]%s[>"]' % re.escape(header.encode()), re.compile(_DIRECTIVE)
    directives, pragmas, at, depth = b"", b"", 0, 0
    plain, has_header, opens_plainly, adds_library, uses_own = True, False, False, False, False
    found = None
    while (line := directive.match(content, at)) and _can_be_precompiled(line):
        at, kind, rest = line.end(), line["kind"], line["rest"]
        included = re.match(_INCLUDED, rest) if kind == b"include" else None
        if (included and included[1] in own_names) or b"__has_include" in line["line"]:
            if "/" in unit or any(re.search(_OTHER_PRAGMA, text) for text in others.values()):
                break
            plain, uses_own = False, True
        directives += line["line"] + b"\n"
        depth += (kind in _CONDITIONS) - (kind == b"endif")
        if kind == b"pragma":  # the mark shows whether a condition left this one out
            mark = b"__hardcase_pragma_%d" % len(pragmas)
            directives += b"#define %s\n" % mark
            pragmas += b"#ifdef %s\n%s\n#endif\n" % (mark, line["line"])
        if included and re.match(wanted, rest) and not has_header:
            has_header, opens_plainly, adds_library = True, plain, True
        elif not (included and re.match(rb"<[a-z_]+>", rest)):
            plain = False
            adds_library |= bool(included and re.match(rb"<\w+/", rest))
        if has_header and adds_library and depth == 0:
            blanked = b"\n" * content.count(b"\n", 0, at) + content[at:]
            headers = others if uses_own else {}
            found = Preamble(directives, pragmas, headers, blanked, opens_plainly, plain)
            adds_library = False
    return found


def _can_be_precompiled(line: re.Match[bytes]) -> bool:
    if line["kind"] not in _KINDS | _CONDITIONS or re.search(_DEPENDS_ON_ITS_FILE, line["line"]):
        return False
    needed = {b"pragma": _REPEATABLE_PRAGMA, b"include": _INCLUDED}.get(line["kind"])
    return not needed or bool(re.match(needed, line["rest"]))
