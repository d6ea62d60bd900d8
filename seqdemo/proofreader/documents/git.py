"""Asking git about a repository."""

import os
import subprocess
from pathlib import Path

from seqdemo.errors import InputError

# A hook gets these from git. They would lead us to its repository, whichever we ask about.
_OF_A_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")
# Without the user's global ignore file, CI sees the same files. A monitor is a program to run.
_SETTINGS = ("-c", "core.excludesFile=", "-c", "core.fsmonitor=")


def repository_of(folder: Path) -> Path | None:
    """The top of the git repository that holds `folder`, which is absolute."""
    return next(filter(is_repository, [folder, *folder.parents]), None)


def is_repository(folder: Path) -> bool:
    """In a submodule or worktree, .git is a file that says where to look."""
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git" / "HEAD")


def git(folder: Path, *arguments: str | Path, stdin: bytes = b"", **variables: str) -> bytes:
    """What git prints when it runs in `folder`. Its exit status 1 means "no", and is no error."""
    inherited = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    command = ["git", "-C", folder, *_SETTINGS, *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=inherited | variables)
    except FileNotFoundError:
        raise InputError(
            "{folder} is in a git repository, so git must be installed.", folder=folder
        ) from None
    if done.returncode not in (0, 1):
        cause = " ".join(done.stderr.decode(errors="replace").split())
        raise InputError("git failed in {folder}: {cause}", folder=folder, cause=cause)
    return done.stdout


def git_names(folder: Path, command: str, *arguments: str, **variables: str) -> list[str]:
    """The names that one of git's listing commands gives."""
    listing = git(folder, command, "-z", *arguments, stdin=b"", **variables)
    return os.fsdecode(listing).split("\0")[:-1]
