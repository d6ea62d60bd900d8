"""Imports point one way. Those inside functions count too, and those for annotations don't."""

import ast
from graphlib import TopologicalSorter

import pytest

import seqdemo
from tests.helpers import ROOT

# A module may import its own part of the package, and those after it.
ORDER = (
    "cli web starter tasks proofreader models training store fast languages textfiles terminal "
    "errors"
)
PIPELINE = "spacer files explaining deciding documents gaps"


def name_of(file):
    return ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


FILES = {name_of(file): file for file in (ROOT / "seqdemo").rglob("*.py")}


def imports_in(node, *, at_once=False):
    """With `at_once`, only those that run as the module itself is imported."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield whole if (whole := f"{node.module}.{alias.name}") in FILES else node.module
    elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return
    elif not (at_once and isinstance(node, ast.FunctionDef)):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child, at_once=at_once)


def graph(**options):
    return {
        name: set(imports_in(ast.parse(file.read_bytes()), **options))
        for name, file in FILES.items()
    }


def part_of(module, within="seqdemo"):
    return module.removeprefix(f"{within}.").partition(".")[0]


@pytest.mark.parametrize(
    ("package", "order"),
    [
        ("seqdemo", f"__main__ {ORDER}"),
        ("seqdemo.web", "server site views training limits"),
        ("seqdemo.proofreader", f"task recipe training_text scoring terms {PIPELINE}"),
    ],
)
def test_imports_point_one_way(package, order):
    rank = order.split().index
    backwards = [
        (module, imported)
        for module, imports in graph().items()
        for imported in imports
        if module.startswith(f"{package}.") and imported.startswith(f"{package}.")
        if rank(part_of(imported, package)) < rank(part_of(module, package))
    ]
    assert backwards == []


def test_there_is_no_circle():
    assert set(TopologicalSorter(graph()).static_order()) >= set(FILES)  # raises at a circle


def test_only_a_trainings_own_modules_import_keras():
    imports, with_keras = graph(at_once=True), {"keras", "tensorflow", "jax"}
    for module in TopologicalSorter(imports).static_order():
        if imports.get(module, set()) & with_keras:
            with_keras.add(module)
    assert {m for m in FILES if imports[m] & {"keras", "tensorflow", "jax"}} == {
        f"seqdemo.training.{name}" for name in ("runtime", "devices_tensorflow", "devices_jax")
    }
    elsewhere = {
        module.removeprefix("seqdemo.")
        for module in with_keras & set(FILES)
        if part_of(module) != "training" and not module.endswith(("_keras", ".recipe"))
    }
    assert elsewhere == {"web.training.worker"}


@pytest.mark.parametrize("name", seqdemo.__all__)
def test_each_public_name_is_there(name):
    assert getattr(seqdemo, name).__name__ == name
