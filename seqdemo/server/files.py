"""Uploads and downloads. Both lie in Gradio's cache, which the server empties as it goes."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gradio.utils import get_upload_folder

from seqdemo.errors import InputError
from seqdemo.textfiles import read_blocks
from seqdemo.views.limits import MAX_TEXT, check_text


@contextmanager
def opened_upload(path: str | None) -> Iterator[Iterator[str]]:
    """The text of an uploaded file, in blocks."""
    if not path or not Path(path).is_file():
        raise InputError("The file is no longer on the server. Upload it again.")
    with open(path, "rb") as stream:
        yield read_blocks(stream, Path(path).name)


def offer_download(name: str, content: bytes) -> str:
    """A file at an address that no other visitor can guess."""
    path = Path(get_upload_folder()) / secrets.token_hex(16) / name
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    return str(path)


def read_upload(path: str | None) -> str:
    """For a file whose text goes into a text box."""
    with opened_upload(path) as blocks:
        return check_text("".join(blocks), MAX_TEXT)
