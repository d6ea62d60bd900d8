"""Public text for a run without --corpus. Each is downloaded once, checked, and then cached."""

import os
import re
import sys
import tempfile
from pathlib import Path

from seqdemo.errors import TrainingError, writing_to
from seqdemo.store.cache import cache_folder

ADVICE = "Try again, or give your own text with --corpus."
COMPLETE_WORKS = "cache/epub/100/pg100.txt"
WIKIPEDIA = "wikimedia/wikipedia"
WIKIPEDIA_REVISION = "b04c8d1ceb2f5cd4588862100d08de323dccfbaa"
WIKIPEDIA_PART = "20231101.ko/train-00000-of-00003.parquet"  # this shard is more than a run reads
WIKIPEDIA_LICENSE = "cc-by-sa-4.0"
WIKIPEDIA_CREDITS = f"Korean Wikipedia contributors (CC BY-SA), from the data set {WIKIPEDIA}."


def shakespeare() -> Path:
    """Project Gutenberg's complete works. GUTENBERG_MIRROR names another server."""
    import pooch

    book = cache_folder() / "shakespeare.txt"
    if book.exists() and _is_whole_book(book):
        return book
    server = os.getenv("GUTENBERG_MIRROR", "https://www.gutenberg.org").rstrip("/")
    print(f"Downloading Shakespeare from {server}.", file=sys.stderr)
    failure = f"Can't download Shakespeare from {server}"
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        download = Path(scratch, book.name)
        try:
            pooch.HTTPDownloader(timeout=30)(f"{server}/{COMPLETE_WORKS}", str(download), None)
        except OSError as error:
            cause = error.strerror or type(error).__name__
            raise TrainingError(f"{failure} ({cause}). {ADVICE}") from None
        if not _is_whole_book(download):
            raise TrainingError(f"{failure}: its reply is not the whole book. {ADVICE}")
        return download.replace(book)


def korean_wikipedia() -> Path:
    """Paragraphs of Korean Wikipedia, one a line."""
    import filelock
    import huggingface_hub

    from seqdemo.store.hub import explained

    text = cache_folder() / f"kowiki-{WIKIPEDIA_REVISION[:7]}.txt"
    with filelock.FileLock(text.with_suffix(".lock")):  # another training may want it too
        if text.exists():
            return text
        print(f"Downloading {WIKIPEDIA} ({WIKIPEDIA_PART}).", file=sys.stderr)
        failure = f"Can't download {WIKIPEDIA}"
        # Not into the Hub's cache, which would keep a wrong reply.
        with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
            with explained(failure, ADVICE):
                shard = huggingface_hub.hf_hub_download(
                    WIKIPEDIA,
                    WIKIPEDIA_PART,
                    repo_type="dataset",
                    revision=WIKIPEDIA_REVISION,
                    local_dir=scratch,
                )
            prose = Path(scratch, text.name)
            if not _extract_prose(shard, prose):
                raise TrainingError(f"{failure}: the reply is not Korean articles. {ADVICE}")
            return prose.replace(text)


def _is_whole_book(file: Path) -> bool:
    """Project Gutenberg keeps correcting its books, so there is no hash to hold this one to."""
    content = file.read_bytes()
    marks = rb"\*\*\* ?%s OF TH(E|IS) PROJECT GUTENBERG EBOOK"
    return all(re.search(marks % end, content, re.IGNORECASE) for end in (b"START", b"END"))


def _extract_prose(shard: str, out: Path) -> bool:
    """Whether the shard could be read to its end, and had any."""
    import pyarrow.parquet

    with writing_to(cache_folder()), open(out, "w", encoding="utf-8") as prose:
        try:
            with pyarrow.parquet.ParquetFile(shard) as table:
                for rows in table.iter_batches(256, columns=["text"]):
                    lines = "\n".join(rows["text"].to_pylist()).splitlines()
                    prose.writelines(f"{line}\n" for line in lines if _is_prose(line))
        except (pyarrow.ArrowException, KeyError):
            return False
        return prose.tell() > 0


def _is_prose(line: str) -> bool:
    """Headings, lists and tables don't end in a full stop, or hold little Hangul."""
    return line.rstrip().endswith(".") and len(re.findall("[가-힣]", line)) > len(line) / 2
