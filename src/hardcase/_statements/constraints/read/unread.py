"""Which sentences still hold a constraint once every reader has taken what it understands."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hardcase._statements.constraints.layout.fields import InputFields
from hardcase._statements.constraints.read.properties import is_permission
from hardcase._statements.constraints.read.subjects import FILLER, named
from hardcase._statements.constraints.text.notation import PICTURE
from hardcase._statements.constraints.text.sentences import Sentence, pattern

PROMISE = r"guarantee\w*|assume[ds]?|assured|ensured"
_IS_HARMLESS = (
    r"pretests|lld|cin|scanf|specifi(?:er|cator)|(?:fast|faster) (?:input|i)|hacks?"
    r"|note that the (?:in|out)put"
    r"|(?:no|any|contain) (?:extra|other|leading|trailing|additional)(?: or WORD)? (?:spaces"
    r"|characters|whitespace)|contain spaces"
    r"|numbered|indexed|labell?ed|enumerated"
)
# In prose, a sentence is a constraint if one of these is left of it.
_CONSTRAINS = (
    rf"[<≤>≥≠∈]|{PROMISE}|always|never|distinct|different|unique\w*|no two|none|at least|at most"
    r"|exactly(?! [VE]| (?:one|a|N\d+) (?:space|line|integer|number))|must|exists?|valid"
    r"|satisf\w+ (?:the|all)(?! inequal| follow)|exceed\w*|sorted"
    r"|(?:in|de)creasing|(?:a|de)scending|permutation|prime|divisible|connected(?! by| to"
    r"| with)|convex|acyclic|lucky"
    r"|(?:is|are|be) (?:even|odd|correct|not)|(?:forms?|is|represents?) an?(?: WORD)? (?:tree"
    r"|polygon|cycle)"
    r"|there (?:is|are|will be) no(?! (?:\w+ )?(?:spaces?|other char|extra|leading))|(?:will"
    r"|do|does) not|(?:won|don|doesn)'t|cannot|no (?:WORD ){1,2}(?:is|are|will|has|have|can"
    r"|appears?)"
    r"|(?:more|less|greater|smaller|larger|longer) than|(?:is|be) (?:possible to|reachable)"
)
# Outside the input's sections, these words state a rule, unless the sentence sets the task.
_STATES_A_RULE = (
    r"always|never|no two|no three|there(?:'s| is| are| will be| exists?) (?:at least|at most"
    r"|exactly|only one|no(?! other| way| limit))"
    r"|(?:is|are|be)(?: all| pairwise| mutually)? (?:distinct|unique)"
    r"|(?:all|pairwise|mutually) (?:different|distinct)"
    r"|(?:has|have) (?:an? )?(?:distinct|unique|different)"
    r"|(?:simple|convex) polygon|it is known that|(?:do|does|will) not (?:overlap|intersect|cross)"
)
_SETS_THE_TASK = (
    r"if|whether|when|whenever|while|until|unless|such that|so that|in such|called|call|said to|say"
    r"|find|determine|count|compute|calculate|print|output|how many|wants?|would like|must|should"
    r"|(?:can|may) be (?:shown|proved|proven)|(?:can|may) (?:show|prove)|for example|for instance"
)
_PROMISES = (
    r"(?<!not )(?<!n't )(?<!if it is )(?<!whether it is )"
    r"(?:guaranteed|assured|ensured|we guarantee)"
    r"|(?:may|can|should|to)(?: also| safely)* assume(?! that(?: WORD){1,4} optimally)"
)
_GLOSS = (
    r"(?:—|, which|which (?:is|are)|denot\w+|indicating|representing|describing|meaning|, the"
    r"|the number of)(?: (?![(;])ANY)*"
)
_CONNECTING_WORDS = (
    "they implies input inputs for any every if then or where here we let i.e. values given are "
    "th query queries type types operation operations kind format first second third test tests "
    "case cases over across among single one file per sum total graph undirected directed edges "
    "edge pair pairs vertices points coordinates other words alphabet alphabets occurrences "
    "occurrence following except as it holds hold from represents whole represented "
    "representable using together there integral ' s 's times two three matrix grid tuples "
    "triples among between form forms order sequences arrays decimal notation problem statement "
    "satisfy constraints conditions valid - * "
)
_PROPERTIES = (
    "distinct different sorted odd even prime primes not strictly empty exactly positive negative"
    " valid"
)
_HARMLESS_WORDS = (FILLER | set(_CONNECTING_WORDS.split())) - set(_PROPERTIES.split())


class UnreadSentence(NamedTuple):
    quote: str
    reason: str  # empty if it was simply not understood
    fields: tuple[int, ...]  # those that it seems to be about
    is_likely_narration: bool = False  # nothing but its "always" or "never" suggests a rule


def unread_sentences(
    sentences: Sequence[Sentence], fields: InputFields, in_force: Collection[Sentence | None]
) -> list[UnreadSentence]:
    """`in_force` are the sentences that gave a rule which the format has."""
    found: dict[str, UnreadSentence] = {}
    for sentence in sentences:
        if sentence.section in ("input", "constraints"):
            is_unread = _has_more_to_say(sentence)
        else:
            is_unread = _states_a_rule(sentence, is_in_force=sentence in in_force)
        if sentence.doubt or is_unread:
            rest = sentence.rest()
            own = [f for term in named(sentence, rest, fields) for f in fields.within(term)]
            own = own or fields.of_items(sentence.items or sentence.line)
            found[sentence.quote] = UnreadSentence(
                sentence.quote,
                sentence.doubt,
                tuple(field.id for field in own),
                _is_likely_narration(sentence),
            )
    return list(found.values())


def _states_a_rule(sentence: Sentence, *, is_in_force: bool) -> bool:
    """Whether a sentence of the story, output or notes promises something that was not used."""
    if sentence.search(r"in the(?: WORD)? (?:example|sample|test)(?: test| case)?(?! data)", 0, 32):
        return False
    if sentence.search(_PROMISES):
        return not is_in_force or still_constrains(sentence.rest())
    rule = pattern(_STATES_A_RULE).search(sentence.rest() if is_in_force else sentence.text)
    if not rule or sentence.section != "story":
        return False
    return not (sentence.search(_SETS_THE_TASK, 0, rule.start()) or sentence.quote.endswith("?"))


def _is_likely_narration(sentence: Sentence) -> bool:
    rest = re.sub(r"\b(?:always|never) ", "", sentence.text)
    signs = f"{_PROMISES}|{_STATES_A_RULE}|{_CONSTRAINS}|TERM|possible|positive|negative|twice"
    return sentence.section == "story" and not pattern(signs).search(rest)


def _has_more_to_say(sentence: Sentence) -> bool:
    rest = " ".join(sentence.rest().split())
    rest = rest if rest == sentence.text else re.sub("(always )?possible|reachable", "", rest)
    is_allowed = is_permission(sentence, len(sentence.text)) and not sentence.search(
        PROMISE + "|if|[<≤]"
    )
    if sentence.section == "constraints":  # where "can be sorted" is a promise
        is_allowed = is_allowed and not sentence.search(
            "can(?! (?:coincide|repeat|contain|have|appear|occur|be (?:equal|the same|empty)))"
        )
    if is_allowed or sentence.search("not guaranteed"):
        return False
    if (
        sentence.search("please(?! note| ,? ?pay)")
        or sentence.search("print|your (?:output|answer)", 0, 16)
        or sentence.search("following(?: WORD){0,4} :$")
    ):
        return False
    if sentence.section == "constraints":
        rest = re.sub(
            r"\( (?:[VE]\d+|where|here)[^()]*(?:denotes|represents|is the)[^()]*\)", "", rest
        )
        return any(
            word not in _HARMLESS_WORDS and word[0] not in "VTR" and not re.fullmatch(r"E\d+", word)
            for word in rest.split()
        ) and not _says_only_integers(sentence)
    if sentence.search(_IS_HARMLESS) and not sentence.search("[<≤]"):
        return False
    if PICTURE in sentence.text and len(sentence.text) > 3:
        sentence.doubt = "part of it is a picture"
        return True
    if not sentence.search(PROMISE):
        rest = (
            re.split(r"\b(?:if|when|means|shows|whether)\b", rest)[0] if rest[:3] != "if " else rest
        )
        rest = pattern(_GLOSS).sub(lambda gloss: " ".join(re.findall("[<≤>≥≠]", gloss[0])), rest)
    elif rest != sentence.text:  # part of the promise has been read, so see whether that was all
        left = [word for word in rest.split() if word.isalpha() and word not in _HARMLESS_WORDS]
        rest = pattern(PROMISE).sub("", rest) if len(left) < 6 else rest
    return bool(pattern(_CONSTRAINS).search(rest))


def still_constrains(rest: str) -> bool:
    """Whether what is left of a sentence has any sign of a constraint, besides a promise."""
    return bool(pattern(_CONSTRAINS).search(pattern(PROMISE).sub("", rest)))


def _says_only_integers(sentence: Sentence) -> bool:
    return bool(re.search("整数|целые|정수", sentence.quote)) and len(sentence.quote) < 24
