"""The Python driver of a script that a benchmark's harness would run inside its own process."""

from __future__ import annotations

import ast
import os
import sys

from hardcase._programs.drivers.load_solution import leave, new_module, print_error, settings


def _in_a_function(module: ast.Module, unguarded: bool) -> ast.Module:
    """All but the imports become a function's body, which changes what `global` means."""
    body = module.body
    if unguarded and body and isinstance(guard := body[-1], ast.If):  # noqa: SIM102
        if ast.unparse(guard.test) == "__name__ == '__main__'":
            body = body[:-1] + guard.body
    imports = [node for node in body if isinstance(node, (ast.Import, ast.ImportFrom))]
    wrapper = ast.parse("def wrapped_program(): pass\nwrapped_program()")
    function = wrapper.body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body += [node for node in body if node not in imports]
    return ast.Module([*imports, *wrapper.body], [])


def main() -> None:
    path, wrapping = sys.argv[1], settings()["wrapping"]
    with open(path, "rb") as file:
        module = ast.parse(file.read(), path)
    if wrapping == "if needed":
        try:
            compile(module, path, "exec", dont_inherit=True)
            wrapping = "none"
        except SyntaxError:
            pass
    if wrapping != "none":
        module = _in_a_function(module, wrapping == "unguarded")
    namespace = new_module(path, settings()["module_name"])
    try:
        exec(compile(module, path, "exec", dont_inherit=True), namespace)
    except SystemExit:
        if wrapping == "none":
            raise
    except Exception as error:
        print_error(error)
        leave(1)
    fault, threading = settings()["harness_fault"], sys.modules.get("threading")
    if wrapping in ("function", "unguarded") and threading and threading.active_count() > 1:
        fault = "it takes the output as the main thread ends, and another is still at work"
    if fault:
        os.write(2, f"the benchmark's own harness would fail this: {fault}\n".encode())


if __name__ == "__main__":
    main()
