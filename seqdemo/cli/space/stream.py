"""Plain text to stdout, block by block as it arrives."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from seqdemo.cli.space.options import STDIN
from seqdemo.cli.space.settings import SettingsTree
from seqdemo.textfiles import read_blocks, stdin_blocks


def stream(args: Namespace) -> None:
    tree = SettingsTree(args)
    with _progress(args.files) as advance, ThreadPoolExecutor(1) as loader:
        for number, path in enumerate(args.files, 1):
            settings = tree.of(path)
            # The model loads while the input arrives and its encoding is found.
            loading = loader.submit(tree.spacer, settings.options.model)
            if settings.options.model:  # a mistyped name mustn't wait for someone's typing
                loading.result()
            options, blocks = settings.for_spacer, _blocks(path, settings.options.encoding, advance)
            blocks, block = chain(list(islice(blocks, 1)), blocks), "\n"
            spacer = loading.result()
            # To unwrap a text, one must know how long its lines are.
            for block in filter(None, ["".join(blocks)]) if args.unwrap else blocks:
                result = spacer.space(spacer.unwrap(block) if args.unwrap else block, **options)
                print(result.tag_text() if args.tags else result.text, end="", flush=True)
            if number < len(args.files) and not block.endswith(("\n", "\r")):
                print()  # or the next file would go on in this one's last line


def _blocks(path: Path, encoding: str | None, advance: Callable[[int], object]) -> Iterator[str]:
    if path == STDIN:
        yield from stdin_blocks(encoding)
        return
    with open(path, "rb") as file:
        done = 0
        for block in read_blocks(file, str(path), encoding):
            yield block
            if file.seekable():
                advance(file.tell() - done)
                done = file.tell()


@contextmanager
def _progress(paths: list[Path]) -> Iterator[Callable[[int], object]]:
    """Yields a function to tell how many more bytes are done."""
    if paths == [STDIN]:  # its length is unknown, and a pipe shouldn't wait for the import
        yield lambda _: None
        return
    from tqdm import tqdm

    total = sum(os.path.getsize(path) for path in paths if path != STDIN)
    with tqdm(total=total, unit="B", unit_scale=True, delay=2, leave=False, disable=None) as bar:
        yield bar.update
