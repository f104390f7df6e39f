"""A package's own programs: validators, scorers, and the files that it adds to submissions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from hardcase._formats.icpc.folder import IcpcFolder, Item
from hardcase._formats.icpc.languages import (
    language_by_ending,
    language_of_files,
    our_languages,
)
from hardcase._formats.icpc.metadata import Metadata
from hardcase._formats.icpc.settings import substitute_bytes
from hardcase._problem.programs import Helper, Source
from hardcase._programs.languages import languages

_SCRIPTS = {"build", "run"}
_TESTLIB_CALL = rb"\bregister(?:TestlibCmd|Interaction|InputValidator)\s*\("
_EXIT_42 = rb"(?:return|exit|EXIT_CODE|DOMJUDGE|KATTIS)[\s(=]*(?:42|43)\b|\bEXIT_AC\b"
# Translates and runs a Checktestdata script in the sandbox, like any other validator.
_CHECKTESTDATA_DRIVER = """\
import sys

from checktestdata.parser import parse
from checktestdata.tokenizer import tokenize

del sys.argv[1:]  # a script takes no arguments
exec(parse(tokenize({script!r})).python_code(standalone=True), {{"__name__": "__main__"}})
"""


def read_checkers(package: IcpcFolder, metadata: Metadata) -> tuple[Helper, ...]:
    folder = package.folder("output_validator", "output_validators")
    if metadata.custom_checker is False:
        if folder:
            package.warn(
                folder.relative, "not used, as problem.yaml does not say validation: custom"
            )
        return ()
    if folder is None:
        if metadata.custom_checker:
            name = "output_validators" if metadata.version == "legacy" else "output_validator"
            raise package.error(
                name, "problem.yaml calls for an output validator, but there is none"
            )
        return ()
    if folder.name == "output_validator":
        checkers = [_helper(package, _unwrapped(package, folder), metadata)]
    else:
        checkers = _helpers_in(package, folder, metadata)
    if not checkers:
        raise package.error(folder.relative, "there is no program in this folder")
    if len(checkers) > 1 and (metadata.interactive or metadata.max_passes > 1):
        raise package.error(
            folder.relative, "an interactive or multi-pass problem must have just one validator"
        )
    return tuple(checkers)


def read_validators(package: IcpcFolder, metadata: Metadata) -> tuple[Helper, ...]:
    folders = (package.folder(name) for name in ("input_validators", "input_format_validators"))
    return tuple(
        helper
        for folder in folders
        if folder
        for helper in _helpers_in(package, folder, metadata, optional=True)
    )


def read_scorer(package: IcpcFolder, metadata: Metadata) -> Helper:
    folder = package.folder("graders")
    scorers = _helpers_in(package, folder, metadata) if folder else []
    if len(scorers) != 1:
        raise package.error(
            "graders", f"grading: custom needs one program here, not {len(scorers)}"
        )
    return scorers[0]


def read_includes(package: IcpcFolder, metadata: Metadata) -> dict[str, dict[str, bytes]]:
    folder = package.folder("include")
    includes = {}
    for item in package.members(folder) if folder else ():
        if not item.is_folder:
            package.remark(item.relative, "ignored, as it is not in a language's folder")
        elif files := _files(package, item, metadata.constants):
            for language in ("*",) if item.name == "default" else our_languages(item.name):
                includes[language] = files
    return includes


def program_name(helper: Helper) -> str:
    """Return the name by which a package's YAML files know a program."""
    name = helper.source.name.rpartition("/")[2]
    is_file = name in helper.source.files or name.endswith(".ctd")
    return name.rpartition(".")[0] if is_file else name


def _unwrapped(package: IcpcFolder, folder: Item) -> Item:
    """Packages converted from the legacy form keep the program's folder inside the new one."""
    members = list(package.members(folder))
    folders = [item for item in members if item.is_folder]
    has_code = any(item.name in _SCRIPTS or language_by_ending(item.name) for item in members)
    return folders[0] if len(folders) == 1 and not has_code else folder


def _helpers_in(
    package: IcpcFolder, folder: Item, metadata: Metadata, *, optional: bool = False
) -> list[Helper]:
    members = list(package.members(folder, optional=optional))
    if any(item.name in _SCRIPTS and not item.is_folder for item in members):
        return [_helper(package, folder, metadata)]
    headers = {
        item.name: substitute_bytes(package.content(item.relative), metadata.constants)
        for item in members
        if not item.is_folder and any(each.is_header(item.name) for each in languages().values())
    }
    helpers = []
    for item in members:
        if item.name.endswith(".ctd"):
            helpers.append(_checktestdata(package, item, metadata))
        elif item.name.endswith(".viva"):
            package.remark(item.relative, "skipped, as VIVA is not supported")
        elif _is_program(package, item):
            helpers.append(_helper(package, item, metadata, headers))
        elif item.name not in headers:
            package.remark(item.relative, "ignored, as it is not a program")
    return helpers


def _is_program(package: IcpcFolder, item: Item) -> bool:
    names = [name for name, _ in package.walk(item)] if item.is_folder else [item.name]
    return any(name in _SCRIPTS or language_by_ending(name) for name in names)


def _files(package: IcpcFolder, item: Item, constants: Mapping[str, str]) -> dict[str, bytes]:
    found = package.walk(item) if item.is_folder else [(item.name, item)]
    return {
        name: substitute_bytes(package.content(file.relative), constants) for name, file in found
    }


def _helper(
    package: IcpcFolder, item: Item, metadata: Metadata, headers: Mapping[str, bytes] | None = None
) -> Helper:
    files = _files(package, item, metadata.constants)
    if _SCRIPTS & files.keys():
        return Helper(Source(item.relative, files))
    language = language_of_files(files, legacy=metadata.version == "legacy")
    known = languages().get(language or "")
    if known and any(rule.textual for rule in known.imports):
        files = {**(headers or {}), **files}
    source = Source(item.relative, files, language)
    if _follows_testlib(files):
        package.remark(item.relative, "run by testlib's convention, as it never exits with 42")
        return Helper(source, "testlib")
    return Helper(source)


def _follows_testlib(files: Mapping[str, bytes]) -> bool:
    """Whether it uses a testlib.h that was not patched to exit with 42, as most packages' is."""
    if "testlib.h" not in files:
        return False
    calls = any(re.search(_TESTLIB_CALL, files[name]) for name in files if name != "testlib.h")
    return calls and not any(re.search(_EXIT_42, content) for content in files.values())


def _checktestdata(package: IcpcFolder, item: Item, metadata: Metadata) -> Helper:
    import checktestdata  # type: ignore[import-untyped]

    library = Path(checktestdata.__file__).parent
    files = {
        f"checktestdata/{name}": (library / name).read_bytes()
        for name in ("__init__.py", "lib.py", "parser.py", "tokenizer.py")
    }
    script = substitute_bytes(package.text(item.relative).encode(), metadata.constants)
    files["main.py"] = _CHECKTESTDATA_DRIVER.format(script=script).encode()
    return Helper(Source(item.relative, files, "python", "main.py"))
