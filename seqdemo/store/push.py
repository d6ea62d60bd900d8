"""Upload to the Hugging Face Hub: a fixed list of files, in one commit."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token

from seqdemo.errors import ModelError
from seqdemo.store.find import HUB_NAME, open_model
from seqdemo.store.folder import CARD, MODEL_FILES
from seqdemo.store.hub import LOG_IN, explained


def push_model(model: str | Path, repo: str, *, private: bool = False) -> str:
    """Upload a model folder or a bundled model. Returns the repo's address."""
    check_can_upload(repo)
    folder = open_model(model)
    folder.check_whole()
    if not (folder.path / CARD).exists():
        raise ModelError(f"{model} is not a whole model: {CARD} is missing.")
    files = {name: folder.path / name for name in MODEL_FILES if (folder.path / name).exists()}
    retry = shlex.join(["seqdemo", "push", str(model), repo] + ["--private"] * private)
    with explained(f"Can't push to {repo}", f"The model is safe on disk. To retry: {retry}"):
        return upload(repo, "model", files, private=private, ours=MODEL_FILES)


def check_repo_name(repo: str) -> None:
    if "@" in repo or not HUB_NAME.fullmatch(repo):
        raise ModelError(f"{repo!r} is not a repo name. Write owner/name.")


def check_can_upload(repo: str) -> None:
    """What can be known without the network, so that a long training doesn't end in a typo."""
    check_repo_name(repo)
    if get_token() is None:
        raise ModelError(f"Uploading to {repo} needs a token with write access. {LOG_IN}")


def upload(
    repo: str, kind: str, files: Mapping[str, Path | bytes], *, private: bool, ours: tuple[str, ...]
) -> str:
    """Commit `files`. Older files under the prefixes in `ours` go; all others in the repo stay."""
    api = HfApi()
    address = api.create_repo(
        repo,
        repo_type=kind,
        private=private or None,
        exist_ok=True,
        space_sdk="gradio" if kind == "space" else None,
    )
    # create_repo leaves an existing repo as it is, public or not.
    if private and not api.repo_info(repo, repo_type=kind).private:
        raise ModelError(
            f"{repo} already exists and is public, so nothing was uploaded. "
            "Make it private in its settings, or choose another name."
        )
    stale = [
        name
        for name in api.list_repo_files(repo, repo_type=kind)
        if name not in files
        and any(name == o or (o[-1] == "/" and name.startswith(o)) for o in ours)
    ]
    api.create_commit(
        repo,
        [CommitOperationAdd(name, content) for name, content in files.items()]
        + [CommitOperationDelete(name) for name in stale],
        commit_message=f"Upload the {kind} with seqdemo",
        repo_type=kind,
    )
    return str(address)
