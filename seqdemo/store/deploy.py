"""Publish the page as a Hugging Face Space."""

import tomllib
from collections.abc import Callable, Mapping
from importlib import metadata
from pathlib import Path

from huggingface_hub import HfApi, SpaceCardData
from packaging.requirements import Requirement

from seqdemo.store.card import stamped
from seqdemo.store.hub import explained
from seqdemo.store.package import PACKAGE, package_files, tutorial_files
from seqdemo.store.push import Files, check_can_upload, create_repo, upload

PYTHON_VERSION = "3.12"  # the default of Spaces, 3.10, is too old for seqdemo
SPACE_MACHINE = {
    "sys_platform": "linux",
    "platform_machine": "x86_64",
    "python_version": PYTHON_VERSION,
}
APP = 'from seqdemo.cli import main\n\nif __name__ == "__main__":\n    main(["serve"])\n'


def deploy_space(
    repo: str, variables: dict[str, str], files_for: Callable[[dict], Files], *, private: bool
) -> str:
    """Create or update a Gradio Space. Its files depend on its variables, old and new."""
    check_can_upload(repo)
    api = HfApi()
    with explained(f"Can't deploy to {repo}"):
        address = create_repo(repo, "space", private=private, space_sdk="gradio")
        earlier = {name: variable.value for name, variable in api.get_space_variables(repo).items()}
        upload(repo, "space", files_for(earlier | variables), ours=[f"{PACKAGE.name}/*"])
        for name, value in variables.items():
            api.add_space_variable(repo, name, value)
    return address


def deploy_static_space(
    repo: str, site: Mapping[str, bytes], *, title: str, ours: str, private: bool = False
) -> str:
    """Create or update a static Space. Older files that match `ours` go. Returns its address."""
    with explained(f"Can't deploy to {repo}"):
        address = create_repo(repo, "space", private=private, space_sdk="static")
        upload(repo, "space", static_space_files(site, title), ours=[ours, f"{PACKAGE.name}/*"])
    return address


def static_space_files(site: Mapping[str, bytes], title: str = PACKAGE.name) -> dict[str, bytes]:
    readme = space_readme(
        title,
        "`licences.html` has the licences and credits of the models and libraries.",
        sdk="static",
        app_file="index.html",
    )
    return {"README.md": readme.encode(), **site}


def space_files(title: str = PACKAGE.name, *, train_tab: bool = False) -> dict[str, Path | bytes]:
    """Everything that a Gradio Space gets, by its path there."""
    readme = space_readme(
        title,
        "Each model in `seqdemo/pretrained` has a card with its own licence and credits.",
        sdk="gradio",
        sdk_version=gradio_version(),
        python_version=PYTHON_VERSION,
        app_file="app.py",
    )
    needs = requirements(["page", "train"] if train_tab else ["page"])
    return {
        "README.md": readme.encode(),
        "app.py": APP.encode(),
        "requirements.txt": "".join(f"{need.name}{need.specifier}\n" for need in needs).encode(),
        **package_files(),
        **tutorial_files(),
    }


def space_readme(title: str, credits: str, **settings: str) -> str:
    """A Space is configured by its README's front matter."""
    about = {"title": title, "emoji": "🔁", "license": "mit"}
    if title == PACKAGE.name:  # it needn't be true of a page that its owner has named
        about["short_description"] = "Small RNNs that add, write Shakespeare and space Korean"
    return stamped(
        f"---\n{SpaceCardData(**about | settings).to_yaml()}\n---\n\n"  # type: ignore[arg-type]
        f"Made with `seqdemo deploy`. The code is under the MIT licence. {credits}"
    )


def gradio_version() -> str:
    """The one installed here, if any. A Space's build fails unless requirements.txt allows it."""
    [bounds] = [need.specifier for need in requirements(["page"]) if need.name == "gradio"]
    [oldest] = [bound.version for bound in bounds if bound.operator == ">="]
    installed = [package.version for package in metadata.distributions(name="gradio")]
    return next(bounds.filter(installed), oldest)


def requirements(extras: list[str]) -> list[Requirement]:
    """What the package needs on a Space's machine, with these extras."""
    machines = [SPACE_MACHINE | {"extra": extra} for extra in extras]
    return [
        need
        for need in map(Requirement, _declared(extras))
        if need.name != PACKAGE.name  # one extra names another, but a Space has our files already
        and (need.marker is None or any(map(need.marker.evaluate, machines)))
    ]


def _declared(extras: list[str]) -> list[str]:
    # In a clone, what was recorded at the last install may be out of date.
    if (file := PACKAGE.parent / "pyproject.toml").exists():
        project = tomllib.loads(file.read_text("utf-8")).get("project", {})
        if project.get("name") == PACKAGE.name:
            optional = project["optional-dependencies"]
            return project["dependencies"] + [need for extra in extras for need in optional[extra]]
    return metadata.requires(PACKAGE.name) or []
