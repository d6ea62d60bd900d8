"""Download files of a GitHub repository as they were at one commit, and check them."""

import hashlib
import os
import re
import shutil
import tarfile
import time
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import httpx2
from tqdm import tqdm

from seqdemo.errors import TrainingError, writing_to
from seqdemo.terminal import note

Files = dict[str, bytes]  # by their path in the repository

PAUSES = (5, 30, 90)  # seconds before each new try; GitHub limits those who aren't logged in
BUSY = (429, 500, 502, 503, 504)


@dataclass(frozen=True)
class Pinned:
    repository: str
    commit: str
    paths: list[str] | re.Pattern[str]  # a pattern picks from the whole repository's archive
    sha256: str  # see `fingerprint`


def download(pinned: Pinned, scratch: Path) -> Files:
    """The files, in the order of their paths. GITHUB_MIRROR names another server.

    What has arrived waits in `scratch` if the server fails, so that a new try gets further.
    """
    server = os.getenv("GITHUB_MIRROR") or "https://github.com"
    url = f"{server.rstrip('/')}/{pinned.repository}"
    try:
        with writing_to(scratch):
            scratch.mkdir(exist_ok=True)
            files = _fetch(url, pinned, scratch)
    except httpx2.HTTPStatusError as error:
        status = error.response
        raise _failure(url, f"HTTP {status.status_code} {status.reason_phrase}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise _failure(url, str(error).rstrip(".") or type(error).__name__) from None
    except (tarfile.TarError, zlib.error):
        shutil.rmtree(scratch)
        raise _failure(url, "the reply is not a whole archive") from None
    shutil.rmtree(scratch)
    if (found := fingerprint(files)) != pinned.sha256:
        raise _failure(url, f"its files have the SHA-256 {found}, not {pinned.sha256}")
    return dict(sorted(files.items()))


def fingerprint(files: Files) -> str:
    """A hash of the paths and contents, since GitHub may compress an archive anew at any time."""
    listing = (f"{hashlib.sha256(files[path]).hexdigest()}  {path}\n" for path in sorted(files))
    return hashlib.sha256("".join(listing).encode()).hexdigest()


def unpack(archive: BinaryIO, pattern: re.Pattern[str]) -> Files:
    """The matching files of a .tar.gz, named without the folder that holds them all."""
    files = {}
    with tarfile.open(fileobj=archive, mode="r|gz", encoding="utf-8") as members:
        for member in members:
            path = member.name.partition("/")[2]
            if member.isfile() and pattern.fullmatch(path):
                files[path] = members.extractfile(member).read()  # type: ignore[union-attr]
    return files


def _fetch(url: str, pinned: Pinned, scratch: Path) -> Files:
    with (
        httpx2.Client(follow_redirects=True, timeout=120) as client,
        tqdm(unit="B", unit_scale=True, leave=False, disable=None) as progress,
    ):

        def get(address: str) -> Path:
            file = scratch / quote(address, safe="")
            if not file.exists():
                _save(client, f"{url}/{address}", scratch / "unfinished", progress).replace(file)
            return file

        if isinstance(pinned.paths, re.Pattern):
            with open(get(f"archive/{pinned.commit}.tar.gz"), "rb") as archive:
                return unpack(archive, pinned.paths)
        return {path: get(f"raw/{pinned.commit}/{path}").read_bytes() for path in pinned.paths}


def _save(client: httpx2.Client, url: str, path: Path, progress: tqdm) -> Path:
    pauses = list(PAUSES)
    while True:
        with client.stream("GET", url) as reply:
            if reply.status_code not in BUSY or not pauses:
                with open(path, "wb") as file:
                    for chunk in reply.raise_for_status().iter_bytes():
                        progress.update(file.write(chunk))
                return path
        note(f"The server is busy. Trying again in {pauses[0]} seconds.")
        time.sleep(pauses.pop(0))


def _failure(url: str, cause: str) -> TrainingError:
    advice = "Try again later, or name another server in GITHUB_MIRROR."
    return TrainingError(f"Can't download {url}: {cause}. {advice}")
