"""Fetch a model from the Hugging Face Hub, and say in plain words why a Hub call failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub import errors
from huggingface_hub.utils import disable_progress_bars

from seqdemo.errors import ModelError
from seqdemo.store.folder import CONFIG, FILES_TO_LOAD, ModelFolder

LOG_IN = "Run `hf auth login`, or set HF_TOKEN."


def download_model(name: str, task: str | None) -> Path:
    """The cached folder of `owner/name[@revision]`. Once cached, it needs no network."""
    repo, _, revision = name.partition("@")

    def fetch(files: list[str]) -> Path:
        with explained(f"Can't load {name}"), disable_progress_bars():
            return Path(
                huggingface_hub.snapshot_download(
                    repo, revision=revision or None, allow_patterns=files
                )
            )

    # The config comes first, or a stranger's model of many gigabytes would be fetched for nothing.
    ModelFolder.open(name, fetch([CONFIG]), task)
    return fetch(list(FILES_TO_LOAD))


@contextmanager
def explained(failure: str, advice: str = "") -> Iterator[None]:
    """Turn the client's errors into one line. We write it ourselves, so it can't hold a token."""
    try:
        yield
    except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
        raise ModelError(f"{failure}: {_cause(error)} {advice}".strip()) from None


def _cause(error: BaseException) -> str:
    if isinstance(error, errors.HFValidationError):
        return "that is not a valid repo name. Write owner/name."
    if isinstance(error, errors.RevisionNotFoundError):
        return "the repo has no such revision."
    if isinstance(error, errors.GatedRepoError):
        return f"the repo is gated. Ask for access on its page, and log in. {LOG_IN}"
    if isinstance(error, errors.HfHubHTTPError):
        return _refusal(error)
    if isinstance(error, httpx2.TransportError | errors.OfflineModeIsEnabled):
        return "the Hub can't be reached. Check the network, and HF_HUB_OFFLINE."
    if error.__cause__ is not None:  # the client wraps some errors in vaguer ones
        return _cause(error.__cause__)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return f"{' '.join(str(error).split())[:200]}."


def _refusal(error: errors.HfHubHTTPError) -> str:
    status, has_token = error.response.status_code, huggingface_hub.get_token() is not None
    if isinstance(error, errors.RepositoryNotFoundError):
        if has_token:
            return "there is no such repo, or your token has no access to it."
        return f"there is no such repo, or it is private and you are not logged in. {LOG_IN}"
    if status == HTTPStatus.UNAUTHORIZED:
        return f"{'the Hub rejects your token' if has_token else 'you are not logged in'}. {LOG_IN}"
    if status == HTTPStatus.FORBIDDEN:
        return "your token has no access. Check the owner's name and the token's permissions."
    if status == HTTPStatus.PAYMENT_REQUIRED:
        return (
            "the Hub answered HTTP 402, payment required. A new Gradio Space needs a paid plan, "
            "even on CPU hardware (huggingface.co/pricing). `seqdemo serve` runs the page for free."
        )
    return f"the Hub answered HTTP {status}. Try again later."
