"""What a statement says of the judging: its limits, files, tolerance and kind of output."""

# ruff: noqa: RUF001
from __future__ import annotations

import re

from msgspec import Struct

from hardcase._statements.constraints.text.notation import shown, spelled
from hardcase._statements.constraints.text.sentences import passages_of, section_of, sentence_texts
from hardcase._statements.tree import DocNode, plain_text

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_TIME = (
    r"(?:time[ -]?limit|實行時間制限|実行時間制限|时间限制"
    r"|ограничение (?:по )?времени|시간 제한)[^\d\n]{0,24}\n?"
    rf"{_NUMBER}\s*(ms|milli|мс)?"
)
_MEMORY = (
    r"(?:memory[ -]?limit|メモリ制限|内存限制"
    r"|ограничение (?:по )?памяти|메모리 제한)[^\d\n]{0,24}\n?"
    rf"{_NUMBER}\s*([kmgкмг])"
)
_FILE = (
    r"(?:^{0}(?: file(?: name)?)?\s*:?\s*|{0} format \(file "
    r"|{1} (?:the )?(?:{0} )?file )`?([\w-]+\.(?:txt|in|out|dat))\b"
)
_SEVERAL = (
    r"(?:print|output|find|return|give|choose|display|report|show"
    r"|submit)(?: out)? (?:any\b(?! (?:extra|other|add|lead|trail|space))"
    r"|(?:\w+ ){0,4}in (?:any|arbitrary) order)|in (?:any|an arbitrary|arbitrary) order"
    r"|\bany (?:one )?of (?:them|those|these|the (?:\w+ )?(?:answers|solutions))"
    r"|\bany\b[^.]{0,60}(?:will be|is|are) (?:considered |judged |also )?(?:accepted|correct"
    r"|acceptable|fine)"
    r"|\bany\b[^.]{0,30} will do|order (?:[\w ]{0,30} )?does(?: not|n't) matter|どれを出力"
    r"|любо[йе] из|任意一"
)
# Many outputs may have the property that is asked for, unless a word singles one out.
_BY_A_PROPERTY = (
    r"^(?!.*\b(?:number of|how many|count|m(?:in|ax)im\w+|\w{3,}est|least|most|unique\w*|only"
    r"|lexicograph\w+|order|if|whether|th)\b).*\b(?:print|output|find) (?:an?|two|three|four|some"
    r"|[nmk]) (?!single|lines?\b)(?:(?!\bthe\b)[^.—:]){1,60}"
    r"\b(?:such that|whose|satisfying|(?:that|which) (?:satisf|sum|add))"
)
_ANY_CASE = r"in any case|case[- ]insensitive|each letter in (?:any|either)|arbitrary case"
_INTERACTIVE = (
    r"(?:this|it) is an interactive|(?:problem|task) is interactive|interactive (?:problem"
    r"|task)\b|интерактивная задача|インタラクティブ"
)
_POWER = (
    r"(?:(\d+(?:\.\d+)?)\s*·\s*)?10\s*\^?\{?\s*-\s*(\d{1,2})\b|\b1e-0?(\d{1,2})\b"
    r"|\b(0\.0*[15])(?!\d)"
)


class StatementFacts(Struct, frozen=True, kw_only=True):
    title: str = ""
    time_s: float | None = None
    memory_mib: int | None = None
    absolute_tolerance: float | None = None
    relative_tolerance: float | None = None
    ignores_case: bool = False
    input_file: str | None = None
    output_file: str | None = None
    # Each of these is the sentence that says so.
    interactive: str = ""
    several_outputs: str = ""
    unread_tolerance: str = ""


