import ast
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from seqdemo.terminal import EXTRAS
from tests.helpers import ROOT, assert_refused, python

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = {"run": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}


def names(group):
    return {canonicalize_name(Requirement(need).name) for need in NEEDS[group]}


def imported_modules(folder):
    modules = set()
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    in_browser = {"js", "pyodide"}
    ours = {"seqdemo", "train"}
    return {m.partition(".")[0] for m in modules} - sys.stdlib_module_names - ours - in_browser


def test_what_is_imported_is_declared_and_the_other_way_round():
    providers, used = metadata.packages_distributions(), set()
    for module in imported_modules("seqdemo") | imported_modules("train"):
        packages = set(map(canonicalize_name, providers.get(module, [module])))
        assert packages & names(EXTRAS.get(module, "run")), module
        used |= packages
    assert names("run") - used == {"onnx"}  # onnx_graph.py runs one of its files, without an import


def test_requirements_txt_is_the_package_with_its_train_extra():
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    needs = NEEDS["run"] + NEEDS["page"] + NEEDS["train"]
    needs.remove("seqdemo[page]")
    assert [line for line in lines if not line.startswith("#")] == needs


@pytest.mark.parametrize(("darwin", "has_wheel"), [(22, False), (23, True), (25, True)])
def test_a_mac_on_python_3_14_gets_onnx_runtime_where_it_has_a_wheel(darwin, has_wheel):
    mac = {
        "python_version": "3.14",
        "sys_platform": "darwin",
        "platform_machine": "arm64",
        "platform_version": f"Darwin Kernel Version {darwin}.1.0: Mon Oct  9 21:27:24 PDT 2023",
    }
    needs = [need for need in map(Requirement, NEEDS["run"]) if need.name == "onnxruntime"]
    assert any(need.marker.evaluate(mac) for need in needs) == has_wheel


def test_training_without_keras_says_what_to_install(tmp_path):
    code = "import sys; sys.modules['keras'] = None; from seqdemo.cli import main; main()"
    done = python("-c", code, "train", "addition", "--out", tmp_path / "model")
    assert_refused(done, "pip install '.[train]'")
