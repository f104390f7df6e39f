"""From what the user typed to a problem. This is the only file that knows every format."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, cast

from msgspec.structs import replace

from hardcase import _cache
from hardcase._blob import FileBlob
from hardcase._errors import HardcaseError, ProblemError, UsageError
from hardcase._formats import benchmarks, cms, folder, icpc, native, other_judges, polygon
from hardcase._formats.benchmarks.files import APPS_MARK
from hardcase._formats.interface import (
    ZIP_ENDINGS,
    ContestFormat,
    Exported,
    ExportTools,
    Format,
    Location,
    WritableFormat,
)
from hardcase._formats.native.problem_set import bundled_root, find_root, problem_files
from hardcase._problem.model import Problem
from hardcase._problem.source import is_litter
from hardcase._text import did_you_mean, visible

if TYPE_CHECKING:
    from hardcase._formats.benchmarks.benchmark import TaskIndex

# The first that recognises a path reads it. A folder that none recognises is a plain folder.
FORMATS: tuple[Format, ...] = (native, icpc, polygon, cms, benchmarks, other_judges)
# Not by isinstance, which for a protocol imports `inspect` since Python 3.12, in every grade.
WRITERS = {
    version: cast("WritableFormat", each)
    for each in FORMATS
    for version in getattr(each, "VERSIONS", ())
}
_LEVELS_ABOVE, _LEVELS_BELOW = 4, 6
_PROBLEMS_NAMED = 3


def load_problem(
    spec: str | os.PathLike[str],
    *,
    root: str | os.PathLike[str] | None = None,
    with_data: bool = True,
) -> Problem:
    """Load a problem. Generated tests are held to their manifest, or left out if not `with_data`.

    An id wins over a folder of the same name, which ./NAME reaches.
    """
    given = os.fspath(spec)
    exists = os.path.exists(given)
    file, _, task = given.partition("#")
    try:
        if task and not exists and os.path.exists(file):
            location = Location(path=Path(os.path.abspath(file)), shown=file, part=task)
            location = _listed(location)[0] if location.path.is_dir() else location
            if benchmarks.recognise(location) and not location.has(APPS_MARK):
                return benchmarks.read(location, with_data=with_data)
            found, location, lease = _open(location.path, file)
            if isinstance(found, ContestFormat) and found.parts(location):
                problem = found.read(replace(location, part=task), with_data=with_data)
                return problem.with_storage(lease=lease)
            said = f"{file} holds no benchmark's tasks or contest's problems for #{task} to name"
            raise UsageError(visible(said, keep=""))
        if os.sep not in given and (isinstance(spec, str) or not exists):
            set_root = find_root(root)
            if path := problem_files(set_root).get(given):
                return native.read(Location(path=path, shown=given), with_data=with_data)
            if not exists:
                raise _unknown(given, set_root)
        if not exists:
            raise UsageError(f"{given}: no such problem file or folder")
        path = Path(os.path.abspath(given))
        found, location, lease = _open(path, given)
        problem = found.read(location, with_data=with_data)
    except OSError as cause:
        raise ProblemError(f"cannot read {cause.filename or given}: {cause.strerror}") from cause
    if not location.zipped:
        return problem
    return replace(
        problem.with_presentation(
            title="" if problem.title == problem.id else problem.title
        ).with_storage(
            location=path,
            tests_folder=None,
            secret_paths=(*problem.storage.secret_paths, path.resolve()),
            lease=lease,
        ),
        id=path.stem if problem.id == location.path.name else problem.id,
    )


def problems_in(spec: str) -> list[str]:
    """A contest's package stands for each of its problems, and anything else for itself."""
    path = Path(os.path.abspath(spec))
    if path.suffix.lower() in ZIP_ENDINGS or os.path.exists(path / "contest.xml"):
        with suppress(HardcaseError, OSError):  # loading it says what is wrong
            found, location, _ = _open(path, spec)
            parts = found.parts(location) if isinstance(found, ContestFormat) else []
            return [f"{spec}#{part}" for part in parts] or [spec]
    return [spec]


def load_benchmark(spec: str | os.PathLike[str]) -> TaskIndex | None:
    """Return the tasks of a whole benchmark, or None if the path is something else."""
    given = os.fspath(spec)
    try:
        if not (os.path.exists(given) and benchmarks.benchmark_name(Path(given))):
            return None
        from hardcase._formats.benchmarks.benchmark import TaskIndex

        return TaskIndex(given)
    except OSError as cause:
        raise ProblemError(f"cannot read {cause.filename or given}: {cause.strerror}") from cause


def task_keys(record: Mapping[str, object]) -> set[str]:
    """Return the keys under which a record holds a benchmark's task, if it holds one."""
    from hardcase._formats.benchmarks.layouts import layout_of

    layout = layout_of({key: value for key, value in record.items() if value is not None})
    return {*layout.marks, *layout.__struct_fields__} - {"task_id"} if layout else set()


def problem_ids(root: str | os.PathLike[str] | None = None) -> list[str]:
    return list(problem_set(root)[1])


def problem_set(root: str | os.PathLike[str] | None = None) -> tuple[Path, dict[str, Path]]:
    """Return the problem set's folder, and by id the path of each of its problems."""
    found = find_root(root)
    return found, problem_files(found)


