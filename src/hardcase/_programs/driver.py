"""Joining a submission to the driver that calls it."""

from __future__ import annotations

import functools
import json
import re
import sys
from pathlib import Path
from string import Template

from msgspec.structs import replace

from hardcase._blob import Blob, MemoryBlob
from hardcase._cache import content_key
from hardcase._errors import ToolchainError, UsageError
from hardcase._files.decoding import decode_text
from hardcase._problem.function_tasks import Assertions, Function, PythonSetup
from hardcase._problem.model import Source
from hardcase._problem.signature import Signature, ValueType
from hardcase._problem.tasks import Task
from hardcase._programs.driver_files import in_driver_folder, read_driver
from hardcase._programs.language import Driver, Language
from hardcase._programs.languages import languages
from hardcase._programs.program import Program
from hardcase._sandbox.facts import Bundle

_IMPORTED = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))"
_IMPORTED_BY_CALL = r"""\b(?:__import__|import_module)\(\s*["'](\w+)"""


def driver_of(language: Language, signature: Signature | None) -> Driver:
    """Raises UsageError if the language cannot answer such a task. None needs Python."""
    if language.driver and (language.driver.scripts or signature):
        if signature:
            _declaration(signature, language)
        return language.driver
    able = [each.name for each in languages().values() if _has_driver(each, signature)]
    raise UsageError(f"this problem takes a function in {' or '.join(able)}, not {language.name}")


def can_answer(language: Language, task: Task) -> bool:
    """False if the task needs a driver that the language lacks."""
    if isinstance(task, Function | Assertions):
        return _has_driver(language, task.signature if isinstance(task, Function) else None)
    return True


def declarations(task: Task) -> dict[str, str]:
    """By language, how the task's function is declared."""
    signature = task.signature if isinstance(task, Function) else None
    able = [each for each in languages().values() if signature and _has_driver(each, signature)]
    return {each.id: _declaration(signature, each) for each in able if signature}


def with_template(source: Source, language: Language, signature: Signature) -> Source:
    """Append the language's driver to the file that defines the function."""
    driver = driver_of(language, signature)
    name = _defining_file(source, language, signature.name)
    text = own = decode_text(source.files[name], source.encoding).text
    for each in driver.surround:
        if re.search(each.when, own) and not (each.unless and re.search(each.unless, own)):
            text = f"{each.before}{text}{each.after}"
    template = Template(read_driver(driver.template).decode()).safe_substitute(
        function=signature.name,
        parameter_types=", ".join(_type_name(kind, language) for _, kind in signature.parameters),
        parameter_count=len(signature.parameters),
        receiver=next(
            (r for pattern, r in driver.receivers.items() if re.search(pattern, own)), ""
        ),
    )
    files = {**source.files, name: f"{text}\n{template}".encode()}
    entry = driver.entry or (name if len(files) > 1 else source.entry)
    return replace(source, files=files, entry=entry, encoding=None)


def with_python_setup(source: Source, language: Language, setup: PythonSetup) -> Source:
    """Put the prompt before a completion, and show installed packages to one that needs them."""
    if setup.prompt and not source.whole_program:
        name = _defining_file(source, language, "")
        text = setup.prompt + decode_text(source.files[name], source.encoding).text
        source = replace(source, files={**source.files, name: text.encode()}, encoding=None)
    if setup.packages and not source.environment:
        return replace(source, environment=environment_for(_text_of(source), setup.preamble))
    return source


@functools.lru_cache(maxsize=16)  # each sample of a task asks about the same tests
def environment_for(code: str, preamble: str = "") -> str | None:
    """The judge's own environment, if the code imports a package that is installed in it."""
    from importlib.util import find_spec

    statements = re.findall(_IMPORTED, code)
    statements += ((name, "") for name in re.findall(_IMPORTED_BY_CALL, code))
    names = {
        part.split(".")[0].split()[0]
        for a, b in statements
        for part in (a or b).split(",")
        if part.strip()
    }
    names |= {"numpy"} if "numpy" in preamble and _names_numpy(code) else set()
    if "numpy" in names and not find_spec("numpy"):
        raise ToolchainError(
            "this benchmark's harness has NumPy, which the code uses: install hardcase with its"
            " `benchmarks` extra, or name an environment with --python-env"
        )
    foreign = names - sys.stdlib_module_names - {"", "hardcase", "__main__"}
    return sys.prefix if any(map(find_spec, foreign)) else None


def started_by(program: Program, script: str, setup: PythonSetup, **settings: str) -> Program:
    """Start a Python program through a driver, which gets the program's path as its argument."""
    files = in_driver_folder(script)
    code = (
        blob.read()
        for name, blob in program.bundle.files.items()
        if isinstance(blob, Blob) and name[0] != "."
    )
    # NumPy takes long to import, so a pre-import of it is made only for code that names it.
    named = "numpy" in setup.preamble and _names_numpy(b"\n".join(code).decode(errors="replace"))
    preamble = setup.preamble if named else re.sub(r"(?m)^import numpy\b.*\n", "", setup.preamble)
    encoded = json.dumps({"preamble": preamble, **settings}).encode()
    files[".driver/settings.json"] = MemoryBlob(encoded)
    *interpreter, entry = program.argv
    return replace(
        program,
        bundle=Bundle(content_key(program.key, script, encoded), {**program.bundle.files, **files}),
        argv=(*interpreter, f"{{program}}/.driver/{script}", entry),
        commands={},
    )


def driver_alone(program: Program, script: str) -> Program:
    """Run a driver in place of a Python program, of which only the toolchain counts."""
    files = {**program.bundle.files, **in_driver_folder(script)}
    return replace(
        program,
        bundle=Bundle(content_key(program.key, script), files),
        argv=(*program.argv[:-1], f"{{program}}/.driver/{script}"),
        commands={},
    )


def _text_of(source: Source) -> str:
    return b"\n".join(source.files.values()).decode(errors="replace")


def _names_numpy(code: str) -> bool:
    return bool(re.search(r"\b(np|numpy)\s*\.\s*\w", code))


def _defining_file(source: Source, language: Language, function: str) -> str:
    if len(source.files) == 1:
        return next(iter(source.files))
    if source.entry and source.entry in source.files:
        return source.entry
    code = sorted(filter(language.owns, source.files))
    named = [name for name in code if re.search(rb"\b%s\b" % function.encode(), source.files[name])]
    likely = [name for name in named if Path(name).stem.lower() in ("solution", "main")]
    if found := named if len(named) == 1 else likely:
        return max(found, key=lambda name: "solution" in name.lower())
    raise UsageError(
        f"cannot tell which file of {source.name} holds the function; call it solution"
    )


def _has_driver(language: Language, signature: Signature | None) -> bool:
    if not language.driver or signature is None:
        return bool(language.driver and language.driver.scripts)
    try:
        return bool(_declaration(signature, language))
    except UsageError:
        return False


def _declaration(signature: Signature, language: Language) -> str:
    assert language.driver
    parameters = (
        language.driver.parameter.format(name=name, type=_type_name(kind, language))
        for name, kind in signature.parameters
    )
    return language.driver.declaration.format(
        name=signature.name,
        parameters=", ".join(parameters),
        returns=_type_name(signature.returns, language),
    )


def _type_name(kind: ValueType, language: Language) -> str:
    assert language.driver
    if kind.name not in language.driver.types:
        raise UsageError(
            f"this problem's function has a {kind}, which {language.name} is not given"
        )
    inner = ", ".join(_type_name(each, language) for each in kind.inner)
    return language.driver.types[kind.name].replace("{}", inner)
