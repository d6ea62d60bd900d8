"""Write a built site to a folder, without harming anything else that lies there."""

from collections.abc import Mapping
from pathlib import Path

from seqdemo.errors import SeqdemoError, writing_to

INDEX = "index.html"
DOWNLOADS = "seqdemo-files"
OUR_MARK = b'<meta name="generator" content="seqdemo">'


def check_destination(out: Path) -> None:
    """`out` must be new, empty but for hidden files such as .git, or an earlier build."""
    if not out.exists():
        return
    if (out / INDEX).is_file():
        is_ours = OUR_MARK in (out / INDEX).read_bytes()
    else:  # the downloads come first, so a build that was cut off has them
        is_ours = (out / DOWNLOADS).is_dir()
    if not is_ours and not (out.is_dir() and all(f.name[0] == "." for f in out.iterdir())):
        raise SeqdemoError(
            f"{out} exists and is not a site that seqdemo built. Choose a new folder."
        )


def write_site(out: Path, files: Mapping[str, bytes]) -> None:
    """The page comes last and the old downloads go after it, so the site works at every moment."""
    check_destination(out)
    unfinished = out / DOWNLOADS / "unfinished.bin"
    with writing_to(out):
        unfinished.parent.mkdir(parents=True, exist_ok=True)
        for path in sorted(files, key=lambda path: path == INDEX):
            unfinished.write_bytes(files[path])
            unfinished.replace(out / path)
        for file in (out / DOWNLOADS).glob("*.bin"):
            if f"{DOWNLOADS}/{file.name}" not in files:
                file.unlink()
