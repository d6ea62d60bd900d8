import ast
import sys
import tomllib
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from seqdemo import terminal
from seqdemo.store.deploy import space_files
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
    assert names("run") <= used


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


@pytest.mark.parametrize(("train_tab", "extras"), [(False, {"page"}), (True, {"page", "train"})])
def test_a_space_gets_what_its_page_imports_and_no_other_extra(train_tab, extras):
    lines = space_files(train_tab=train_tab)["requirements.txt"].decode().splitlines()
    installed = {canonicalize_name(Requirement(line).name) for line in lines}
    not_from_the_index = {"seqdemo", "tensorflow"}  # it has our files, and gets tensorflow-cpu
    assert installed == names("run").union(*map(names, extras)) - not_from_the_index


def without(modules, *arguments):
    blocked = f"sys.modules.update(dict.fromkeys({list(modules)}))"
    return python("-c", f"import sys; {blocked}; from seqdemo.cli import main; main()", *arguments)


@pytest.mark.parametrize(
    ("command", "extra"),
    [("serve", "page"), ("lsp", "editor"), ("train addition --out {}", "train")],
)
def test_a_command_names_the_extra_that_it_lacks(tmp_path, command, extra):
    done = without(EXTRAS, *(word.format(tmp_path / "model") for word in command.split()))
    assert_refused(done, f'-m pip install -e "{ROOT}[{extra}]"')


def test_an_installed_copy_is_told_to_use_its_own_python(tmp_path, monkeypatch):
    (tmp_path / "seqdemo-1.0.dist-info").mkdir()
    monkeypatch.setattr(terminal, "__file__", str(tmp_path / "seqdemo" / "terminal.py"))
    monkeypatch.setattr(sys, "executable", "/my tools/python")
    assert terminal.install_command("page") == '"/my tools/python" -m pip install "seqdemo[page]"'
