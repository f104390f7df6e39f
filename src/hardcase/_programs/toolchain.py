"""A language as it is installed here: its commands, and the paths that they need."""

from __future__ import annotations

import glob
import os
import re
import resource
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct, structs

from hardcase import _cache
from hardcase._blob import MemoryBlob
from hardcase._programs.language import Dialect, Language
from hardcase._sandbox.facts import NO_BUNDLE, Bundle, Command, View, WarmStart
from hardcase._sandbox.view import system_libraries

Values = Mapping[str, str | Sequence[str]]

_SYSTEM_TOOLS = (
    *("/bin", "/usr/bin", "/usr/include", "/usr/local/include", "/usr/libexec", "/lib", "/usr/lib"),
    "/etc/alternatives",
)
# Never a tool's whole home: for ~/bin/node, that would be the user's.
_TOOL_FOLDERS = ("bin", "include", "lib", "lib64", "libexec", "*-linux-*")
_PYTHON_PACKAGES = ("lib*/py*/site-packages", "lib*/py*/dist-packages")
_REMEMBERED_COMMANDS = 256
_MAX_STACK_MIB = 1024  # the most that a JVM takes


class Toolchain(Struct, frozen=True, kw_only=True):
    """A language's tool on this machine, with the flags that were chosen for it."""

    language: Language
    tool: str
    fingerprint: str  # of everything here that can shape a program or its verdict
    run_view: View
    build_view: View
    chosen: Mapping[str, tuple[str, ...]] = {}
    runtime: str = ""  # the tool of the language that this one runs on
    user_flags: tuple[str, ...] = ()
    version: str = ""
    build_salt: str = ""
    run_commands: dict[object, Command] = {}

    @property
    def home(self) -> str:
        return home_of(self.tool)

    def showing(self, *folders: os.PathLike[str]) -> View:
        """The build view, with these as well."""
        shown = (*self.build_view.shown, *map(str, folders))
        return structs.replace(self.build_view, shown=shown)

    def in_each_dialect(self, sources: Collection[bytes] = ()) -> list[Toolchain]:
        """The likeliest for these sources comes first."""

        def unlikely(dialect: Dialect) -> bool:
            return matches_any(dialect.unless, sources)

        ordered = map(self._in_dialect, sorted(self.language.dialects, key=unlikely))
        # On an old compiler the newest dialect is the usual one, which need not be tried twice.
        return [*{each.fingerprint: each for each in ordered}.values()] or [self]

    def for_a_jury(self) -> Toolchain:
        return self._in_dialect(Dialect(self.language.jury_flags))

    def _in_dialect(self, dialect: Dialect) -> Toolchain:
        flags = _fill(dialect.flags, dict.fromkeys(self.language.choices, ()) | {**self.chosen})
        settled = structs.replace(self, language=structs.replace(self.language, dialects=()))
        return settled.choosing({"dialect": flags})

    def choosing(self, chosen: Mapping[str, tuple[str, ...]]) -> Toolchain:
        fingerprint = _cache.content_key(self.fingerprint, repr(sorted(chosen.items())))
        return structs.replace(self, chosen={**self.chosen, **chosen}, fingerprint=fingerprint)

    def with_options(self, macros: Sequence[str], options: Sequence[str]) -> Toolchain:
        """With the user's -D and compiler options. A language that has no macros takes neither."""
        if not ((macros or options) and self.language.define):
            return self
        flags = (*(self.language.define.replace("{name}", macro) for macro in macros), *options)
        fingerprint = _cache.content_key(self.fingerprint, *flags)
        return structs.replace(self, user_flags=flags, fingerprint=fingerprint)

    def build_command(
        self, template: Sequence[str], view: View, memory_mib: int, values: Values
    ) -> Command:
        command = self.command(template, view, memory_mib, values)
        return structs.replace(command, argv=(*command.argv, *self.user_flags))

    def run_command(
        self, argv: tuple[str, ...], view: View, memory_mib: int, entry: str
    ) -> Command:
        """Remembered, as in a batch it is the same for one program after another."""
        key = self.fingerprint, argv, view, memory_mib, entry
        if (command := self.run_commands.get(key)) is None:
            if len(self.run_commands) >= _REMEMBERED_COMMANDS:
                self.run_commands.clear()
            command = self.command(argv, view, memory_mib, entry_values(entry), may_be_warm=True)
            self.run_commands[key] = command
        return command

    def command(
        self,
        template: Sequence[str],
        view: View,
        memory_mib: int,
        values: Values,
        bundle: Bundle = NO_BUNDLE,
        *,
        may_be_warm: bool = False,
    ) -> Command:
        heap_mib = max(memory_mib - self.language.runtime_memory, memory_mib // 4, 4)
        values = {
            "tool": self.tool,
            "home": self.home,
            "tool_folder": os.path.dirname(os.path.realpath(self.tool)),
            "runtime": self.runtime,
            "runtime_home": self.runtime and home_of(self.runtime),
            "memory_mib": str(memory_mib),
            "heap_mib": str(heap_mib),
            "heap_hex": f"{heap_mib << 20:x}",
            "quarter_mib": str(max(heap_mib // 4, 2)),
            "stack_kib": str(min(memory_mib, stack_ceiling_mib()) * 1024),
            **dict.fromkeys(("dialect", *self.language.choices), ()),
            **self.chosen,
            **values,
        }
        tools = filter(None, (self.tool, self.runtime))
        environment = {
            "PATH": ":".join([*map(os.path.dirname, tools), "/usr/bin", "/bin"]),
            "HOME": "{scratch}",
            "TMPDIR": "{scratch}",
            "LANG": "C.UTF-8",
            **self.language.environment,
        }
        settings = [f"{name}={value}" for name, value in environment.items()]
        warm = None
        if may_be_warm and self.language.warm:
            argv = _fill(self.language.warm.start, values)
            warm = WarmStart(argv, self._warm_bundle, self.fingerprint)
        return Command(_fill(template, values), _fill(settings, values), view, bundle, warm)

    def _warm_bundle(self) -> Bundle:
        from hardcase._programs.driver_files import in_driver_folder

        assert self.language.warm
        files = {name: MemoryBlob(text) for name, text in self.language.support_files.items()}
        return Bundle(
            f"warm {self.fingerprint}", files | in_driver_folder(*self.language.warm.files)
        )


def matches_any(pattern: str, sources: Collection[bytes]) -> bool:
    return bool(pattern) and any(re.search(pattern.encode(), source) for source in sources)


def entry_values(entry: str) -> Values:
    folder, stem = os.path.dirname(entry), os.path.splitext(entry)[0]
    return {"entry": entry, "entry_folder": f"./{folder}", "entry_stem": stem}


def stack_ceiling_mib() -> int:
    """The largest stack that the supervisor gives, which a runtime must not be told to exceed."""
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    half_of_memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    allowed = half_of_memory if hard == resource.RLIM_INFINITY else min(hard, half_of_memory)
    return min(allowed >> 20, _MAX_STACK_MIB)


def home_of(tool: str) -> str:
    return os.path.dirname(os.path.dirname(os.path.realpath(tool)))


def views(language: Language, tool: str, runs_on: Toolchain | None = None) -> tuple[View, View]:
    """Return what a built program may see, and what its compiler may."""
    home = home_of(tool)
    wanted = [os.path.expanduser(path) for path in language.paths]
    places = {"home": home, "tool_folder": os.path.dirname(os.path.realpath(tool))}
    own = [*_matches(_fill(wanted, {name: glob.escape(path) for name, path in places.items()}))]
    own_libraries = [] if home in ("/", "/usr") else [f"{home}/lib", f"{home}/lib64"]
    runtime = [*system_libraries(), *own_libraries, *(runs_on.run_view.shown if runs_on else ())]
    if not language.run[0].startswith("{program}"):
        runtime += [tool, language.run[0].replace("{home}", home).replace("{tool}", tool), *own]
    tools = [*_SYSTEM_TOOLS, *_matches(f"{glob.escape(home)}/{each}" for each in _TOOL_FOLDERS)]
    tools += runs_on.build_view.shown if runs_on else ()
    # Installed packages would make verdicts depend on the machine, and may hold problems.
    packages = _matches(
        f"{glob.escape(prefix)}/{each}" for prefix in {home, "/usr"} for each in _PYTHON_PACKAGES
    )
    asked_for = {os.path.realpath(path) for path in own}
    hidden = tuple(sorted({path for path in packages if os.path.realpath(path) not in asked_for}))
    shown = tuple(path for path in runtime if os.path.isabs(path))
    run_view = View(shown, hidden, child_signals=language.child_signals)
    return run_view, View((*shown, tool, *own, *tools), hidden, building=True)


def _matches(patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        yield from sorted(glob.glob(pattern))


def _fill(template: Sequence[str], values: Values) -> tuple[str, ...]:
    """A word that is just a placeholder may become several words, or none."""

    def one_word(placeholder: re.Match[str]) -> str:
        value = values.get(placeholder[1], placeholder[0])
        return value if isinstance(value, str) else " ".join(value)

    words: list[str] = []
    for word in template:
        if "{" not in word:
            words.append(word)
        elif word[0] + word[-1] == "{}" and not isinstance(many := values.get(word[1:-1], ""), str):
            words.extend(many)
        else:
            words.append(re.sub(r"\{(\w+)\}", one_word, word))
    return tuple(words)
