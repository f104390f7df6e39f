"""From the trials of one student's programs to their attempts, and to a fate for every file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from hardcase._contest.fates import CouldRaise, Fate, HandedInFile, RowName
from hardcase._contest.students import Submitter
from hardcase._files.decoding import decode_text
from hardcase._intake.listing import FileKind, ListedFile, ListedProgram
from hardcase._judging.results import Verdict
from hardcase._workflows.batch.trials import Fit, Trial

LEFT_OUT = "left out by the teacher"
_SOURCE_CHARACTERS = 20_000
_READS = re.compile(rb"\binput\(|\bstdin\b|\bcin\b|\bscanf\b|\.next[A-Z]\w+\(|\.readLine\(")
_COULD_RAISE: Mapping[FileKind, CouldRaise] = {"document": "unanswered", "unusable": "any"}


def best_trials(trials: Sequence[Trial]) -> dict[str, list[Trial]]:
    """By file, its trial on each problem. Of the ways to read one file, the best stands for it."""
    best: dict[str, dict[str, Trial]] = {}
    for trial in trials:
        own = best.setdefault(trial.program.origin, {})
        old = own.setdefault(trial.problem, trial)
        # Where no reading compiles, the last has all the files, and so the telling error.
        is_fuller = trial.verdict is old.verdict is Verdict.CE and trial.program.parts
        if _merit(trial) > _merit(old) or is_fuller:
            own[trial.problem] = trial
    return {origin: list(own.values()) for origin, own in best.items()}


def attempts_among(
    by_file: Mapping[str, Sequence[Trial]], usual_problems: Mapping[str, str]
) -> dict[str, list[Trial]]:
    """By problem, the trials that are attempts at it, the best first.

    `usual_problems` has, by a file's name, the problem that classmates answer under that name.
    """
    sure: dict[str, list[Trial]] = {}
    fallbacks: dict[str, list[Trial]] = {}  # attempts only where nothing else is
    for trials in by_file.values():
        best = max(trial.fit for trial in trials)
        is_unexplained = best < Fit.ALL_SAMPLES and not any(t.claim or t.score for t in trials)
        usual = usual_problems.get(file_stem(trials[0].program)) if is_unexplained else None
        for trial in trials:
            if usual:
                if trial.problem == usual:
                    sure.setdefault(usual, []).append(replace(trial, claim="classmates"))
            elif _is_attempt(trial, _best_fit_of_reading(trial, trials) if trial.fit else best):
                sure.setdefault(trial.problem, []).append(trial)
            elif trial.claim:
                fallbacks.setdefault(trial.problem, []).append(trial)
    return {problem: _ranked(trials) for problem, trials in (fallbacks | sure).items()}


def _best_fit_of_reading(trial: Trial, trials: Sequence[Trial]) -> Fit:
    """The exercises of one file are no rivals of each other."""
    return max(each.fit for each in trials if each.program.note == trial.program.note)


def _ranked(trials: list[Trial]) -> list[Trial]:
    """A file that is named after another problem is let in only if no proper answer is as good."""
    proper = [trial for trial in trials if trial.claim or not trial.program.named]
    bar = max(map(_merit, proper), default=None)
    others = [t for t in trials if t not in proper and (bar is None or _merit(t) > bar)]
    return sorted(proper + others, key=_precedence, reverse=True)


def _is_attempt(trial: Trial, best_fit_of_file: Fit) -> bool:
    if trial.claim == "assigned" or (trial.score > 0 and trial.fit >= Fit.SOME_SAMPLES):
        return True
    if trial.fit:
        return trial.fit == best_fit_of_file or bool(trial.claim)
    is_meant = trial.claim in ("named", "only problem") and not trial.program.is_auxiliary
    return is_meant and best_fit_of_file < Fit.ALL_SAMPLES


def _merit(trial: Trial) -> tuple[float, Fit, int, bool]:
    passed = sum(case.verdict is Verdict.AC for case in trial.result.cases) if trial.result else 0
    return trial.score, trial.fit, passed, trial.verdict not in (Verdict.CE, Verdict.JE, None)


def _precedence(trial: Trial) -> tuple[object, ...]:
    program = trial.program
    return (
        *_merit(trial),
        not program.late,
        bool(program.named),
        -len(program.files),
        -len(program.path),
    )


def file_stem(program: ListedProgram) -> str:
    return PurePosixPath(program.entry).stem.casefold()


def fates_of(
    files: Sequence[ListedFile],
    programs: Sequence[ListedProgram],
    submitter: Submitter,
    by_file: Mapping[str, Sequence[Trial]],
    graded: Sequence[tuple[Trial, RowName]],
    left_out: Collection[str],
) -> Iterator[HandedInFile]:
    """`graded` has each problem's best attempt first. `left_out` is the teacher's choice."""
    started = {program.origin: program for program in reversed(programs)}
    for file in files:
        blank = HandedInFile(
            origin=file.origin, path=file.path, submitter=submitter, fate=Fate.NOT_GRADED
        )
        rows = tuple(row for trial, row in graded if trial.program.origin == file.origin)
        users = (trial.program.path for trial, _ in graded if file.origin in trial.program.parts)
        used = replace(blank, rows=rows, used_by=tuple(dict.fromkeys(users)))
        if rows:
            answer = replace(used, fate=Fate.ANSWER, detail=", ".join(name for _, name in rows))
            own = [trial for trial, _ in graded if trial.program.origin == file.origin]
            if _may_answer_more(own, [each for each in programs if each.origin == file.origin]):
                answer = _with_evidence(answer, started[file.origin], by_file[file.origin])
            yield answer
        elif used.used_by:
            yield replace(used, fate=Fate.PART, detail=", ".join(used.used_by))
        elif file.origin in left_out:
            yield replace(blank, detail=LEFT_OUT)
        elif user := _user_of(file, programs, started):
            yield replace(blank, detail=f"it is part of {user.path}, which was not graded")
        elif file.origin in started:
            yield _unplaced(blank, started[file.origin], by_file.get(file.origin, ()))
        else:
            yield replace(
                blank,
                detail=file.reason or "no program uses it",
                is_litter=file.kind == "litter",
                could_raise=_COULD_RAISE.get(file.kind, "none"),
                likely_problem=file.named,
            )


def _may_answer_more(attempts: Sequence[Trial], readings: Sequence[ListedProgram]) -> bool:
    """Whether a file reads input for something other than the problems that it is an attempt at."""
    if any(trial.claim in ("assigned", "only problem") for trial in attempts):
        return False
    code = readings[0].files[readings[0].entry]
    reads = len(_READS.findall(code))
    scripts = [trial for trial in attempts if not trial.function]
    if not scripts:  # one value may be read just to try the function out
        is_called = any(code.count(trial.function.encode()) > 1 for trial in attempts)
        return reads > is_called
    if any(t.fit >= Fit.ALL_SAMPLES and t.program.note == readings[0].note for t in scripts):
        return False
    if any(not trial.fit and reads > trial.sample_values > 0 for trial in scripts):
        return True
    exercises = {each.note for each in readings[1:] if _READS.search(each.files[each.entry])}
    return any(trial.program.note in exercises for trial in scripts) and len(exercises) > len(
        scripts
    )


def _with_evidence(
    file: HandedInFile, program: ListedProgram, trials: Sequence[Trial]
) -> HandedInFile:
    return replace(
        file,
        could_raise="unanswered",
        samples={trial.problem: trial.outcome for trial in trials},
        source=decode_text(program.files[program.entry]).text[:_SOURCE_CHARACTERS],
    )


def _user_of(
    file: ListedFile, programs: Sequence[ListedProgram], started: Mapping[str, ListedProgram]
) -> ListedProgram | None:
    """The program that speaks for a header, which is none itself."""
    users = (each for each in programs if file.origin in each.parts)
    return None if file.origin in started else next(users, None)


def _unplaced(blank: HandedInFile, program: ListedProgram, trials: Sequence[Trial]) -> HandedInFile:
    """A program that is no attempt at any problem."""
    results = [trial.result for trial in trials if trial.result]
    unjudged = next((result for result in results if result.verdict is Verdict.JE), None)
    errors = [result for result in results if result.compiler_output and not result.cases]
    # A function's driver adds errors of its own, so the shortest message is the program's.
    error = min(errors, key=lambda result: len(result.compiler_output), default=None)
    is_unbuilt = error is not None and all(result.verdict is Verdict.CE for result in results)
    if unjudged:
        detail = "it could not be judged"
    elif not results:
        detail = "its name holds no problem's id, and it could not be tried on the samples"
    elif is_unbuilt:
        detail = next(trial.outcome for trial in trials if trial.result is error)
    else:
        detail = "it passes no problem's sample" if len(trials) > 1 else "it passes no sample"
    return replace(
        _with_evidence(blank, program, () if is_unbuilt else trials),
        detail=detail,
        could_raise="any" if unjudged or not results else "unanswered",
        judge_error=unjudged.message if unjudged else "",
        can_be_graded=True,
        compiler_output=error.compiler_output if error and is_unbuilt else "",
    )
