"""`seqdemo site` and `seqdemo deploy --static`. browser/test_site.py runs what they make."""

import gzip
import os
import shutil
import sys
import tomllib
import zipfile

import pytest
import yaml
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from seqdemo.store.find import PRETRAINED, open_model
from seqdemo.web.site.folder import DOWNLOADS
from seqdemo.web.site.runtime import PARTS, WHEELS
from tests.helpers import ROOT, assert_refused, run
from tests.web.site.hosting import build, downloads_of, need_npm

PINS = [Requirement(pin) for pins in WHEELS.values() for pin in pins]
OLD = ROOT / "tests" / "format_1"
SMALL = ["--text-model", OLD / "char", "--addition-model", OLD / "columns"]


def contents(folder):
    return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def test_the_pins_are_versions_that_the_package_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = {need.name: need.specifier for need in map(Requirement, project["dependencies"])}
    for pin in PINS:
        [exact] = pin.specifier
        assert exact.operator == "=="
        assert pin.name not in allowed or exact.version in allowed[pin.name], pin


@pytest.mark.parametrize("name", ["index.html", "notes.txt"])
def test_a_folder_with_other_things_is_refused(tmp_path, name):
    (tmp_path / name).write_text("mine")
    for out in (tmp_path, tmp_path / name):
        assert_refused(run("seqdemo", "site", out), "is not a site that seqdemo built")
    assert list(contents(tmp_path).values()) == [b"mine"]


def test_a_new_build_replaces_its_own_files_and_keeps_the_others(tmp_path, model_copy):
    out = tmp_path / "사이트 1"
    (out / ".git").mkdir(parents=True)
    (model_copy / "corpus.txt").write_text("a private text")
    first = contents(build(out, "--addition-model", model_copy, *SMALL[:2]))
    for path, content in first.items():
        plain = gzip.decompress(content) if path.suffix == ".bin" else content
        assert b"a private text" not in plain
        assert os.fsencode(tmp_path) not in plain
        assert os.fsencode(ROOT / "seqdemo") not in plain

    (out / "CNAME").write_text("mine")
    assert_refused(run("seqdemo", "site", out, "--text-model", model_copy), "not for 'text'")
    assert contents(out).items() >= first.items()

    # The runtime is cached by now, so this needs no npm.
    (tools := tmp_path / "tools").mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    assert run("seqdemo", "site", out, *SMALL, env={"PATH": str(tools)}).returncode == 0
    page = (out / "index.html").read_text("utf-8")
    assert all(file.name in page for file in (out / DOWNLOADS).iterdir())
    assert (out / "CNAME").read_text() == "mine"
    unchanged = first.keys() & contents(out).keys()
    assert sum(len(first[path]) for path in unchanged) > 0.95 * sum(map(len, first.values()))

    licences = (out / "licences.html").read_text("utf-8")
    assert (ROOT / "LICENSE").read_text().splitlines()[2].split()[-1] in licences
    for pin in PINS:
        assert f"==== {pin.name.replace('-', '_')}-" in licences
    for wanted in ("Mozilla Public License", "PYTHON SOFTWARE FOUNDATION LICENSE", "by-sa/4.0"):
        assert wanted in licences
    assert "Copyright (c) Microsoft Corporation" in licences.partition("ONNX Runtime Web")[2]
    assert open_model("spacing").history().credits.splitlines()[0] in licences


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
def test_a_first_build_says_what_it_cannot_get(tmp_path):
    (tools := tmp_path / "tools").mkdir()
    env = {"PATH": str(tools), "SEQDEMO_CACHE": str(tmp_path / "cache")}
    assert_refused(run("seqdemo", "site", tmp_path / "out", env=env), "Install Node.js")
    for name in ("npm", "node"):
        (tools / name).write_text("#!/bin/sh\necho 'npm error code ENOTFOUND' >&2; exit 1")
        (tools / name).chmod(0o755)
    for _ in range(2):  # a failure leaves nothing that passes for a runtime
        done = run("seqdemo", "site", tmp_path / "out", env=env)
        assert done.returncode == 1
        assert done.stderr.endswith("It says: npm error code ENOTFOUND\n")
    assert not (tmp_path / "out").exists()


