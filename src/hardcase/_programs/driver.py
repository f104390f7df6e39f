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
from hardcase._problem.programs import Source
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
    text = decode_text(source.files[name], source.encoding).text
    others = (decode_text(each).text for other, each in source.files.items() if other != name)
    own, everything = (
        re.sub(driver.comment or "$^", " ", each) for each in (text, "\n".join([text, *others]))
    )
    for each in driver.surround:
        # What it would define may be in another file, but other needs are the file's own.
        seen = everything if "Node" in each.when else own
        if re.search(each.when, own) and not (each.unless and re.search(each.unless, seen)):
            at = top.end() if (top := re.match(each.below, text)) else 0
            text = f"{text[:at]}{each.before}{text[at:]}{each.after}"

    def types_of(function: Signature) -> str:
        return ", ".join(_type_name(kind, language) for _, kind in function.parameters)

    methods = (
        Template(driver.method).safe_substitute(function=each.name, parameter_types=types_of(each))
        for each in signature.methods
    )
    template = Template(read_driver(driver.template).decode()).safe_substitute(
        function=signature.name,
        parameter_types=types_of(signature),
        parameter_count=len(signature.parameters),
        changes=-1 if signature.changes is None else signature.changes,
        is_class=int(bool(signature.methods)),
        methods="\n".join(methods),
        types=json.dumps(types_by_function(signature)),
        receiver=next(
            (r for pattern, r in driver.receivers.items() if re.search(pattern, own)), ""
        ),
    )
    files = {**source.files, name: f"{text}\n{template}".encode()}
    entry = driver.entry or (name if len(files) > 1 else source.entry)
    return replace(source, files=files, entry=entry, encoding=None)


def types_by_function(signature: Signature) -> dict[str, list[object]]:
    """For a driver: the types of each function's parameters, and then the one that it returns."""
    return {
        each.name: [*(kind.as_list() for _, kind in each.parameters), each.returns.as_list()]
        for each in (signature, *signature.methods)
    }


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

    if "import" not in code and "numpy" not in preamble:
        return None
    statements = re.findall(_IMPORTED, "\n".join(x for x in code.split("\n") if "import" in x))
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
            "the code uses NumPy, which this problem allows: install hardcase with its"
            " `benchmarks` extra, or name an environment with --python-env"
        )
    foreign = names - sys.stdlib_module_names - {"", "hardcase", "__main__", "solution"}
    return sys.prefix if any(map(find_spec, foreign)) else None


def started_by(program: Program, script: str, setup: PythonSetup, **settings: str) -> Program:
    """Start a Python program through a driver, which gets the program's path as its argument."""
    files = dict(in_driver_folder(script))
    code = (
        blob.read()
        for name, blob in program.bundle.files.items()
        if isinstance(blob, Blob) and name[0] != "."
    )
    # NumPy takes long to import, so a pre-import of it is made only for code that names it.
    named = "numpy" in setup.preamble and _names_numpy(
        b"\n".join(code).decode("utf-8-sig", "replace")
    )
    preamble = setup.preamble if named else re.sub(r"(?m)^import numpy\b.*\n", "", setup.preamble)
    shadowed = [name[:-3] for name in program.bundle.files if f".driver/{name}" in files]
    encoded = json.dumps({"preamble": preamble, "shadowed": shadowed, **settings}).encode()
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
    started = started_by(program, script, PythonSetup())
    return replace(started, argv=started.argv[:-1])


def _text_of(source: Source) -> str:
    return "\n".join(each.decode("utf-8-sig", "replace") for each in source.files.values())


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
    driver = language.driver
    assert driver

    def parameters(function: Signature) -> str:
        return ", ".join(
            driver.parameter.format(name=name, type=_type_name(kind, language))
            for name, kind in function.parameters
        )

    declared = [
        driver.declaration.format(
            name=each.name, parameters=parameters(each), returns=_type_name(each.returns, language)
        )
        for each in signature.methods or [signature]
    ]
    if not signature.methods:
        return declared[0]
    if not (driver.method or driver.scripts):
        raise UsageError(f"this problem takes a class, which {language.name} is not given")
    methods = "; ".join(re.sub(r"^(def|function) |:$", "", each) for each in declared)
    return f"class {signature.name}({parameters(signature)}) with {methods}"


def _type_name(kind: ValueType, language: Language) -> str:
    assert language.driver
    name = "list" if kind.name == "unordered" else kind.name
    if name not in language.driver.types:
        raise UsageError(
            f"this problem's function has a {kind}, which {language.name} is not given"
        )
    inner = ", ".join(_type_name(each, language) for each in kind.inner)
    if name == "optional":  # some types cannot be null
        inner = language.driver.types.get(f"optional {kind.inner[0].name}", inner)
    return language.driver.types[name].replace("{}", inner)
