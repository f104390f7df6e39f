"""Rules of the source's layout that import-linter's layers do not hold."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import hardcase


@pytest.fixture(scope="module")
def imports():
    graph = grimp.build_graph("hardcase", cache_dir=None)
    return {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}


def test_no_imports_form_a_circle(imports):
    TopologicalSorter(imports).prepare()


def test_a_workflow_uses_another_only_through_its_package(imports):
    inside = re.compile(r"hardcase\._workflows\.\w+(?=\.)")
    assert not [
        (module, imported)
        for module in imports
        if module.startswith("hardcase._workflows.")
        for imported in imports[module]
        if (owner := inside.match(imported)) and not f"{module}.".startswith(f"{owner[0]}.")
    ]


def test_each_package_opens_with_how_it_works():
    packages = Path(hardcase.__file__).parent.glob("_*/__init__.py")
    openings = {
        path.parent.name: ast.get_docstring(ast.parse(path.read_text())) for path in packages
    }
    assert not [name for name, text in openings.items() if "\n\n" not in text]


def test_no_class_name_is_defined_twice():
    texts = (path.read_text("utf-8") for path in Path(hardcase.__file__).parent.rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"^class (\w+)", text, re.M))
    assert not [name for name, count in names.items() if count > 1]