def problems_under(root: Path) -> dict[str, Path]:
    """By id, the problems of a set, or else of a folder with a folder or zip for each."""
    if (files := problem_files(root)) or not root.is_dir():
        return files
    parent = root / "problems" if (root / "problems").is_dir() else root
    return {
        path.name if path.is_dir() else path.stem: path
        for path in sorted(parent.iterdir())
        if not is_litter(path.name) and (path.is_dir() or path.suffix.lower() in ZIP_ENDINGS)
    }


def write_problem(
    problem: Problem, out: Path, version: str, tools: ExportTools, *, overwrite: bool
) -> Exported:
    writer = WRITERS[version]
    if problem.storage.location and _is_stored_as(writer, problem.storage.location):
        raise UsageError(f"{problem.storage.location} is a package already")
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        holds_problem = (
            problem.storage.location
            and problem.storage.location.resolve().is_relative_to(out.resolve())
        )
        if holds_problem or not _is_stored_as(writer, out):
            raise UsageError(f"{out} exists and is not a package; choose another --out")
        if not overwrite:
            raise UsageError(f"{out} exists; --force replaces it")
    return writer.write(problem, out, version, tools)


def _is_stored_as(wanted: Format, path: Path) -> bool:
    """Whether the path is one whole problem in that format, as a folder or zip."""
    with suppress(HardcaseError, OSError):
        found, location, _ = _open(path, str(path))
        return found is wanted and not location.part and location.path.is_dir()
    return False


def _open(path: Path, shown: str) -> tuple[Format, Location, object]:
    """Return the format, what it is to read, and the lease on a zip's unpacked files."""
    if path.is_file() and path.suffix.lower() in ZIP_ENDINGS:
        entry = _unpacked(path)
        return *_choose(Location(path=entry.path, shown=shown, zipped=True)), entry
    return *_choose(Location(path=path, shown=shown)), None


def _unpacked(path: Path) -> _cache.Entry:
    from hardcase._files.zips import ZipError, unpack

    key = _cache.content_key("1", FileBlob(path).sha256())
    try:
        return _cache.obtain("packages", key, lambda folder: unpack(path, folder))
    except ZipError as cause:
        raise ProblemError(visible(f"{path}: it {cause}")) from cause


def _choose(location: Location) -> tuple[Format, Location]:
    if not location.path.is_dir():
        # Our own reader is best at saying what a file lacks.
        return _recognising(location) or native, location
    location, subfolders = _listed(location)
    for candidate in (location, *_enclosing(location)):
        if found := _recognising(candidate):
            return found, candidate
    inner = list(islice(_problems_below(location, subfolders, _LEVELS_BELOW), _PROBLEMS_NAMED + 1))
    if len(inner) == 1 and location.zipped:
        return inner[0]
    if inner:
        raise _holds_problems(location, inner)
    if location.zipped and len(subfolders) == 1 == sum(
        not is_litter(n) for n in location.names or ()
    ):
        return _choose(_below(location, subfolders[0]))
    return folder, replace(location, names=None)  # which may be many, and it lists them itself


def _recognising(location: Location) -> Format | None:
    return next((each for each in FORMATS if each.recognise(location)), None)


def _listed(location: Location) -> tuple[Location, list[str]]:
    """Return the location with its names, and those of its sub-folders."""
    with os.scandir(location.path) as listing:
        is_folder = {entry.name: entry.is_dir() for entry in listing}
    subfolders = sorted(name for name in is_folder if is_folder[name] and not is_litter(name))
    return replace(location, names=frozenset(is_folder)), subfolders


def _enclosing(location: Location) -> Iterator[Location]:
    """The folders above, since tests taken without their problem's rules give wrong verdicts."""
    path = location.path.resolve()
    for parent in () if location.zipped else path.parents[:_LEVELS_ABOVE]:
        yield Location(path=parent, shown=str(parent), part=path.relative_to(parent).as_posix())


def _below(location: Location, name: str) -> Location:
    shown = os.path.join(location.shown, name)
    return replace(location, path=location.path / name, shown=shown, names=None)


def _problems_below(
    location: Location, subfolders: list[str], levels: int
) -> Iterator[tuple[Format, Location]]:
    for name in subfolders if levels else ():
        inner, deeper = _listed(_below(location, name))
        if found := _recognising(inner):
            yield found, inner
        # A link may lead in a circle.
        elif not inner.path.is_symlink() and not inner.is_made_by_a_tool:
            yield from _problems_below(inner, deeper, levels - 1)


def _holds_problems(outer: Location, inner: list[tuple[Format, Location]]) -> ProblemError:
    named = [
        f"{location.path.relative_to(outer.path)} is {found.recognise(location)}"
        for found, location in inner[:_PROBLEMS_NAMED]
    ]
    listed = visible("; ".join(named + ["…"] * (len(inner) > len(named))), keep="")
    cure = "unpack it and name one" if outer.zipped else "name one problem's folder"
    return ProblemError(f"{outer.shown}: it is not one problem ({listed}); {cure}")


def _unknown(name: str, root: Path) -> UsageError:
    ids = list(problem_files(root))
    where = "the bundled problems" if root == bundled_root() else f"the problem set {root}"
    hint = did_you_mean(name.lower(), ids) or " (`judge list` shows them)"
    if name in problem_files(bundled_root()):
        hint = f" (for the bundled one, add --root {bundled_root()})"
    return UsageError(f"no problem {visible(name)!r} in {where}, and no such file or folder{hint}")
