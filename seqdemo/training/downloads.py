"""Public text for a run without --corpus. Each is downloaded once, and then cached."""

import os
import re
import sys
from pathlib import Path

from seqdemo.errors import TrainingError

COMPLETE_WORKS = "cache/epub/100/pg100.txt"
WIKIPEDIA = "wikimedia/wikipedia"
WIKIPEDIA_PART = "20231101.ko/train-00000-*.parquet"  # the first shard is more than a run reads
WIKIPEDIA_LICENSE = "cc-by-sa-4.0"
WIKIPEDIA_CREDITS = f"Korean Wikipedia contributors (CC BY-SA), from the data set {WIKIPEDIA}."


def shakespeare() -> Path:
    """Project Gutenberg's complete works. GUTENBERG_MIRROR names another server."""
    import pooch

    server = os.getenv("GUTENBERG_MIRROR", "https://www.gutenberg.org").rstrip("/")
    try:
        # Project Gutenberg keeps correcting its books, so there is no hash to hold this one to.
        return Path(pooch.retrieve(f"{server}/{COMPLETE_WORKS}", None, "shakespeare.txt", _cache()))
    except OSError as error:
        raise TrainingError(
            f"Can't download Shakespeare from {server} ({type(error).__name__}). "
            "Try again, or give your own text with --corpus."
        ) from None


def korean_wikipedia() -> Path:
    """Paragraphs of Korean Wikipedia, one a line."""
    import filelock
    import huggingface_hub
    import pyarrow.parquet

    from seqdemo.store.hub import explained

    text = _cache() / "kowiki.txt"
    with filelock.FileLock(text.with_suffix(".lock")):  # another training may want it too
        if text.exists():
            return text
        print(f"Downloading {WIKIPEDIA} ({WIKIPEDIA_PART}).", file=sys.stderr)
        with explained(f"Can't download {WIKIPEDIA}", "Or give your own text with --corpus."):
            snapshot = huggingface_hub.snapshot_download(
                WIKIPEDIA, repo_type="dataset", allow_patterns=WIKIPEDIA_PART
            )
        if not (shards := sorted(Path(snapshot).glob(WIKIPEDIA_PART))):
            raise TrainingError(f"{WIKIPEDIA} has no file {WIKIPEDIA_PART}. Use --corpus.")
        partial = text.with_suffix(".partial")
        with open(partial, "w", encoding="utf-8") as out:
            for rows in pyarrow.parquet.ParquetFile(shards[0]).iter_batches(256, columns=["text"]):
                for article in rows["text"].to_pylist():
                    out.writelines(f"{line}\n" for line in article.splitlines() if _is_prose(line))
        return partial.rename(text)


def _is_prose(line: str) -> bool:
    """Headings, lists and tables don't end in a full stop, or hold little Hangul."""
    return line.rstrip().endswith(".") and len(re.findall("[가-힣]", line)) > len(line) / 2


def _cache() -> Path:
    import pooch

    folder = Path(os.getenv("SEQDEMO_CACHE") or pooch.os_cache("seqdemo"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
