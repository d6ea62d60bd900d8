"""host.js relies on Gradio's page, so every install gets the minor version that we test."""

from importlib import metadata
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from seqdemo.store.deploy import space_files

TESTED = Version(metadata.version("gradio"))


def minor_version(offset, patch=0):
    return f"{TESTED.major}.{TESTED.minor + offset}.{patch}"


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        (minor_version(0, patch=7), minor_version(0, patch=7)),
        (minor_version(+1), minor_version(0)),
        (minor_version(-1, patch=7), minor_version(0)),
        (None, minor_version(0)),  # deploying needs no Gradio here
    ],
)
def test_a_space_gets_the_tested_minor_version(monkeypatch, installed, expected):
    found = [SimpleNamespace(version=installed)] if installed else []
    monkeypatch.setattr(metadata, "distributions", lambda name: found)
    files = space_files()
    needs = map(Requirement, files["requirements.txt"].decode().splitlines())
    [bounds] = [need.specifier for need in needs if need.name == "gradio"]
    assert yaml.safe_load(files["README.md"].split(b"---\n")[1])["sdk_version"] == expected
    assert expected in bounds
    assert not installed or (installed in bounds) == (installed == expected)