def facts_of(document: DocNode) -> StatementFacts:
    whole = plain_text(document).replace("$", "").replace("\\,", "")
    passages = passages_of(document)
    sentences = [
        (p.section, shown(text)) for p in passages if not p.is_block for text in sentence_texts(p)
    ]
    of_output = [text for section, text in sentences if section == "output"]
    of_task = [text for section, text in sentences if section == "story"]
    # "In any order" in the story is more often about moves than about the output.
    told = of_output + [
        t for t in of_task if re.search(r"(?i)\b(?:print|output)\b", t) and "order" not in t
    ]
    told = (
        told
        if of_output
        else [t for _, t in sentences if re.search(r"(?i)\b(?:print|output)\b", t)]
    )
    time, memory = (re.search(each, whole, re.I) for each in (_TIME, _MEMORY))
    files = [
        re.search(_FILE.format(*words), whole, re.I | re.M)
        for words in (("input", "from"), ("output", "to"))
    ]
    absolute, relative, unread = _tolerance([*of_output, *(text for _, text in sentences)])
    has_protocol = any(p.section == "interaction" for p in passages)
    return StatementFacts(
        title=_title(document),
        time_s=_seconds(time) if time else None,
        memory_mib=_mebibytes(memory) if memory else None,
        absolute_tolerance=absolute,
        relative_tolerance=relative,
        unread_tolerance=unread,
        ignores_case=bool(_first(_ANY_CASE, of_output)),
        input_file=files[0] and files[0][1],
        output_file=files[1] and files[1][1],
        interactive=_first(_INTERACTIVE, [text for _, text in sentences])
        or "Interaction" * has_protocol,
        several_outputs=_first(
            _SEVERAL, [t for t in told if not re.search(f"(?i){_ANY_CASE}|error|precision", t)]
        )
        or _first(_BY_A_PROPERTY, told) * (not re.search(r"(?i)unique|lexicograph", whole)),
    )


def _first(words: str, sentences: list[str]) -> str:
    return next((text for text in sentences if re.search(words, text, re.I)), "")


def _seconds(limit: re.Match[str]) -> float | None:
    seconds = float(limit[1].replace(",", "" if limit[2] else ".")) / (1000 if limit[2] else 1)
    return seconds if 0.001 <= seconds <= 600 else None


def _mebibytes(limit: re.Match[str]) -> int | None:
    power = "kmgкмг".index(limit[2].lower()) % 3 - 1
    mebibytes = round(float(limit[1].replace(",", "")) * 1024**power)
    return mebibytes if 1 <= mebibytes <= 1 << 16 else None


def _tolerance(sentences: list[str]) -> tuple[float | None, float | None, str]:
    """The absolute and relative tolerances; or a sentence that allows one of unknown size."""
    about = (
        r"(?i)(?:absolute|relative) (?:or \w+ |and \w+ )?(?:error|difference|precision|accuracy)"
        r"|\berror (?:of|is|does|should|must)|accura(?:te|cy)|precision|tolerance"
        r"|correct (?:up )?to (?:at least |within )?\d|at least \d+ (?:decimal places|digits after)"
        r"|differs? from the (?:correct|right|jury)|誤差|погрешност"
    )
    unread = ""
    for text in (each for each in sentences if re.search(about, each)):
        places = re.search(
            r"(?:at least|less than|to|of|within) (\d{1,2}) (?:decimal|digits|places|signs)", text
        )
        if power := re.search(_POWER, text):
            size = float(power[4] or f"{power[1] or 1}e-{power[2] or power[3]}")
        elif places:
            size = float(f"1e-{places[1]}")
        else:
            unread = unread or text * bool(re.search("(?i)(?:absolute|relative) error", text))
            continue
        is_relative = re.search("(?i)relative|相対|относит", text)
        is_absolute = re.search("(?i)absolute|絶対|абсолют", text) or not is_relative
        return size if is_absolute else None, size if is_relative else None, ""
    return None, None, unread


def _title(document: DocNode) -> str:
    """A first heading that names no section, or else a short first line."""
    for node in document.children[:1]:
        line = (
            shown(spelled(node).partition("\n")[0]) if node.kind in ("heading", "paragraph") else ""
        )
        is_section = section_of(line) or re.match(
            r"(?i)(?:problem )?(?:statement|description)$|score\b|配点|time limit", line
        )
        if (
            line
            and len(line) <= 80
            and not is_section
            and (node.kind == "heading" or line[-1] not in ".:,")
        ):
            return re.sub(r"^(?:[A-Z]{4,}:|(?:Problem |Task )?[A-Z]\d?\s*[-.:—] )\s*", "", line)
    return ""
