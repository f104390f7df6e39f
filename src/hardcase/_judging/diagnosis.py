"""A likely cause for a failure, where the evidence is plain. It never changes a verdict."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator

from msgspec.structs import replace

from hardcase._blob import Blob
from hardcase._judging.results import Result, Verdict
from hardcase._problem.model import Case, Problem
from hardcase._problem.programs import Source
from hardcase._programs.advice import setup_warnings
from hardcase._programs.languages import language_of
from hardcase._text import decode, visible

_HEAD_BYTES = 1 << 20
_HIDDEN_CHARACTERS = {
    "\x1a": "a Ctrl-Z, with which old editors end a file",
    "\xa0": "a no-break space, as text copied from a page has",
    "\u202f": "a narrow no-break space, as text copied from a page has",
    "\u2009": "a thin space, as text copied from a page has",
    "\u200b": "a zero-width space",
    "\u3000": "an ideographic space",
    "\ufeff": "a byte-order mark in its middle",
    "\u2212": "a typographic minus sign in place of -",
}
_FILE_NAME = r"""\(\s*["']([\w./-]+\.\w+)["']"""
_WRITES_FILE = (
    rf"""(?:open{_FILE_NAME}\s*,\s*["']w|(?:ofstream\s*\w*|FileWriter|PrintWriter"""
    rf"|FileOutputStream|writeFileSync|File::create|os\.Create)\s*{_FILE_NAME})"
)
_READS_FILE = (
    rf"""(?:open{_FILE_NAME}\s*(?:\)|,\s*["']r)|(?:ifstream\s*\w*|FileReader|new\s+File"""
    rf"|FileInputStream|readFileSync|File::open|os\.Open)\s*{_FILE_NAME})"
)
# Templates open files only on their author's machine, inside #if or behind a comment.
_INACTIVE_CODE = (
    r"(?ms)^[ \t]*#[ \t]*if(?:n?def)?\b.*?^[ \t]*#[ \t]*endif|/\*.*?\*/|(?://|# )[^\n]*"
)


def diagnosed(problem: Problem, source: Source, result: Result) -> Result:
    """Add a likely cause, and a warning if the failed test's own files may be to blame."""
    failed = next((each for each in result.cases if each.verdict is result.verdict), None)
    case = next(
        (each for each in problem.judging.cases if failed and each.name == failed.name), None
    )
    cause = likely_cause(
        source,
        result.verdict,
        failed.message if failed else result.compiler_output,
        failed.evidence.output
        if failed and failed.evidence and problem.judging.task.has_one_output
        else None,
        decode(case.answer.read(_HEAD_BYTES))
        if case and problem.judging.accepts_its_answers
        else None,
    )
    messages = failed.message if failed else result.compiler_output
    warnings = result.warnings + setup_warnings(source, language_of(source), messages)
    if case and result.verdict in (Verdict.WA, Verdict.RTE):
        warnings += tuple(_faults_of_test(case))
    return replace(result, likely_cause=cause, warnings=warnings)


def likely_cause(
    source: Source, verdict: Verdict, message: str, output: str | None, answer: str | None
) -> str:
    """`output` and `answer` may be their first lines only, or None where they tell nothing."""
    code = re.sub(_INACTIVE_CODE, "", "\n".join(map(decode, source.files.values())))
    causes = [*_in_the_code(code, verdict, message, output)]
    if verdict is Verdict.WA and output and answer:
        causes += _in_the_output(message, output, answer)
    return visible(causes[0], keep="") if causes else ""


def _in_the_code(code: str, verdict: Verdict, message: str, output: str | None) -> Iterator[str]:
    bare_status = message.startswith("exited with status")
    refused_main = verdict is Verdict.CE and re.search(r"main\W+ must return", message)
    if (bare_status or refused_main) and re.search(r"(?m)^\s*void\s+main\s*\(", code):
        yield "`void main` gives no exit status; write `int main`"
    if verdict not in (Verdict.WA, Verdict.RTE) or output is None:
        return
    written, read = (_file_named(pattern, code) for pattern in (_WRITES_FILE, _READS_FILE))
    missing = read and read in message and re.search("(?i)no such file|NotFound|ENOENT", message)
    if missing or (written and not output and verdict is Verdict.WA and "no file" not in message):
        did = f"reads the file {read}" if missing else f"writes the file {written} and no output"
        yield f"it {did}; use the standard streams, or --files {read or '-'} {written or '-'}"
    if re.search(r"%\d*I64[diux]", code):
        yield "%I64d works only on Windows; write %lld"


def _file_named(pattern: str, code: str) -> str | None:
    names = ("".join(groups) for groups in re.findall(pattern, code))
    return next((name for name in names if not name.startswith("/dev/")), None)


def _in_the_output(message: str, output: str, answer: str) -> Iterator[str]:
    wide = re.search(r"expected (-?\d{10,40})(?![\w.])", message)
    narrow = re.search(r"(?:got|returned) (-?\d{1,10})(?![\w.])", message)
    if wide and narrow:
        expected, got = int(wide[1]), int(narrow[1])
        if expected != got and (expected - got) % 2**32 == 0 and -(2**31) <= got < 2**32:
            yield f"a 32-bit overflow: {expected} wraps round to {got}; use 64-bit integers"
    first_line, first_token = output.partition("\n")[0], "".join(answer.split()[:1])
    prompt = re.match(r"[^\W\d_]+(?: [^:?>\n]{0,60})?[:?>]", first_line)
    if prompt and prompt[0] not in answer and message.startswith("line 1"):
        after_prompt = output[prompt.end() :]
        if re.search(rf"(?<![\w.-]){re.escape(first_token)}(?![\w.])", after_prompt):
            yield f"it prints a prompt or label, {prompt[0]!r}; print only what is asked for"
    tokens = re.search(r"expected (\S+), got (\S+)$", message)
    whole, wanted = output.rstrip(), answer.rstrip()
    ends_in_a_token = tokens and " " in whole.replace("\n", " ") and wanted.startswith(whole)
    if message.endswith("got the end of the output") or ends_in_a_token:
        yield "the output is right as far as it goes, but is cut short"


def _faults_of_test(case: Case) -> Iterator[str]:
    """A test keeps its bytes, which can fail a program that is right."""
    for part, content in (("input", case.input), ("answer", case.answer)):
        if fault := _fault_of_text(content):
            yield f"the {part} of test {case.name} {fault}"


def _fault_of_text(content: Blob) -> str | None:
    head, tail = content.read(_HEAD_BYTES), b""
    try:
        text = codecs.utf_8_decode(head, "strict", False)[0]
    except UnicodeDecodeError:
        return "is not UTF-8; if it is text, save it so"
    for chunk in content.chunks():
        tail = (tail + chunk)[-8:]
    for character, name in _HIDDEN_CHARACTERS.items():
        if character in text:
            line = text.count("\n", 0, text.index(character)) + 1
            return (
                f"has {name} (U+{ord(character):04X}), on line {line}; if it is a slip, remove it"
            )
    return f"ends in {_HIDDEN_CHARACTERS[chr(0x1A)]}" if b"\x1a" in tail else None
