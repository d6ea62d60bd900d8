"""Publish the page as a Hugging Face Space."""

from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import yaml
from huggingface_hub import HfApi

from seqdemo.errors import ModelError
from seqdemo.store.find import BUNDLED, HUB_NAME, model_variable, open_model
from seqdemo.store.hub import explained
from seqdemo.store.package import PACKAGE, package_files
from seqdemo.store.push import check_can_upload, check_repo_name, upload

PYTHON_VERSION = "3.12"  # the default of Spaces, 3.10, can't install current Keras
APP = 'from seqdemo.cli import main\n\nif __name__ == "__main__":\n    main(["serve"])\n'


def deploy_space(repo: str, models: Mapping[str, list[str]], *, private: bool = False) -> str:
    """Create or update the Space. `models` lists, for a task, what its visitors choose from."""
    files = space_files(repo, models)
    check_can_upload(repo)
    for task, names in models.items():
        for name in names:
            open_model(name, task)  # better to fail here than in the Space's build log
    with explained(f"Can't deploy to {repo}"):
        address = upload(repo, "space", files, private=private, ours=("seqdemo/",))
        for task, names in models.items():
            HfApi().add_space_variable(repo, model_variable(task), ",".join(names))
    return address


def space_files(repo: str, models: Mapping[str, list[str]]) -> dict[str, Path | bytes]:
    """Everything that the Space gets, by its path there."""
    check_repo_name(repo)
    for name in (name for names in models.values() for name in names):
        if name not in BUNDLED and (Path(name).exists() or not HUB_NAME.fullmatch(name)):
            raise ModelError(
                f"A Space can't read {name} from your disk. Run `seqdemo push` on it first, "
                "and give its owner/name here."
            )
    return {
        "README.md": _readme().encode(),
        "app.py": APP.encode(),
        "requirements.txt": _requirements().encode(),
        **package_files(),
    }


def _readme() -> str:
    settings = {
        "title": "seqdemo",
        "emoji": "🔁",
        "short_description": "Small RNNs that add, write Shakespeare and space Korean",
        "sdk": "gradio",
        "sdk_version": metadata.version("gradio"),
        "python_version": PYTHON_VERSION,
        "app_file": "app.py",
        "license": "mit",
    }
    return (
        f"---\n{yaml.safe_dump(settings, allow_unicode=True, sort_keys=False)}---\n\n"
        "Made with `seqdemo deploy`. The code is under the MIT licence. Each model in "
        "`seqdemo/pretrained` has a card with its own licence and credits.\n"
    )


def _requirements() -> str:
    try:
        needs = metadata.requires("seqdemo") or []
    except metadata.PackageNotFoundError:  # a checkout that was never installed
        return (PACKAGE.parent / "requirements.txt").read_text()
    return "".join(f"{need}\n" for need in needs if "extra ==" not in need)
