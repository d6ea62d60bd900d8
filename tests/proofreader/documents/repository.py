"""Folders to run the command on."""

import subprocess
from pathlib import Path

SLIP, FIXED = "이것을 바꿀수 있습니다.", "이것을 바꿀 수 있습니다."  # any model is sure of this


def write(files, top="."):
    """`files` maps names to texts or bytes. A list of names gets a slip in each."""
    for name, data in (files if isinstance(files, dict) else dict.fromkeys(files, SLIP)).items():
        path = Path(top, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


def git(*arguments, cwd="."):
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "core.excludesFile="]
    return subprocess.check_output(["git", *settings, *arguments], cwd=cwd).decode()


def files_in(report):
    """Those that `--check` has a finding for."""
    return {line.partition(":")[0] for line in report.splitlines()}
