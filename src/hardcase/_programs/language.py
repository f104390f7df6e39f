"""What the data says of one language. docs/languages.md explains each key."""

# Annotations are evaluated at once here: as text, msgspec would compile them on every grade.
import os
import re
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

# `form` tells language_file.py how such a value may be written.
Words = Annotated[tuple[str, ...], Meta(extra={"form": "words"})]
Pattern = Annotated[str, Meta(extra={"form": "pattern"})]
Lines = Annotated[str, Meta(extra={"form": "lines"})]
Extension = Annotated[str, Meta(extra={"form": "extension"})]
Mebibytes = Annotated[int, Meta(ge=0, le=1 << 16)]


class Locate(Struct, frozen=True):
    """How to ask a version manager's shim for the real tool."""

    ask: Words
    find: Pattern = "(.+)"
    path: str = "{answer}"


class Precompile(Struct, frozen=True):
    """How to precompile the header that most sources open with."""

    header: str
    build: Words
    prelude: Lines = ""  # comes before the header, to leave parts of it out
    unless: Pattern = ""  # matches the sources that may need those parts


class Dialect(Struct, frozen=True):
    """The flags for one standard of the language."""

    flags: Words
    unless: Pattern = ""  # matches the sources for which it is a poor first guess


class Retry(Struct, frozen=True):
    """Other flags to try when the compiler's message matches `when`."""

    when: Pattern
    changes: Mapping[str, Words] = field(name="with")  # by placeholder


class LibraryCache(Struct, frozen=True):
    """The folder in which building `source` leaves the compiled standard library."""

    folder: str
    source: Lines


class ImportRule(Struct, frozen=True):
    """One way in which a file names another, and the paths that such a name may mean."""

    find: Pattern
    files: tuple[str, ...]
    textual: bool = False  # the named file becomes part of this one, and is not compiled itself
    dotted: bool = False  # a name is a module's: `a.b` means a, and a/b
    skip: tuple[str, ...] = ()  # names that never mean a file nearby
    defined: Pattern = ""  # finds the names that the file defines for itself
    unless: Pattern = ""  # matches a nearby file that is a program of its own
    jury_only: bool = False  # not followed from a submission


class Packages(Struct, frozen=True):
    """Where an environment that the user names keeps its own tool and its packages."""

    tool: tuple[str, ...]
    folders: tuple[str, ...]
    variable: str  # is set to those folders
    paths: tuple[str, ...] = ()  # what else the packages may need


class Warm(Struct, frozen=True):
    """How to start an interpreter of which each run is a fork."""

    start: Words
    files: tuple[str, ...]  # from `drivers`, unless absolute; they lie in {program}/.driver


class Hint(Struct, frozen=True):
    """What to tell the user when a compiler's or a runtime's message matches `when`."""

    when: Pattern
    say: str


class Surround(Struct, frozen=True):
    """Text to put round a submission, if it matches `when` and does not match `unless`."""

    before: str = ""
    after: str = ""
    when: Pattern = ""
    unless: Pattern = ""
    below: Pattern = ""  # `before` goes after what this matches at the start, such as imports


class Driver(Struct, frozen=True):
    """How a function in this language is called. Files are in `drivers`, unless absolute."""

    types: Mapping[str, str]  # by the signature's name; {} stands for the types within
    declaration: str  # shown to whoever is to write the function
    parameter: str = "{type} {name}"
    method: str = ""  # the template's $methods has this for each method of a class
    comment: Pattern = ""  # what the patterns below do not see
    template: str = ""  # a file that is appended to the submission
    surround: tuple[Surround, ...] = ()
    entry: str = ""  # the class to start from
    receivers: Mapping[str, str] = {}  # the template's $receiver, by the first pattern that matches
    scripts: bool = False  # it is Python, which runs the drivers that are scripts


_USUAL_IMPORTS = (
    ImportRule(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"', ("{folder}/{name}",), textual=True),
    ImportRule(
        r"\b(?:import|from|require|mod)\b(?P<names>[^\n]*)",
        ("{root}/{name}{extension}",),
        dotted=True,
    ),
)


class Language(Struct, frozen=True, kw_only=True):
    """One entry of a languages file, with its commands split into words."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    extensions: tuple[Extension, ...]
    lookalikes: Mapping[str, Pattern] = {}  # by extension: matches a file that is something else
    secondary: bool = False
    also_builds: tuple[str, ...] = ()

    tool: tuple[str, ...]
    install: str = ""
    version: Words = ("--version",)
    locate: Locate | None = None
    runs_on: str = ""
    paths: tuple[str, ...] = ()
    packages: Packages | None = None
    self_test: Lines = ""

    headers: tuple[Extension, ...] = (".h", ".hh", ".hpp", ".hxx", ".inc", ".tpp")
    imports: tuple[ImportRule, ...] = _USUAL_IMPORTS
    starts_from: Literal["file", "class"] = "file"
    mains: tuple[str, ...] = ()
    main_function: Pattern = ""
    top_level_code: Pattern = ""
    utf8: bool = False

    choices: Mapping[str, tuple[Words, ...]] = {}
    dialects: tuple[Dialect, ...] = ()
    retries: tuple[Retry, ...] = ()
    jury_flags: Words = ()
    define: str = ""
    build_steps: tuple[Words, ...] = ()
    debug_build: Words = ()
    check: Words = ()
    products: tuple[str, ...] = ("main",)
    precompile: Precompile | None = None
    library_cache: LibraryCache | None = None

    run: Words
    warm: Warm | None = None
    environment: Mapping[str, str] = {}
    support: Mapping[str, str] = {}
    child_signals: bool = False
    time_factor: Annotated[float, Meta(ge=0.1, le=100)] = 1.0
    extra_memory: Mebibytes = 0
    runtime_memory: Mebibytes = 0
    out_of_memory: Pattern = ""
    error_line: Pattern = ""
    thread_crash: Pattern = ""
    hints: tuple[Hint, ...] = ()
    driver: Driver | None = None

    @property
    def support_files(self) -> dict[str, bytes]:
        return {f".support/{name}": text.encode() for name, text in self.support.items()}

    def owns(self, filename: str, content: bytes | None = None) -> bool:
        """Whether a file is in this language, by its name and, where given, its content."""
        extension = extension_of(filename)
        if content is not None and (lookalike := self.lookalikes.get(extension)):
            return not re.search(lookalike.encode(), content.replace(b"\0", b""))
        return extension in self.extensions

    def is_header(self, filename: str) -> bool:
        return extension_of(filename) in self.headers

    def only_defines(self, content: bytes) -> bool:
        """Whether a file plainly does nothing when it is run."""
        return bool(self.top_level_code) and not re.search(self.top_level_code.encode(), content)


class Catalog(Struct, frozen=True):
    """All that the languages files say. The other languages are known only by their extensions."""

    languages: Mapping[str, Language]
    other_languages: Mapping[str, tuple[Extension, ...]] = {}
    other_languages_in_packages: Mapping[str, tuple[Extension, ...]] = {}


def extension_of(filename: str) -> str:
    extension = os.path.splitext(filename)[1]
    return extension if extension == ".C" else extension.lower()  # by custom, .C is C++
