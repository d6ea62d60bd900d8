"""Upload to the Hugging Face Hub: a fixed list of files, in one commit."""

import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from fnmatch import fnmatchcase
from http import HTTPStatus
from pathlib import Path

from huggingface_hub import (
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    ModelCard,
    ModelCardData,
    get_token,
)
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.utils import disable_progress_bars

from seqdemo.errors import ModelError
from seqdemo.store.card import is_edited
from seqdemo.store.find import HUB_NAME, open_model
from seqdemo.store.folder import CARD, MODEL_FILES, edited_card_name
from seqdemo.store.hub import LOG_IN, HubUnreachable, explained
from seqdemo.terminal import note

COMMIT_TITLE = "Upload the {} with seqdemo"
Files = Mapping[str, Path | bytes]  # by their paths in the repo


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
        address = create_repo(repo, "model", private=private)
        upload(repo, "model", files, ours=MODEL_FILES)
    return address


def check_repo_name(repo: str) -> None:
    if "@" in repo or not HUB_NAME.fullmatch(repo):
        raise ModelError(f"{repo!r} is not a repo name. Write owner/name.")


def check_can_upload(repo: str) -> None:
    """What can be known without the network, so that a long training doesn't end in a typo."""
    check_repo_name(repo)
    if get_token() is None:
        raise ModelError(f"Uploading to {repo} needs a token with write access. {LOG_IN}")


def check_license(license_id: str) -> None:
    """Ask the Hub before training, since it refuses a card whose licence it doesn't know."""
    card = ModelCard(f"---\n{ModelCardData(license=license_id).to_yaml()}\n---\n")
    try:
        with explained(f"Can't check the licence {license_id!r}"):
            card.validate()
    except HubUnreachable as error:  # it may be back by the time the training ends
        note(str(error))


def create_repo(repo: str, kind: str, *, private: bool, space_sdk: str | None = None) -> str:
    """The address of `repo`, which is created unless it exists."""
    api = HfApi()
    try:
        address = api.create_repo(
            repo, repo_type=kind, private=private or None, exist_ok=True, space_sdk=space_sdk
        )
    except HfHubHTTPError as error:
        if space_sdk == "gradio" and error.response.status_code == HTTPStatus.PAYMENT_REQUIRED:
            raise ModelError(
                f"Can't create {repo}: a new Gradio Space needs a paid plan, even on CPU hardware "
                f"(huggingface.co/pricing). A static one is free: `seqdemo deploy {repo} --static`."
            ) from None
        raise
    # An existing repo stays as it is, public or not.
    if private and not api.repo_info(repo, repo_type=kind).private:
        raise ModelError(
            f"{repo} already exists and is public, so nothing was uploaded. "
            "Make it private in its settings, or choose another name."
        )
    return str(address)


def upload(repo: str, kind: str, files: Files, *, ours: Sequence[str]) -> None:
    """Commit `files`. Older files that match a pattern in `ours` go; the repo's others stay."""
    api = HfApi()
    contents = {name: f if isinstance(f, bytes) else f.read_bytes() for name, f in files.items()}
    earlier = api.list_repo_files(repo, repo_type=kind)
    kept = _card_to_keep(repo, kind, earlier, contents[CARD])
    deletions = [
        CommitOperationDelete(name)
        for name in earlier
        if name not in contents and any(fnmatchcase(name, pattern) for pattern in ours)
    ]
    additions = [CommitOperationAdd(name, content) for name, content in (contents | kept).items()]
    # Bars are only for someone who watches: in a log they would bury the error.
    bars = nullcontext() if sys.stderr.isatty() else disable_progress_bars()
    # Not upload_folder: with Xet it commits 250 files at a time, and a Space builds from the first.
    with bars:
        api.create_commit(
            repo, [*deletions, *additions], repo_type=kind, commit_message=COMMIT_TITLE.format(kind)
        )
    for name in kept:
        note(f"The card of {repo} was edited on the Hub, so it is kept there as {name}.")


def _card_to_keep(repo: str, kind: str, names: list[str], new_card: bytes) -> dict[str, bytes]:
    """The repo's card under a new name, if it was edited there, and so has no other copy."""
    api = HfApi()

    def card_at(revision: str | None) -> bytes:
        with disable_progress_bars():
            file = api.hf_hub_download(repo, CARD, repo_type=kind, revision=revision)
        return Path(file).read_bytes()

    if CARD not in names:
        return {}
    card = card_at(None)
    if card == new_card or not is_edited(card) or _is_the_hubs_own(card):
        return {}
    commits = api.list_repo_commits(repo, repo_type=kind)  # newest first
    last_upload = next((c for c in commits if c.title == COMMIT_TITLE.format(kind)), None)
    if last_upload and card == card_at(last_upload.commit_id):
        return {}
    return {edited_card_name(names): card}


def _is_the_hubs_own(card: bytes) -> bool:
    """A new repo's card has only front matter, and in a Space a line that points to the docs."""
    prose = card.partition(b"\n---")[2] if card.startswith(b"---") else card
    return all(b"spaces-config-reference" in line for line in prose.strip().splitlines())
