"""Fetch a model from the Hugging Face Hub, and say in plain words why a Hub call failed."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import disable_progress_bars

from seqdemo.errors import ModelError
from seqdemo.store.folder import CONFIG, FILES_TO_LOAD, ModelFolder

LOG_IN = "Run `hf auth login`, or set HF_TOKEN."
UNREACHABLE = "the Hub can't be reached. Check the network, and HF_HUB_OFFLINE."
UPLOAD_SECONDS = 300  # of silence; the Hub takes its time over a commit


class HubUnreachable(ModelError):
    """No answer came, as opposed to a refusal."""


def download_model(name: str, task: str | None) -> Path:
    """The cached folder of `owner/name[@revision]`. Once cached, it needs no network."""
    repo, _, revision = name.partition("@")

    def fetch(files: list[str], revision: str) -> Path:
        with explained(f"Can't load {name}"), disable_progress_bars():
            return Path(
                huggingface_hub.snapshot_download(
                    repo, revision=revision or None, allow_patterns=files
                )
            )

    # The config comes first, or a stranger's model of many gigabytes would be fetched for nothing.
    snapshot = fetch([CONFIG], revision)
    ModelFolder.open(name, snapshot, task)
    # A snapshot is named after its commit. Asking for that saves a second wait for the Hub.
    return fetch(list(FILES_TO_LOAD), snapshot.name)


def is_private(name: str) -> bool:
    """Raises if the Hub has no `owner/name[@revision]`, whatever the cache holds."""
    repo, _, revision = name.partition("@")
    with explained(f"Can't load {name}"):
        return bool(huggingface_hub.model_info(repo, revision=revision or None).private)


@contextmanager
def explained(failure: str, advice: str = "") -> Iterator[None]:
    """Calls to the Hub, which can't hang, and whose errors become one line without the token."""
    hooks = huggingface_hub.get_session().event_hooks["request"]
    hooks.append(_limit_waiting)
    try:
        yield
    except (httpx2.HTTPError, OSError, RuntimeError, ValueError) as error:
        cause = _cause(error)
        kind = HubUnreachable if cause == UNREACHABLE else ModelError
        raise kind(f"{failure}: {cause} {advice}".strip()) from None
    finally:
        hooks.remove(_limit_waiting)


def _limit_waiting(request: httpx2.Request) -> None:
    """Most of the client's calls would wait for ever on a network that has stalled."""
    if request.extensions["timeout"]["read"] is None:
        is_upload = request.method != "GET" and not request.url.path.endswith("/validate-yaml")
        seconds = UPLOAD_SECONDS if is_upload else constants.HF_HUB_ETAG_TIMEOUT
        request.extensions["timeout"] = httpx2.Timeout(seconds).as_dict()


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
        return UNREACHABLE
    # The client wraps some errors in vaguer ones.
    if error.__cause__ is not None:
        return _cause(error.__cause__)
    if isinstance(error.__context__, errors.HfHubHTTPError):
        return _refusal(error.__context__)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return _one_line(str(error))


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
    reason = f" It says: {_one_line(error.server_message)}" if error.server_message else ""
    if error.response.url.path.endswith("/validate-yaml") and status == HTTPStatus.BAD_REQUEST:
        return f"the Hub rejects the card's metadata.{reason}"
    passing = status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return f"the Hub answered HTTP {status}.{reason}{' Try again later.' if passing else ''}"


def _one_line(text: str) -> str:
    if token := huggingface_hub.get_token():
        text = text.replace(token, "***")
    return textwrap.shorten(text, 400, placeholder=" …").removesuffix(".") + "."