def test_a_static_space_is_free_and_within_the_hubs_limits(hub):
    need_npm()
    hub.paid = False
    assert_refused(run("seqdemo", "deploy", "ada/demo", env=hub.env), "--static")
    done = run("seqdemo", "deploy", "ada/demo", "--static", env=hub.env)
    assert done.stdout == f"{hub.url}/spaces/ada/demo\n", done.stderr
    space = hub.repos["space", "ada/demo"]
    settings = yaml.safe_load(space.files["README.md"].split(b"---\n")[1])
    assert (settings["sdk"], settings["app_file"]) == ("static", "index.html")
    # From the Hub's "Spaces Configuration Reference" and "Storage limits".
    assert set(settings) <= {"title", "emoji", "short_description", "license", "sdk", "app_file"}
    assert len(space.files) < 100
    # The Hub may serve a large file from another host, which won't do for a page or its scripts.
    for path, content in space.files.items():
        assert (content in hub.large_files.values()) == path.startswith(DOWNLOADS), path

    space.files["notes.txt"] = b"mine"
    assert run("seqdemo", "deploy", "ada/demo", "--static", *SMALL, env=hub.env).returncode == 0
    downloads = [path for path in space.files if path.startswith(DOWNLOADS)]
    assert all(path.encode() in space.files["index.html"] for path in downloads)
    assert space.files["notes.txt"] == b"mine"


def test_a_site_has_only_what_its_tabs_need(tmp_path):
    out = build(tmp_path, "--tabs", "text", "--text-model", "shakespeare-word")
    assert sum(map(len, contents(out).values())) < 25e6
    assert set(downloads_of(out)) == {*PARTS, "seqdemo.zip", "examples", "model-0", "0"}
    with gzip.open(out / downloads_of(out)["seqdemo.zip"]) as code:
        assert not [name for name in zipfile.ZipFile(code).namelist() if "pretrained" in name]
    assert "ONNX" not in (out / "licences.html").read_text("utf-8")


@pytest.mark.parametrize("command", [["site", "out"], ["serve"], ["deploy", "a/b", "--dry-run"]])
def test_a_wrong_title_or_tab_is_refused(tmp_path, command):
    for options, cause in [
        (["--tabs", "text,poems"], "no tab 'poems'"),
        (["--tabs", ""], "no tab ''"),
        (["--title", " "], "title is empty"),
        (["--tabs", "text", "--spacing-model", "spacing"], "Add spacing to --tabs"),
    ]:
        assert_refused(run("seqdemo", *command, *options, cwd=tmp_path), cause)
    assert not list(tmp_path.iterdir())


def test_a_space_gets_its_title_as_text(hub):
    need_npm()
    title = "--- sdk: docker # 내 '이야기' <b>: \\n " + "long " * 30 + "---"

    def deploy(repo, *options):
        done = run("seqdemo", "deploy", repo, *options, env=hub.env)
        assert done.returncode == 0, done.stderr
        return SpaceCard(hub.repos["space", repo].files["README.md"].decode()).data

    own = ["--title", f" {title}\n", "--tabs", "Text, text"]
    card = deploy("ada/static", "--static", *own, *SMALL[:2])
    assert (card.title, card.sdk) == (title, "static")
    assert deploy("ada/demo", *own).title == deploy("ada/demo").title == title
    variables = {"SEQDEMO_TITLE": title, "SEQDEMO_TABS": "text"}
    assert hub.repos["space", "ada/demo"].variables == variables
    refused = run("seqdemo", "deploy", "ada/demo", "--tabs", "train", env=hub.env)
    assert_refused(refused, "Add --train-tab on")
    deploy("ada/demo", "--tabs", "train,spacing", "--train-tab", "off")
    assert hub.repos["space", "ada/demo"].variables["SEQDEMO_TABS"] == "spacing"


def test_a_private_model_does_not_become_public(hub):
    need_npm()
    files = {file.name: file.read_bytes() for file in (PRETRAINED / "addition-long").iterdir()}
    hub.add("ada/adder", files, private=True)
    deploy = ["seqdemo", "deploy", "ada/demo", "--static", "--addition-model", "ada/adder"]
    assert_refused(run(*deploy, env=hub.env), "Add --private")
    listed = run(*deploy, "--private", "--dry-run", env=hub.env).stdout.split()
    assert {"README.md", "index.html", "licences.html"} < set(listed)
    assert list(hub.repos) == [("model", "ada/adder")]
